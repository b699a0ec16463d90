import { kubectl, testCluster, waitForCrds } from '@slipway/dev-cluster';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { hashOf } from '../names';

export const CRDS = resolve(__dirname, '../../../../deploy/chart/crds');

/** Once for each cluster and version, since the API server takes seconds over them. */
export async function installCrds() {
  const version = hashOf(
    readdirSync(CRDS).map(file => readFileSync(join(CRDS, file), 'utf8')),
  );
  const note = join(dirname(testCluster().kubeconfig), 'installed-crds');
  if (existsSync(note) && readFileSync(note, 'utf8') === version) return;
  await kubectl([
    'apply',
    '--server-side',
    '--force-conflicts',
    `--filename=${CRDS}`,
  ]);
  await waitForCrds(`--filename=${CRDS}`);
  writeFileSync(note, version);
}
