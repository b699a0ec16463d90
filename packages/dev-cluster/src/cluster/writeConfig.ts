import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { configFiles } from '../node/configFiles.ts';
import { run } from '../system/run.ts';
import { kubeconfigText } from './kubeconfig.ts';
import { addressesOf } from './network.ts';
import { filesOf, type ClusterState } from './state.ts';

/** Writes the cluster's folder: its state, new credentials, and each component's settings. */
export async function writeConfig(cluster: ClusterState): Promise<void> {
  const files = filesOf(cluster.folder);
  const addresses = addressesOf(cluster.network);
  // An administrator of the cluster can become root, so nobody else may look in.
  await mkdir(cluster.folder, { recursive: true, mode: 0o700 });
  await mkdir(files.config);
  await mkdir(files.logs);
  await writeFile(files.state, JSON.stringify(cluster));

  const openssl = (...args: string[]): Promise<string> =>
    run(join(cluster.kubernetesTools, 'bin/openssl'), args, {
      cwd: files.config,
    });
  await openssl('genrsa', '-out', 'service-accounts.key', '2048');
  await openssl(
    ...'req -x509 -newkey rsa:2048 -nodes -days 365'.split(' '),
    ...'-keyout tls.key -out tls.crt -subj /CN=slipway-local -addext'.split(
      ' ',
    ),
    `subjectAltName=IP:${addresses.node},IP:${addresses.apiService}`,
  );

  const token = randomBytes(24).toString('hex');
  const kubeconfig = kubeconfigText({
    server: `https://${addresses.node}`,
    caData: await readFile(join(files.config, 'tls.crt'), 'base64'),
    token,
  });
  await writeFile(files.kubeconfig, kubeconfig, { mode: 0o600 });

  const contents = {
    ...configFiles(addresses),
    kubeconfig,
    'tokens.csv': `${token},admin,admin,system:masters\n`,
  };
  for (const [name, content] of Object.entries(contents)) {
    const file = join(files.config, name);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content);
  }
}
