import {
  RUN_ID_LABEL,
  SECRET_LABEL,
} from '@slipway/backstage-plugin-slipway-common';
import type {
  BuildKind,
  NodeFacts,
} from '@slipway/backstage-plugin-slipway-node';
import {
  resourceTypes,
  WatchCache,
  type CronJob,
  type Job,
  type KubeClient,
  type KubeObject,
  type Logger,
  type Pod,
  type ResourceType,
} from '@slipway/kube-runtime';
import type {
  ClusterConfig,
  NamespaceConfig,
  SlipwayConfig,
} from '../config/readConfig';
import { DelegatedBuilds } from '../executors/DelegatedBuilds';
import { kpackDelegate, type KpackBuild } from '../executors/kpack/resources';
import type { Metrics } from '../metrics';
import {
  openshiftDelegate,
  type OpenShiftBuild,
} from '../executors/openshift/resources';
import { WaitError } from '../planning/WaitError';
import { isJobOf, JOB_NAME_LABEL, SCHEDULED } from '../schedules/scheduledJobs';
import { SupportCaches, type SharedSupports } from '../supports/SupportCaches';
import {
  summariseData,
  type DataKind,
  type DataObject,
  type DataSummary,
  type MountedKind,
} from './dataSummary';
import type { NodeSummary } from './nodeFacts';
import {
  buildKeyOf,
  buildRunType,
  ownerOf,
  slipwayType,
  type BuildKey,
  type BuildObject,
  type BuildRunObject,
} from './resources';

export interface BuildNamespaceOptions {
  cluster: string;
  imageBuilder: ClusterConfig['imageBuilder'];
  rules: NamespaceConfig;
  settings: SlipwayConfig;
  kinds: BuildKind[];
  client: KubeClient;
  logger: Logger;
  nodes: WatchCache<NodeSummary>;
  shared: SharedSupports;
  metrics: Metrics;
  /** Why no backend may be following the cluster. */
  leaseProblem: () => string | undefined;
}

export function dataType(kind: MountedKind): ResourceType {
  if (kind === 'PersistentVolumeClaim')
    return resourceTypes.persistentVolumeClaim;
  return kind === 'Secret' ? resourceTypes.secret : resourceTypes.configMap;
}

/** One namespace where builds run: its rules, and a live copy of what is in it. */
export class BuildNamespace {
  readonly name: string;
  readonly cluster: string;
  readonly rules: NamespaceConfig;
  readonly settings: SlipwayConfig;
  readonly client: KubeClient;
  readonly logger: Logger;
  readonly kinds: Map<string, BuildKind>;
  readonly nodes: WatchCache<NodeSummary>;
  readonly builds: Map<string, WatchCache<BuildObject>>;
  readonly runs: WatchCache<BuildRunObject>;
  readonly pods: WatchCache<Pod>;
  readonly jobs: WatchCache<Job>;
  readonly data: Record<DataKind, WatchCache<DataSummary>>;
  /** Set where OpenShift builds the images. */
  readonly openshift?: DelegatedBuilds<OpenShiftBuild>;
  readonly kpack: DelegatedBuilds<KpackBuild>;
  readonly cronJobs: WatchCache<CronJob>;
  readonly supports: SupportCaches;

  readonly metrics: Metrics;
  private readonly leaseProblem: () => string | undefined;

  constructor(options: BuildNamespaceOptions) {
    this.metrics = options.metrics;
    this.leaseProblem = options.leaseProblem;
    const { client, logger, rules, kinds } = options;
    this.name = rules.name;
    this.cluster = options.cluster;
    this.rules = rules;
    this.settings = options.settings;
    this.client = client;
    this.logger = logger;
    this.nodes = options.nodes;
    this.kinds = new Map(kinds.map(kind => [kind.kind, kind]));

    const scope = { client, logger, namespace: rules.name };
    const childCache = <T extends KubeObject>(type: ResourceType) =>
      new WatchCache<T>({
        ...scope,
        type,
        labelSelector: RUN_ID_LABEL,
        indexes: { owner: ownerOf },
      });
    const dataCache = (kind: DataKind, labelSelector: string) =>
      new WatchCache<DataSummary>({
        ...scope,
        type: dataType(kind),
        labelSelector,
        transform: object => summariseData(kind, object),
      });

    this.builds = new Map(
      kinds.map(kind => [
        kind.kind,
        new WatchCache<BuildObject>({ ...scope, type: slipwayType(kind) }),
      ]),
    );
    this.runs = new WatchCache<BuildRunObject>({
      ...scope,
      type: buildRunType,
      indexes: {
        id: run => [run.metadata.uid],
        build: run => [buildKeyOf(run.spec.buildRef)],
        state: run => [run.status?.state ?? 'Queued'],
      },
    });
    this.pods = childCache<Pod>(resourceTypes.pod);
    this.jobs = childCache<Job>(resourceTypes.job);
    if (options.imageBuilder === 'openshift')
      this.openshift = new DelegatedBuilds(scope, openshiftDelegate);
    this.kpack = new DelegatedBuilds(scope, kpackDelegate);
    this.cronJobs = childCache<CronJob>(resourceTypes.cronJob);
    this.supports = new SupportCaches(scope, options.shared);
    this.data = {
      ConfigMap: dataCache('ConfigMap', `!${RUN_ID_LABEL}`),
      Secret: dataCache('Secret', SECRET_LABEL),
    };
  }

  /** The caches without which no run can be reconciled. A kind's missing CRD stops only that kind. */
  get coreCaches(): WatchCache<KubeObject>[] {
    const { runs, pods, jobs, cronJobs, data } = this;
    const caches = [runs, pods, jobs, cronJobs, data.ConfigMap, data.Secret];
    return caches as WatchCache<KubeObject>[];
  }

  /** Why what is known of its runs may be out of date. */
  get problem(): string | undefined {
    return (
      this.coreCaches.find(cache => cache.error)?.error?.message ??
      this.leaseProblem()
    );
  }

  get delegates(): Array<
    DelegatedBuilds<KpackBuild> | DelegatedBuilds<OpenShiftBuild>
  > {
    return [this.kpack, this.openshift ?? []].flat();
  }

  async watch(signal: AbortSignal): Promise<void> {
    const caches = [
      ...this.coreCaches,
      ...this.builds.values(),
      ...this.supports.own.values(),
      ...this.delegates.flatMap(one => one.caches),
    ];
    await Promise.all(caches.map(cache => cache.run(signal)));
  }

  key(name: string): { namespace: string; name: string } {
    return { namespace: this.name, name };
  }

  nodeFacts(): NodeFacts[] {
    if (!this.nodes.synced) {
      const why = this.nodes.error?.message ?? 'they are still being read';
      throw new WaitError(
        'WaitingForNodes',
        `Waiting for the cluster's nodes: ${why}`,
      );
    }
    return this.nodes.list().map(({ facts }) => facts);
  }

  cachedBuild({ kind, name }: BuildKey): BuildObject | undefined {
    return this.builds.get(kind)?.get(this.key(name));
  }

  async readBuild({ kind, name }: BuildKey): Promise<BuildObject | undefined> {
    const known = this.kinds.get(kind);
    return known && this.client.get(slipwayType(known), this.key(name));
  }

  readData(kind: MountedKind, name: string): Promise<DataObject | undefined> {
    return this.client.get(dataType(kind), this.key(name));
  }

  /** Asks the cluster on a miss, since the cache lacks unlabelled Secrets. */
  async findData(
    kind: MountedKind,
    name: string,
  ): Promise<DataSummary | undefined> {
    const cached =
      kind !== 'PersistentVolumeClaim' && this.data[kind].get(this.key(name));
    if (cached) return cached;
    const object = await this.readData(kind, name);
    return object && summariseData(kind, object);
  }

  runById(id: string): BuildRunObject | undefined {
    return this.runs.byIndex('id', id)[0];
  }

  /** Also those of an earlier build of that name. */
  runsNaming(build: BuildKey): BuildRunObject[] {
    return this.runs.byIndex('build', buildKeyOf(build));
  }

  /** A label is easily copied, so the owner decides. A scheduled run has its CronJob's Job. */
  jobsOf(runId: string): Job[] {
    const run = this.runById(runId);
    const namesake = run && this.jobs.get(run.metadata);
    return namesake && isJobOf(run, namesake)
      ? [namesake]
      : this.jobs.byIndex('owner', runId);
  }

  podsOf(runId: string): Pod[] {
    const owners = [runId, ...this.jobsOf(runId).map(job => job.metadata.uid!)];
    return [
      ...owners.flatMap(uid => this.pods.byIndex('owner', uid)),
      ...this.delegates.flatMap(one => one.podsOf(runId)),
    ];
  }

  /** The id of the run that a Pod or Job may belong to. */
  runIdOf({ metadata: { labels = {}, name } }: KubeObject): string | undefined {
    if (labels[RUN_ID_LABEL] !== SCHEDULED) return labels[RUN_ID_LABEL];
    return this.runs.get(this.key(labels[JOB_NAME_LABEL] ?? name))?.metadata
      .uid;
  }
}
