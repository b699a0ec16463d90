import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { nodeCommand, type NodeAction } from '../node/nodeCommand.ts';
import { isRoot } from '../system/processes.ts';
import { report } from '../system/report.ts';

/** Runs one of the node's actions as root, and says why before sudo asks for a password. */
export async function asRoot(
  action: NodeAction,
  folder: string,
  reason: string,
): Promise<void> {
  const command = nodeCommand(action, folder);
  if (!isRoot()) {
    report(`Asking sudo: ${reason}`);
    command.unshift('sudo', '--');
  }
  const child = spawn(command[0], command.slice(1), {
    stdio: ['inherit', process.stderr, process.stderr],
  });
  const [code] = await once(child, 'exit').catch(() => {
    throw new Error('sudo is needed but is not installed');
  });
  if (code !== 0) throw new Error(`Could not ${action} the node as root`);
}
