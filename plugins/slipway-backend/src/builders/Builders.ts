import type {
  Builder,
  BuilderList,
} from '@slipway/backstage-plugin-slipway-common';
import {
  type Backoff,
  isUnknownType,
  type KubeClient,
  type Logger,
  WatchCache,
} from '@slipway/kube-runtime';
import { WaitError } from '../planning/WaitError';
import { readyCondition, type Sighting } from './builderInfoStatus';
import { BuilderReconciler } from './BuilderReconciler';
import { readKpackStatus } from './readKpackStatus';
import {
  type BuilderInfo,
  builderInfoType,
  type ClusterBuilder,
  clusterBuilderType,
  SAMPLE_LABEL,
} from './resources';

export interface BuildersOptions {
  clusterName: string;
  systemNamespace: string;
  client: KubeClient;
  logger: Logger;
  /** Called when `list` may have changed. */
  onChange: () => void;
  /** How often a missing CRD or right is tried again. */
  backoff?: Backoff;
}

/** The builders of one cluster. */
export class Builders {
  private readonly builders: WatchCache<ClusterBuilder>;
  private readonly infos: WatchCache<BuilderInfo>;

  constructor(private readonly options: BuildersOptions) {
    const {
      client,
      logger,
      backoff,
      systemNamespace: namespace,
      onChange,
    } = options;
    this.builders = new WatchCache({
      client,
      logger,
      backoff,
      type: clusterBuilderType,
    });
    this.infos = new WatchCache({
      client,
      logger,
      backoff,
      type: builderInfoType,
      namespace,
    });
    for (const cache of [this.builders, this.infos]) {
      cache.onChange(() => onChange());
      cache.onStateChange(onChange);
    }
  }

  /** Keeps `list` current. Every replica runs it. */
  async watch(signal: AbortSignal): Promise<void> {
    await Promise.all([this.builders.run(signal), this.infos.run(signal)]);
  }

  /** Writes the BuilderInfos. Only the leader runs it, beside `watch`. */
  reconcile(leading: AbortSignal): Promise<void> {
    const { builders, infos } = this;
    const { client, logger, systemNamespace: namespace } = this.options;
    return new BuilderReconciler({
      client,
      logger,
      namespace,
      builders,
      infos,
    }).run(leading);
  }

  /** The ClusterBuilders and BuilderInfos have been listed, or have failed to be. */
  get isRead(): boolean {
    return [this.builders, this.infos].every(
      ({ synced, error }) => synced || error,
    );
  }

  /** Returns the functions that unsubscribe. */
  onChange(handler: () => void): Array<() => void> {
    return [this.builders, this.infos].flatMap(cache => [
      cache.onChange(handler),
      cache.onStateChange(handler),
    ]);
  }

  sightingOf(name: string): Sighting {
    return { builder: this.builders.get({ name }), error: this.builders.error };
  }

  /** Undefined if there is no such builder. Throws a `WaitError` while it cannot build. */
  imageOf(name: string): string | undefined {
    const builder = this.list().items.find(one => one.name === name);
    if (!builder || (builder.ready && builder.image)) return builder?.image;
    const why = builder.ready
      ? 'kpack has made no image of it.'
      : builder.message;
    throw new WaitError(
      'WaitingForBuilder',
      `Waiting for the builder ${name}. ${why}`,
    );
  }

  list(): BuilderList {
    const items = this.infos
      .list()
      .filter(({ metadata }) => !metadata.deletionTimestamp)
      .map(info => this.toBuilder(info))
      .sort((a, b) => a.name.localeCompare(b.name, 'en-US'));
    return { items, warnings: this.warnings() };
  }

  private toBuilder(info: BuilderInfo): Builder {
    const { metadata, spec, status } = info;
    const followed = spec?.clusterBuilder
      ? this.builders.get({ name: spec.clusterBuilder })
      : undefined;
    const ready = readyCondition(info);
    const buildpacks = status?.buildpacks ?? [];
    const { latestImage, builderMetadata } = readKpackStatus(followed?.status);
    const updates = [...buildpacks, ...(status?.stacks ?? [])].map(
      one => one.updatedTimestamp,
    );
    return {
      cluster: this.options.clusterName,
      name: metadata.name,
      ready: ready?.status === 'True',
      reason: ready?.reason ?? 'Pending',
      message: ready?.message ?? 'Nothing has reported on this builder yet.',
      sample: followed?.metadata.labels?.[SAMPLE_LABEL] === 'true',
      image: latestImage || undefined,
      updatedAt: updates.sort().at(-1),
      usedBy: [],
      contents: builderMetadata.map(({ id, version }) => ({
        name: id,
        version,
      })),
      stacks: (status?.stacks ?? []).map(({ name, description }) => ({
        name,
        description,
      })),
      buildpacks: buildpacks.map(({ name, version, stack }) => ({
        name,
        version,
        stack,
      })),
      groups:
        status?.groups ??
        buildpacks.map(({ name, version }) => ({
          buildpacks: [{ name, version, optional: false }],
        })),
    };
  }

  private warnings(): string[] {
    const cluster = `cluster ${this.options.clusterName}`;
    const problemOf = (
      { error, synced }: { error?: Error; synced: boolean },
      notInstalled: string,
    ): string[] => {
      if (!error)
        return synced
          ? []
          : [`The builders of ${cluster} are still being read.`];
      return [
        isUnknownType(error)
          ? notInstalled
          : `The builders of ${cluster} cannot be read: ${error.message}`,
      ];
    };
    return [
      ...new Set([
        ...problemOf(this.builders, `kpack is not installed in ${cluster}.`),
        ...problemOf(
          this.infos,
          `The BuilderInfo CRD is not installed in ${cluster}. Install Slipway's chart.`,
        ),
      ]),
    ];
  }
}
