// The only code that runs as root.
import { readState } from '../cluster/state.ts';
import { messageOf, report } from '../system/report.ts';
import { boot } from './boot.ts';
import type { NodeAction } from './nodeCommand.ts';
import { clear, start, supervise } from './supervisor.ts';

async function main(action: NodeAction, folder: string): Promise<void> {
  const cluster = readState(folder);
  if (!cluster) throw new Error(`${folder} is not a cluster's folder`);
  await { start, supervise, boot, clear }[action](cluster);
}

main(process.argv[2] as NodeAction, process.argv[3]).catch(error => {
  report(messageOf(error));
  process.exit(1);
});
