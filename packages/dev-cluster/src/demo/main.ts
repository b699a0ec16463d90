// Fills the cluster of scripts/demo, and prints the path of the backend's kubeconfig.
import { runningCluster } from '../cluster/state.ts';
import { messageOf, report } from '../system/report.ts';
import { seedDemo } from './seedDemo.ts';

async function main(): Promise<void> {
  const cluster = runningCluster(process.env.SLIPWAY_CLUSTER ?? '');
  process.stdout.write(`${await seedDemo(cluster)}\n`);
}

main().catch(error => {
  report(messageOf(error));
  process.exitCode = 1;
});
