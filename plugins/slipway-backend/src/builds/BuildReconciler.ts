import {
  describeFailure,
  type BuildStatus,
} from '@slipway/backstage-plugin-slipway-common';
import {
  IMAGE_MISSING,
  isBuildError,
  type BuildKind,
} from '@slipway/backstage-plugin-slipway-node';
import {
  WorkQueue,
  type AddOptions,
  type Change,
  type EventRecorder,
  type KubeObject,
} from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { DataKind } from '../cluster/dataSummary';
import { isSameJson } from '../isSameJson';
import { concernsBuilds } from '../cluster/nodeFacts';
import {
  buildKeyOf,
  buildRunType,
  MAX_RETRY_MS,
  refTo,
  slipwayType,
  type BuildObject,
} from '../cluster/resources';
import { timePass } from '../metrics';
import { NO_TARGETS, ParsedBuild } from '../planning/ParsedBuild';
import type { FindData } from '../planning/references';
import { isWaitError } from '../planning/WaitError';
import type { Registries } from '../registry/Registries';
import { runsOf } from '../runs/runFacts';
import {
  reconcileSchedule,
  type ScheduleOutcome,
} from '../schedules/reconcileSchedule';
import type { RunStore } from '../store/RunStore';
import { buildStatusOf, summarise, type Summary } from './buildStatus';
import { pollIntervalOf, Polls } from './Polls';
import { reconcileTarget } from './reconcileTarget';
import type { LiveTargetStatus } from './targetStatus';

export interface BuildReconcilerOptions {
  namespace: BuildNamespace;
  registries: Registries;
  history: RunStore;
  events: EventRecorder;
}

// A burst of runs costs their build one status write in this time.
const COALESCE_MS = 250;
// A pass reads all of a build's runs, so one with many gets fewer.
const MANY_RUNS = 100;
const COALESCE_MANY_MS = 1000;
const RECHECK_MS = 15_000;
// No watch reports a registry, a quota, or a Secret that is created without its label.
const UNWATCHED = new RegExp(
  `^(WaitingFor(Secret|PersistentVolumeClaim|Registry|Quota|Rights)|${IMAGE_MISSING})$`,
);

function summaryOfError(error: unknown): Summary {
  if (isWaitError(error)) return { state: 'Pending', ...error.waiting };
  if (!isBuildError(error)) throw error;
  const { failure } = error;
  return {
    state: 'Failed',
    reason: failure.reason,
    message: describeFailure(failure),
  };
}

/** Decides when a namespace's builds need a run, and sums their runs up. */
export class BuildReconciler {
  private readonly queue: WorkQueue;
  private readonly polls = new Polls();
  /** The ConfigMaps and Secrets that each build last asked for. */
  private readonly dataByBuild = new Map<string, Set<string>>();

  constructor(private readonly options: BuildReconcilerOptions) {
    const { name, logger, settings } = options.namespace;
    this.queue = new WorkQueue({
      name: `builds in ${name}`,
      logger,
      workers: settings.workers,
      maxRetryMs: MAX_RETRY_MS,
      process: key =>
        timePass(options.namespace.metrics, 'builds', () => this.process(key)),
    });
  }

  /** The namespace's core caches must have synced. */
  async run(signal: AbortSignal): Promise<void> {
    const { builds, runs, data, nodes, jobs, cronJobs, supports } =
      this.options.namespace;
    const subscriptions = [
      ...[...builds.values()].map(cache =>
        cache.onChange(({ before, after, initial }) => {
          const isStatusOnly =
            before?.metadata.generation === after?.metadata.generation;
          const key = buildKeyOf(refTo((after ?? before)!));
          this.queue.add(key, {
            lowPriority: initial,
            delayMs: isStatusOnly ? this.coalesceMs(key) : 0,
          });
        }),
      ),
      runs.onChange(({ before, after }) => {
        const key = buildKeyOf((after ?? before)!.spec.buildRef);
        this.queue.add(key, { delayMs: this.coalesceMs(key) });
      }),
      data.Secret.onChange(change => this.onData('Secret', change)),
      data.ConfigMap.onChange(change => this.onData('ConfigMap', change)),
      jobs.onChange(change => this.onScheduled(change)),
      cronJobs.onChange(change => this.onScheduled(change)),
      ...supports.onChange(() =>
        this.addBuilds(kind => kind.supports, { delayMs: COALESCE_MS }),
      ),
      nodes.onChange(change => {
        if (concernsBuilds(change))
          this.addBuilds(kind => kind.needsNodes, { delayMs: COALESCE_MS });
      }),
      nodes.onStateChange(() => this.addBuilds(kind => kind.needsNodes)),
    ];
    this.addBuilds(() => true, { lowPriority: true });
    await this.queue.run(signal);
    for (const unsubscribe of subscriptions) unsubscribe();
  }

  private coalesceMs(key: string): number {
    const count = this.options.namespace.runs.countByIndex('build', key);
    return count > MANY_RUNS ? COALESCE_MANY_MS : COALESCE_MS;
  }

  private addBuilds(
    isWanted: (kind: BuildKind) => unknown,
    options?: AddOptions,
  ): void {
    const { kinds, builds } = this.options.namespace;
    for (const { kind } of [...kinds.values()].filter(isWanted)) {
      for (const build of builds.get(kind)!.list()) {
        this.queue.add(buildKeyOf(refTo(build)), options);
      }
    }
  }

  /** Takes a CronJob, or any Job. */
  private onScheduled({ before, after }: Change<KubeObject>): void {
    const { cronJobs } = this.options.namespace;
    const object = (after ?? before)!;
    const [parent] = object.metadata.ownerReferences ?? [];
    const cronJob =
      parent?.kind === 'CronJob'
        ? cronJobs.get({ ...object.metadata, name: parent.name })
        : object;
    const [build] = cronJob?.metadata.ownerReferences ?? [];
    if (build && build.kind !== buildRunType.kind)
      this.queue.add(buildKeyOf(build));
  }

  private onData(kind: DataKind, { before, after }: Change<KubeObject>): void {
    const changed = `${kind}/${(after ?? before)!.metadata.name}`;
    for (const [key, used] of this.dataByBuild) {
      // One apply often changes a build and its inputs together, and should start one run.
      if (used.has(changed)) this.queue.add(key, { delayMs: COALESCE_MS });
    }
  }

  private async process(
    key: string,
  ): Promise<{ requeueAfterMs?: number } | void> {
    const { namespace, events } = this.options;
    const [kindName, name] = key.split('/');
    const object = namespace.cachedBuild({ kind: kindName, name });
    if (!object || object.metadata.deletionTimestamp) {
      this.dataByBuild.delete(key);
      this.polls.forget(key);
      return undefined;
    }
    const kind = namespace.kinds.get(kindName)!;
    const findData = this.dataFinderFor(key);
    const { schedule, problem, recheckInMs }: ScheduleOutcome = kind.schedule
      ? await reconcileSchedule({ ...this.options, object }, findData)
      : {};
    if (recheckInMs) this.queue.add(key, { delayMs: recheckInMs });
    const status = {
      ...(await this.reconcile(kind, object, findData, problem)),
      schedule,
    };

    if (!isSameJson(status, object.status)) {
      const written = await namespace.client.updateStatus(slipwayType(kind), {
        ...object,
        status,
      });
      namespace.builds.get(kindName)!.remember(written);
      const [ready, before] = [status, object.status].map(one =>
        one?.conditions?.find(({ type }) => type === 'Ready'),
      );
      // A run's failure has its own Event.
      const isRunFailure = status.targets?.some(
        one => one.state === 'Failed' && one.inputHash,
      );
      if (
        ready?.status === 'False' &&
        ready.message !== before?.message &&
        !isRunFailure
      ) {
        events.warn(object, ready.reason, ready.message);
      }
    }
    const isUnwatched = status.targets?.some(({ reason }) =>
      UNWATCHED.test(reason),
    );
    if (isUnwatched) this.queue.add(key, { delayMs: RECHECK_MS });
    const isPolled = kind.existingImage ?? object.spec?.pollInterval;
    return { requeueAfterMs: isPolled ? pollIntervalOf(object) : undefined };
  }

  private dataFinderFor(key: string): FindData {
    const used = new Set<string>();
    this.dataByBuild.set(key, used);
    return (kind, name) => {
      used.add(`${kind}/${name}`);
      return this.options.namespace.findData(kind, name);
    };
  }

  private async reconcile(
    kind: BuildKind,
    object: BuildObject,
    findData: FindData,
    scheduleProblem?: Error,
  ): Promise<BuildStatus> {
    const { namespace } = this.options;
    const runs = runsOf(namespace, object);
    try {
      const build = ParsedBuild.parse(namespace, refTo(object), object.spec);
      const context = {
        ...this.options,
        polls: this.polls,
        object,
        build,
        runs,
        findData,
      };
      const targets: LiveTargetStatus[] = [];
      for (const target of build.targets()) {
        targets.push(await reconcileTarget(context, target));
      }
      const ofTargets: Summary =
        targets.length > 0
          ? summarise(targets)
          : {
              state: 'Pending',
              reason: NO_TARGETS.reason,
              message: describeFailure(NO_TARGETS),
            };
      return buildStatusOf({
        kind,
        object,
        context: build.targetsContext(),
        summary: scheduleProblem ? summaryOfError(scheduleProblem) : ofTargets,
        targets,
        runs: runsOf(namespace, object),
      });
    } catch (error) {
      // The targets' records stay, or a typing mistake would repeat every run.
      const targets = object.status?.targets ?? [];
      return buildStatusOf({
        kind,
        object,
        summary: summaryOfError(error),
        targets,
        runs,
      });
    }
  }
}
