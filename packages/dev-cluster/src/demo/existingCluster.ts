import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { exportLines } from '../cluster/shellExports.ts';
import { messageOf, report } from '../system/report.ts';
import { getJson, kubectl, variable } from './environment.ts';
import { createNamespaces, removeOwned } from './ownership.ts';

interface Node {
  status: {
    allocatable?: { pods?: string };
    nodeInfo: { architecture: string; operatingSystem: string };
  };
}

/** Those of the nodes that can run a Linux pod. */
export async function nodeArchitectures(): Promise<string[]> {
  const nodes = (await getJson<{ items: Node[] }>('nodes'))?.items ?? [];
  const found = nodes
    .map(({ status }) => status)
    .filter(
      ({ allocatable, nodeInfo }) =>
        nodeInfo.operatingSystem === 'linux' && Number(allocatable?.pods) > 0,
    )
    .map(({ nodeInfo }) => nodeInfo.architecture);
  if (found.length === 0) throw new Error('The cluster has no Linux node');
  return [...new Set(found)].sort();
}

async function isPlainHttp(registry: string): Promise<boolean> {
  for (const scheme of ['https', 'http']) {
    const response = await fetch(`${scheme}://${registry}/v2/`, {
      signal: AbortSignal.timeout(10_000),
    }).catch(() => undefined);
    if (response?.ok) return scheme === 'http';
    if (response?.status === 401)
      throw new Error(
        `${registry} asks for a login; the demo needs a registry without one`,
      );
  }
  throw new Error(`No registry answers at ${registry}`);
}

/** The address from which this machine reaches the API server. For one on loopback, its first other address. */
async function guessHostAddress(): Promise<string> {
  const server = await kubectl([
    'config',
    'view',
    '--minify',
    '--output=jsonpath={.clusters[0].cluster.server}',
  ]);
  // Connecting a UDP socket only chooses a route, and sends nothing.
  const socket = createSocket('udp4');
  socket.connect(443, new URL(server).hostname);
  const routed = await once(socket, 'connect').then(
    () => socket.address().address,
    () => undefined,
  );
  socket.close();
  const address =
    routed && !routed.startsWith('127.')
      ? routed
      : Object.values(networkInterfaces())
          .flat()
          .find(one => one?.family === 'IPv4' && !one.internal)?.address;
  if (!address)
    throw new Error(
      'This machine has no address that pods could reach; give --host-address',
    );
  return address;
}

/** Checks the cluster and the registry, makes the demo's namespaces, and gives its shell exports. */
export async function claim(hostAddress?: string): Promise<string> {
  const isInsecure = await isPlainHttp(variable('REGISTRY'));
  await nodeArchitectures().catch(error => {
    throw new Error(`Cannot use the cluster: ${messageOf(error)}`);
  });
  const host = hostAddress || (await guessHostAddress());
  report(`The examples' repositories will be readable at ${host}`);
  // A demo in this folder may have been killed.
  await removeOwned();
  await createNamespaces();
  return exportLines({
    KUBECONFIG: variable('KUBECONFIG'),
    REGISTRY: variable('REGISTRY'),
    REGISTRY_INSECURE: String(isInsecure),
    GIT_HOST: `${host}:8418`,
    FILES_HOST: `${host}:8419`,
  });
}
