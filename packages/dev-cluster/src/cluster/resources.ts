import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { waitFor } from '../system/waitFor.ts';
import { kubeconfigText } from './kubeconfig.ts';
import { kubectlIn } from './kubectl.ts';
import { addressesOf } from './network.ts';
import { filesOf, type ClusterState } from './state.ts';

export type KernelNode = {
  name: string;
  kernelVersion: string;
  /** Default: amd64. */
  architecture?: string;
  labels?: Record<string, string>;
  taints?: { key: string; value?: string; effect: string }[];
};

export function create(cluster: ClusterState, object: object): Promise<string> {
  return kubectlIn(cluster, ['create', '-f', '-'], JSON.stringify(object));
}

/** Creates a namespace that enforces Pod Security `baseline`, and waits until it can take pods. */
export async function createBaselineNamespace(
  cluster: ClusterState,
  name: string,
): Promise<void> {
  const labels = { 'pod-security.kubernetes.io/enforce': 'baseline' };
  await create(cluster, {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name, labels },
  });
  await waitFor(`the default service account of ${name}`, () =>
    kubectlIn(cluster, ['get', 'serviceaccount', 'default', '-n', name]),
  );
}

/** Creates a Node without a kubelet. It looks ready, but has room for no pod. */
export async function createKernelNode(
  cluster: ClusterState,
  { name, kernelVersion, architecture = 'amd64', labels, taints }: KernelNode,
): Promise<void> {
  await create(cluster, {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: {
        'kubernetes.io/arch': architecture,
        'kubernetes.io/hostname': name,
        'kubernetes.io/os': 'linux',
        ...labels,
      },
    },
    spec: { taints },
    status: {
      capacity: { pods: '0' },
      nodeInfo: { kernelVersion, architecture, operatingSystem: 'linux' },
      conditions: [
        {
          type: 'Ready',
          status: 'True',
          reason: 'StandIn',
          message: 'Stands for a machine with this kernel, and runs no pods',
        },
      ],
    },
  });
}

/** Writes a kubeconfig with a service account's rights into the cluster's folder, and gives its path. */
export async function writeServiceAccountKubeconfig(
  cluster: ClusterState,
  namespace: string,
  name: string,
): Promise<string> {
  const token = await kubectlIn(cluster, [
    ...['create', 'token', name, '--namespace', namespace],
    '--duration=8760h',
  ]);
  const certificate = join(filesOf(cluster.folder).config, 'tls.crt');
  const text = kubeconfigText({
    server: `https://${addressesOf(cluster.network).node}`,
    caData: await readFile(certificate, 'base64'),
    token: token.trim(),
  });
  const file = join(cluster.folder, `${namespace}.${name}.kubeconfig`);
  await writeFile(file, text, { mode: 0o600 });
  return file;
}
