import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { kubectlIn, waitForCrdsIn } from '../cluster/kubectl.ts';
import { addressesOf } from '../cluster/network.ts';
import {
  create,
  createBaselineNamespace,
  createKernelNode,
  writeServiceAccountKubeconfig,
} from '../cluster/resources.ts';
import { filesOf, type ClusterState } from '../cluster/state.ts';
import { buildImage } from '../images/buildImage.ts';
import { checkoutRoot } from '../system/checkout.ts';
import { run } from '../system/run.ts';
import { readExamples, type Manifest } from './readExamples.ts';

const RELEASE = 'slipway';
const DEMO_NAMESPACE = 'demo';
const BUILD_NAMESPACES = [DEMO_NAMESPACE, 'bench', 'restricted'];

/** Puts the chart and the examples into a new cluster, and gives the backend's kubeconfig. */
export async function seedDemo(cluster: ClusterState): Promise<string> {
  const examples = await readExamples(
    join(checkoutRoot(), 'examples'),
    addressesOf(cluster.network),
  );
  await Promise.all(
    [RELEASE, ...BUILD_NAMESPACES].map(name =>
      createBaselineNamespace(cluster, name),
    ),
  );
  await Promise.all([
    installChart(cluster),
    createKernelNodes(cluster),
    createSigningKey(cluster),
  ]);
  for (const manifest of examples) await apply(cluster, manifest);
  return writeServiceAccountKubeconfig(cluster, RELEASE, RELEASE);
}

async function installChart(cluster: ClusterState): Promise<void> {
  const home = join(cluster.folder, 'helm');
  await run(
    join(cluster.kubernetesTools, 'bin/helm'),
    [
      ...['install', RELEASE, join(checkoutRoot(), 'deploy/chart')],
      `--namespace=${RELEASE}`,
      `--kubeconfig=${filesOf(cluster.folder).kubeconfig}`,
      `--set=namespaces={${BUILD_NAMESPACES.join(',')}}`,
      `--set=deployNamespaces={${DEMO_NAMESPACE}}`,
      '--set=executor.create=true',
    ],
    {
      env: {
        HELM_CACHE_HOME: home,
        HELM_CONFIG_HOME: home,
        HELM_DATA_HOME: home,
        KUBECACHEDIR: home,
        NO_PROXY: '*',
      },
    },
  );
}

async function createKernelNodes(cluster: ClusterState): Promise<void> {
  const { tags: kernels } = await buildImage('kernel-build');
  for (const [index, kernelVersion] of kernels.entries()) {
    await createKernelNode(cluster, {
      name: `edge-${index + 1}`,
      kernelVersion,
      labels: { 'slipway.dev/example': 'hello-driver' },
    });
  }
}

async function createSigningKey(cluster: ClusterState): Promise<void> {
  const key = join(cluster.folder, 'signing.key');
  const cert = join(cluster.folder, 'signing.der');
  await run(join(cluster.kubernetesTools, 'bin/openssl'), [
    ...'req -x509 -newkey rsa:2048 -nodes -days 365 -outform DER'.split(' '),
    ...['-subj', '/CN=Slipway demo', '-keyout', key, '-out', cert],
  ]);
  await create(cluster, {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      name: 'hello-driver-signing',
      namespace: DEMO_NAMESPACE,
      labels: { 'slipway.dev/secret': 'sign' },
    },
    data: {
      key: await readFile(key, 'base64'),
      cert: await readFile(cert, 'base64'),
    },
  });
}

async function apply(
  cluster: ClusterState,
  { status, ...manifest }: Manifest,
): Promise<void> {
  const namespace = manifest.metadata?.namespace ?? DEMO_NAMESPACE;
  const kubectl = (...args: string[]): Promise<string> =>
    kubectlIn(
      cluster,
      [...args, `--namespace=${namespace}`, '--filename=-'],
      JSON.stringify(manifest),
    );
  await kubectl('apply');
  if (manifest.kind === 'CustomResourceDefinition') {
    await waitForCrdsIn(cluster, `crd/${manifest.metadata?.name}`);
  } else if (status) {
    const patch = `--patch=${JSON.stringify({ status })}`;
    await kubectl('patch', '--subresource=status', '--type=merge', patch);
  }
}
