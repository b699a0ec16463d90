import { RUN_ID_LABEL } from '@slipway/backstage-plugin-slipway-common';
import {
  resourceTypes,
  WatchCache,
  type KubeClient,
  type KubeObject,
  type Logger,
  type Pod,
  type ResourceType,
} from '@slipway/kube-runtime';
import { ownerOf } from '../cluster/resources';

/** A system that is given a Build, and makes the pod itself. */
export interface Delegate<T> {
  type: ResourceType;
  /** Every one of its pods has this label. */
  podLabel: string;
  /** Keeps the system from going on, or from starting again. Does nothing to a Build that has ended. */
  cancel(client: KubeClient, build: T, pods: Pod[]): Promise<void>;
}

/** A namespace's Builds of one such system that runs own, and their pods. */
export class DelegatedBuilds<T extends KubeObject> {
  readonly builds: WatchCache<T>;
  private readonly pods: WatchCache<Pod>;
  private readonly client: KubeClient;

  constructor(
    scope: { client: KubeClient; logger: Logger; namespace: string },
    private readonly delegate: Delegate<T>,
  ) {
    this.client = scope.client;
    this.builds = new WatchCache<T>({
      ...scope,
      type: delegate.type,
      labelSelector: RUN_ID_LABEL,
      indexes: { owner: ownerOf, uid: ({ metadata }) => [metadata.uid!] },
    });
    this.pods = new WatchCache<Pod>({
      ...scope,
      type: resourceTypes.pod,
      labelSelector: delegate.podLabel,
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

  podsOfBuild({ metadata }: T): Pod[] {
    return this.pods.byIndex('owner', metadata.uid!);
  }

  /** Each with its Build's labels, which say what phase it is. */
  podsOf(runId: string): Pod[] {
    return this.builds.byIndex('owner', runId).flatMap(build =>
      this.podsOfBuild(build).map(pod => ({
        ...pod,
        metadata: { ...pod.metadata, labels: build.metadata.labels },
      })),
    );
  }

  async cancel(runId: string): Promise<void> {
    for (const build of this.builds.byIndex('owner', runId)) {
      await this.delegate.cancel(this.client, build, this.podsOfBuild(build));
    }
  }

  async remove(runId: string): Promise<void> {
    for (const { metadata } of this.builds.byIndex('owner', runId)) {
      await this.client.delete(this.delegate.type, metadata, {
        uid: metadata.uid,
      });
    }
  }
}
