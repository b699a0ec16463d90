import type { KernelModuleSpec } from '@slipway/backstage-plugin-slipway-common';
import type { NodeFacts } from '@slipway/backstage-plugin-slipway-node';

export interface SelectedKernel {
  kernel: string;
  architecture: string;
  /** How many selected nodes run it. */
  nodes: number;
}

type Taint = NodeFacts['taints'][number];
type Toleration = NonNullable<KernelModuleSpec['tolerations']>[number];

// A node under pressure still runs its kernel, and will need its module.
const PRESSURE_TAINT = /^node\.kubernetes\.io\/(disk|memory|pid)-pressure$/;
const CORDONED: Taint = {
  key: 'node.kubernetes.io/unschedulable',
  effect: 'NoSchedule',
};

function tolerates(toleration: Toleration, taint: Taint): boolean {
  const { key, operator, value = '', effect } = toleration;
  if (effect && effect !== taint.effect) return false;
  return operator === 'Exists'
    ? !key || key === taint.key
    : key === taint.key && value === (taint.value ?? '');
}

function isSchedulable(node: NodeFacts, tolerations: Toleration[]): boolean {
  return [...node.taints, ...(node.unschedulable ? [CORDONED] : [])].every(
    taint =>
      taint.effect === 'PreferNoSchedule' ||
      PRESSURE_TAINT.test(taint.key) ||
      tolerations.some(toleration => tolerates(toleration, taint)),
  );
}

function isSelected(node: NodeFacts, spec: KernelModuleSpec): boolean {
  if (!spec.selector && spec.kernels) return false;
  return (
    node.kernelVersion !== '' &&
    Object.entries(spec.selector ?? {}).every(
      ([label, value]) => node.labels[label] === value,
    ) &&
    isSchedulable(node, spec.tolerations ?? [])
  );
}

/** Each distinct kernel and architecture to build for, in a stable order. */
export function selectKernels(
  spec: KernelModuleSpec,
  nodes: NodeFacts[],
): SelectedKernel[] {
  const found = new Map<string, SelectedKernel>();
  const add = (version: string, architecture: string, count: number): void => {
    // A kernel built from a modified tree ends in "+", and its headers do not.
    const kernel = version.replace(/\+$/, '');
    const key = `${kernel} ${architecture}`;
    const earlier = found.get(key)?.nodes ?? 0;
    found.set(key, { kernel, architecture, nodes: earlier + count });
  };
  for (const node of nodes.filter(one => isSelected(one, spec))) {
    add(node.kernelVersion, node.architecture, 1);
  }
  for (const { version, architecture = 'amd64' } of spec.kernels ?? []) {
    add(version, architecture, 0);
  }
  return [...found.keys()].sort().map(key => found.get(key)!);
}
