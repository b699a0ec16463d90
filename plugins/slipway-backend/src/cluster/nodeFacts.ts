import type { NodeFacts } from '@slipway/backstage-plugin-slipway-node';
import type { Change, KubeObject, Node } from '@slipway/kube-runtime';

export interface NodeSummary extends KubeObject {
  facts: NodeFacts;
}

/** Keeps only what builds depend on, so that a heartbeat changes nothing. */
export function summariseNode({ metadata, spec, status }: Node): NodeSummary {
  const { name, uid, resourceVersion, labels = {} } = metadata;
  return {
    metadata: { name, uid, resourceVersion },
    facts: {
      name,
      labels,
      taints: (spec?.taints ?? []).map(({ key, value, effect }) => ({
        key,
        value,
        effect,
      })),
      unschedulable: spec?.unschedulable ?? false,
      kernelVersion: status?.nodeInfo?.kernelVersion ?? '',
      osImage: status?.nodeInfo?.osImage,
      architecture: status?.nodeInfo?.architecture || 'amd64',
    },
  };
}

export function concernsBuilds({
  before,
  after,
  initial,
}: Change<NodeSummary>): boolean {
  return (
    !initial && JSON.stringify(before?.facts) !== JSON.stringify(after?.facts)
  );
}
