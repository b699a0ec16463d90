import { randomBytes } from 'node:crypto';
import { kubectlIn, waitForCrdsIn } from '../cluster/kubectl.ts';
import {
  createBaselineNamespace,
  createKernelNode,
  writeServiceAccountKubeconfig,
  type KernelNode,
} from '../cluster/resources.ts';
import { clusterUnderTest } from './testCluster.ts';

/** Runs kubectl as the administrator and gives its output. An object as `input` is sent as JSON. */
export async function kubectl(
  args: string[],
  { input }: { input?: string | object } = {},
): Promise<string> {
  const text = typeof input === 'object' ? JSON.stringify(input) : input;
  return kubectlIn(clusterUnderTest(), args, text);
}

/** Takes `crd/NAME` or `--filename=PATH`. */
export async function waitForCrds(which: string): Promise<void> {
  await waitForCrdsIn(clusterUnderTest(), which);
}

/** Creates a namespace that enforces Pod Security `baseline`, and gives its unique name. */
export async function createNamespace(prefix: string): Promise<string> {
  const name = `${prefix}-${randomBytes(3).toString('hex')}`;
  await createBaselineNamespace(clusterUnderTest(), name);
  return name;
}

/** Gives the path of a kubeconfig that acts as an existing service account. */
export async function serviceAccountKubeconfig(
  namespace: string,
  name: string,
): Promise<string> {
  return writeServiceAccountKubeconfig(clusterUnderTest(), namespace, name);
}

/** Adds a Node that looks ready and schedulable for good, yet is never given a pod. */
export async function addKernelNode(node: KernelNode): Promise<void> {
  await createKernelNode(clusterUnderTest(), node);
}
