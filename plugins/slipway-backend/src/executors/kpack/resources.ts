import type { KubeObject, ResourceType } from '@slipway/kube-runtime';
import type { Delegate } from '../DelegatedBuilds';

export const kpackBuildType: ResourceType = {
  group: 'kpack.io',
  version: 'v1alpha2',
  kind: 'Build',
  plural: 'builds',
  namespaced: true,
};

export interface KpackBuild extends KubeObject {
  spec: { tags: string[]; [field: string]: unknown };
  status?: {
    latestImage?: string;
    conditions?: Array<{ type: string; status: string; message?: string }>;
  };
}

/** Not set while the Build runs. */
export function endOfBuild({
  status,
}: KpackBuild): { status: string; message?: string } | undefined {
  return status?.conditions?.find(
    ({ type, status: holds }) => type === 'Succeeded' && holds !== 'Unknown',
  );
}

export const kpackDelegate: Delegate<KpackBuild> = {
  type: kpackBuildType,
  podLabel: 'kpack.io/build',
  async cancel(client, build, pods) {
    // A pod on a node is given a deadline, which keeps its log. Any other, kpack would make again.
    if (endOfBuild(build) || pods.some(pod => pod.spec?.nodeName)) return;
    await client.delete(kpackBuildType, build.metadata, {
      uid: build.metadata.uid,
    });
  },
};
