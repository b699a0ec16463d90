import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import type { LoggerService } from '@backstage/backend-plugin-api';
import type { ClusterHealth } from '@slipway/backstage-plugin-slipway-common';
import type { BuildKind } from '@slipway/backstage-plugin-slipway-node';
import {
  createKubeClient,
  EventRecorder,
  LeaderElector,
  resourceTypes,
  sleep,
  WatchCache,
  type KubeClient,
} from '@slipway/kube-runtime';
import { Builders } from '../builders/Builders';
import { BuildReconciler } from '../builds/BuildReconciler';
import type {
  ClusterConfig,
  NamespaceConfig,
  SlipwayConfig,
} from '../config/readConfig';
import type { Metrics } from '../metrics';
import type { Registries } from '../registry/Registries';
import { ClusterSlots } from '../runs/ClusterSlots';
import { pruneRegularly } from '../runs/pruneRegularly';
import { RunReconciler } from '../runs/RunReconciler';
import type { Stores } from '../store/openStores';
import type { ObservedRun } from '../store/RunStore';
import {
  buildTemplateKind,
  type SupportObject,
} from '../supports/supportingKinds';
import { BuildNamespace } from './BuildNamespace';
import { checkHealth } from '../health/checkHealth';
import type { Companion } from './Companion';
import { summariseNode, type NodeSummary } from './nodeFacts';
import { LEASE_NAME } from '../health/requiredRights';
import { slipwayType } from './resources';

export interface ClusterOptions {
  config: ClusterConfig;
  settings: SlipwayConfig;
  kinds: BuildKind[];
  stores: Stores;
  registries: Registries;
  metrics: Metrics;
  companion: Companion;
  logger: LoggerService;
  /** Called when something that the API shows may have changed. */
  onChange: () => void;
  onRunChange: (run: ObservedRun, rules: NamespaceConfig) => void;
}

const SYNC_POLL_MS = 50;

/** One configured cluster. Every replica watches it; the one with its Lease reconciles. */
export class Cluster {
  readonly name: string;
  readonly namespaces: BuildNamespace[];
  readonly builders: Builders;
  private readonly client: KubeClient;
  private readonly nodes: WatchCache<NodeSummary>;
  private readonly templates: WatchCache<SupportObject>;
  private readonly elector: LeaderElector;
  private readonly events: EventRecorder;

  constructor(private readonly options: ClusterOptions) {
    const { config, settings, kinds, onChange } = options;
    const { name, systemNamespace } = config;
    const logger = options.logger.child({ cluster: name });
    const client = createKubeClient(config.source);
    const nodes = new WatchCache<NodeSummary>({
      client,
      logger,
      type: resourceTypes.node,
      transform: summariseNode,
    });
    this.name = name;
    this.client = client;
    this.nodes = nodes;
    this.builders = new Builders({
      clusterName: name,
      systemNamespace,
      client,
      logger,
      onChange,
    });
    this.templates = new WatchCache({
      client,
      logger,
      namespace: systemNamespace,
      type: slipwayType(buildTemplateKind),
    });
    const shared = { templates: this.templates, builders: this.builders };
    this.namespaces = config.namespaces.map(
      rules =>
        new BuildNamespace({
          cluster: name,
          imageBuilder: config.imageBuilder,
          rules,
          settings,
          kinds,
          client,
          logger,
          nodes,
          shared,
          metrics: options.metrics,
          leaseProblem: () => this.elector.problem,
        }),
    );
    this.events = new EventRecorder({ client, logger, component: 'slipway' });
    this.elector = new LeaderElector({
      client,
      logger,
      namespace: systemNamespace,
      name: LEASE_NAME,
      identity: `${hostname()}_${randomUUID()}`,
    });
    for (const cache of this.namespaces.flatMap(one => [
      ...one.builds.values(),
    ])) {
      cache.onChange(onChange);
      cache.onStateChange(onChange);
    }
  }

  /** Works until aborted, then closes its connections. Never rejects. */
  async run(signal: AbortSignal): Promise<void> {
    setMaxListeners(0, signal);
    await Promise.all([
      this.nodes.run(signal),
      this.templates.run(signal),
      this.builders.watch(signal),
      ...this.namespaces.map(namespace => namespace.watch(signal)),
      this.campaign(signal),
    ]);
    await this.client.close();
  }

  health(): Promise<ClusterHealth> {
    const { config, kinds, companion, settings } = this.options;
    return checkHealth({
      furtherRights: companion.rightsFor(
        this.namespaces.map(({ name }) => name),
      ),
      client: this.client,
      config,
      kinds,
      storageClassName: settings.defaultVolume.storageClassName,
      leader: this.elector.leader,
    });
  }

  /** A replica that has yet to read the cluster would only keep the Lease from one that has. */
  private async campaign(signal: AbortSignal): Promise<void> {
    const caches = this.namespaces.flatMap(one => one.coreCaches);
    while (
      !signal.aborted &&
      !caches.every(cache => cache.synced || cache.error)
    )
      await sleep(SYNC_POLL_MS, signal);
    await this.elector.run(signal, leading => this.lead(leading));
  }

  private async lead(leading: AbortSignal): Promise<void> {
    setMaxListeners(0, leading);
    const { client, events, namespaces, builders } = this;
    const { companion, logger } = this.options;
    const slots = new ClusterSlots(
      this.namespaces,
      this.options.config.maxConcurrentRuns,
    );
    await Promise.all([
      this.builders.reconcile(leading),
      companion.lead({ client, events, namespaces, builders, logger }, leading),
      ...this.namespaces.map(namespace =>
        this.reconcile(namespace, slots, leading),
      ),
    ]);
  }

  private async reconcile(
    namespace: BuildNamespace,
    slots: ClusterSlots,
    signal: AbortSignal,
  ): Promise<void> {
    while (
      !namespace.coreCaches.every(cache => cache.synced) ||
      !namespace.supports.isRead ||
      !slots.isCounted
    ) {
      if (signal.aborted) return;
      await sleep(SYNC_POLL_MS, signal);
    }
    const { stores, registries, onRunChange } = this.options;
    const onChange = (run: ObservedRun): void =>
      onRunChange(run, namespace.rules);
    const { events } = this;
    await Promise.all([
      pruneRegularly(namespace, stores, signal),
      new RunReconciler({
        slots,
        namespace,
        stores,
        events,
        onChange,
        signal,
      }).run(),
      new BuildReconciler({
        namespace,
        registries,
        events,
        history: stores.runs,
      }).run(signal),
    ]);
  }
}
