import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { waitFor } from '../system/waitFor.ts';
import { asRoot } from './asRoot.ts';
import { clusterFolder, filesOf, isRunning } from './state.ts';

/** Removes a cluster, running or left behind. Without one it does nothing. */
export async function down(name: string): Promise<void> {
  const folder = clusterFolder(name);
  const files = filesOf(folder);
  if (isRunning(folder)) {
    // The supervisor is root already, so stopping needs no second password.
    await writeFile(files.stopRequest, '');
    await waitFor('the node to stop', () => !isRunning(folder), {
      intervalMs: 100,
    });
  }
  if (existsSync(files.nodeRecord)) {
    await asRoot(
      'clear',
      folder,
      'a cluster that was killed left cgroups and files that belong to root.',
    );
  }
  await rm(folder, { recursive: true, force: true });
}
