import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { addressesOf } from '../cluster/network.ts';
import { runningCluster } from '../cluster/state.ts';
import { commitFiles } from '../git/commitFiles.ts';
import { serveGit } from '../git/serveGit.ts';
import { checkoutRoot } from '../system/checkout.ts';
import { messageOf, report } from '../system/report.ts';
import { withRealHosts } from './readExamples.ts';

// Makes a repository, in the given folder, of each example's `repo`, and serves them to the cluster's pods.
async function main(root: string): Promise<void> {
  const addresses = addressesOf(
    runningCluster(process.env.SLIPWAY_CLUSTER ?? '').network,
  );
  const examples = join(checkoutRoot(), 'examples');
  for (const name of readdirSync(examples)) {
    const source = join(examples, name, 'repo');
    if (!existsSync(source)) continue;
    const files = readdirSync(source, { recursive: true, withFileTypes: true })
      .filter(entry => entry.isFile())
      .map(entry => join(entry.parentPath, entry.name))
      .map(file => [
        relative(source, file),
        withRealHosts(readFileSync(file, 'utf8'), addresses),
      ]);
    commitFiles(join(root, name), Object.fromEntries(files), `Add ${name}`);
  }
  await serveGit({
    root,
    host: addresses.host,
    port: Number(addresses.git.split(':')[1]),
  });
}

main(process.argv[2]).catch(error => {
  report(messageOf(error));
  process.exitCode = 1;
});
