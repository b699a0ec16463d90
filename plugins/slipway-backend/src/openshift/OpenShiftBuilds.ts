import { RUN_ID_LABEL } from '@slipway/backstage-plugin-slipway-common';
import {
  resourceTypes,
  WatchCache,
  type KubeClient,
  type KubeObject,
  type Logger,
  type Pod,
} from '@slipway/kube-runtime';
import {
  hasBuildEnded,
  openshiftBuildType,
  type OpenShiftBuild,
} from './resources';

function ownerOf({ metadata }: KubeObject): string[] {
  return (metadata.ownerReferences ?? []).map(({ uid }) => uid);
}

/** A namespace's OpenShift Builds that runs own, and the pods that OpenShift makes for them. */
export class OpenShiftBuilds {
  readonly builds: WatchCache<OpenShiftBuild>;
  private readonly pods: WatchCache<Pod>;
  private readonly client: KubeClient;

  constructor(scope: {
    client: KubeClient;
    logger: Logger;
    namespace: string;
  }) {
    this.client = scope.client;
    this.builds = new WatchCache<OpenShiftBuild>({
      ...scope,
      type: openshiftBuildType,
      labelSelector: RUN_ID_LABEL,
      indexes: { owner: ownerOf, uid: ({ metadata }) => [metadata.uid!] },
    });
    this.pods = new WatchCache<Pod>({
      ...scope,
      type: resourceTypes.pod,
      labelSelector: 'openshift.io/build.name',
      indexes: { owner: ownerOf },
    });
  }

  get caches(): Array<Pick<WatchCache<KubeObject>, 'run'>> {
    return [this.builds, this.pods];
  }

  /** Returns the functions that unsubscribe. */
  onChange(handler: (runId: string) => void): Array<() => void> {
    const onBuild = (build: KubeObject): void =>
      ownerOf(build).forEach(id => handler(id));
    return [
      this.builds.onChange(({ before, after }) => onBuild((after ?? before)!)),
      this.pods.onChange(({ before, after }) =>
        ownerOf((after ?? before)!)
          .flatMap(uid => this.builds.byIndex('uid', uid))
          .forEach(onBuild),
      ),
    ];
  }

  /** Each with its Build's labels, which say what phase it is. */
  podsOf(runId: string): Pod[] {
    return this.builds
      .byIndex('owner', runId)
      .flatMap(({ metadata: { uid, labels } }) =>
        this.pods
          .byIndex('owner', uid!)
          .map(pod => ({ ...pod, metadata: { ...pod.metadata, labels } })),
      );
  }

  async cancel(runId: string): Promise<void> {
    for (const build of this.builds.byIndex('owner', runId)) {
      if (hasBuildEnded(build) || build.status?.cancelled) continue;
      await this.client.patch(openshiftBuildType, build.metadata, {
        status: { cancelled: true },
      });
    }
  }

  async remove(runId: string): Promise<void> {
    for (const { metadata } of this.builds.byIndex('owner', runId)) {
      await this.client.delete(openshiftBuildType, metadata, {
        uid: metadata.uid,
      });
    }
  }
}
