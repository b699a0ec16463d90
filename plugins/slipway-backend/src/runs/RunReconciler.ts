import {
  isFinished,
  type BuildRunStatus,
} from '@slipway/backstage-plugin-slipway-common';
import {
  WorkQueue,
  type Change,
  type EventRecorder,
  type KubeObject,
} from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { isSameJson } from '../isSameJson';
import {
  buildRunType,
  MAX_RETRY_MS,
  refTo,
  type BuildObject,
  type BuildRunObject,
} from '../cluster/resources';

import { timePass } from '../metrics';

import { Admission } from './Admission';
import { advanceRun, type AdvanceContext } from './advanceRun';
import {
  areChildrenSpent,
  hasRemovableChildren,
  removeChildren,
  removeCopies,
  stopChildren,
} from './cleanUp';
import { ClusterSlots } from './ClusterSlots';
import { observedRun } from './observedRun';
import { buildUidOf, byAge, stateOf } from './runFacts';
import { countProgress, observeActiveRuns } from './runMetrics';
import { RunNumbers } from './RunNumbers';
import { RunRecorder, type RunRecorderOptions } from './RunRecorder';
import { finish, withSucceededCondition } from './runStatus';
import { buildOf } from './startRun';
import { supersededBy } from './supersede';

export interface RunReconcilerOptions extends RunRecorderOptions {
  slots: ClusterSlots;
  events: EventRecorder;
}

type Outcome = { requeueAfterMs?: number } | void;

const JUST_WRITTEN_MS = 1000;
const LOG_RECHECK_MS = 5000;
const FIND_DELETED = 'find deleted runs';

/** Carries out a namespace's runs, of any kind, for one term of leadership. */
export class RunReconciler {
  private readonly namespace: BuildNamespace;
  private readonly context: AdvanceContext;
  private readonly queue: WorkQueue;
  private readonly recorder: RunRecorder;
  /** Finished runs whose pods or volume wait for a later run. */
  private readonly keeping = new Set<string>();
  private readonly written = new Map<string, { version: string; at: number }>();

  constructor(private readonly options: RunReconcilerOptions) {
    const { namespace, stores } = options;
    const { logger, settings } = namespace;
    this.namespace = namespace;
    this.context = {
      namespace,
      admission: new Admission(namespace, options.slots, id =>
        this.queue.add(id),
      ),
      isCurrent: run => this.isCurrent(run),
      started: new Map(),
      numbers: new RunNumbers(namespace),
      history: stores.runs,
    };
    this.queue = new WorkQueue({
      name: `runs in ${namespace.name}`,
      logger,
      workers: settings.workers,
      maxRetryMs: MAX_RETRY_MS,
      process: key =>
        key === FIND_DELETED
          ? this.findDeleted()
          : timePass(namespace.metrics, 'runs', () => this.process(key)),
    });
    this.recorder = new RunRecorder(options, id => this.queue.add(id));
  }

  /** The namespace's core caches must have synced. */
  async run(): Promise<void> {
    const { runs, pods, jobs, builds, data, nodes, delegates, supports } =
      this.namespace;
    const onChild = ({ before, after }: Change<KubeObject>): void => {
      const id = this.namespace.runIdOf((after ?? before)!);
      if (id) this.queue.add(id);
    };
    const subscriptions = [
      observeActiveRuns(this.namespace),
      runs.onChange(({ before, after }) => {
        this.queue.add((after ?? before)!.metadata.uid);
        if (after && !before)
          supersededBy(this.namespace, after).forEach(id => this.queue.add(id));
      }),
      pods.onChange(onChild),
      jobs.onChange(onChild),
      ...delegates.flatMap(one => one.onChange(id => this.queue.add(id))),
      ...supports.onChange(() =>
        this.wakeWaiting(
          'WaitingFor(Inventory|BuildTemplate|Registry|Builder)',
        ),
      ),
      nodes.onStateChange(() => this.wakeWaiting('WaitingForNodes')),
      data.Secret.onChange(() => this.wakeWaiting('WaitingForSecret')),
      data.ConfigMap.onChange(() => this.wakeWaiting('WaitingForConfigMap')),
      ...[...builds.values()].map(cache =>
        cache.onChange(change => this.onBuild(change)),
      ),
    ];
    this.queue.add(FIND_DELETED);
    for (const run of runs.list().sort(byAge)) {
      this.queue.add(run.metadata.uid, {
        lowPriority: isFinished(stateOf(run)),
      });
    }
    await this.queue.run(this.options.signal);
    for (const unsubscribe of subscriptions) unsubscribe();
    await this.recorder.stopped();
  }

  private wakeWaiting(reasons: string): void {
    const pattern = new RegExp(`^${reasons}$`);
    for (const run of this.namespace.runs.byIndex('state', 'Queued')) {
      if (pattern.test(run.status?.waiting?.reason ?? ''))
        this.queue.add(run.metadata.uid);
    }
  }

  private onBuild({ before, after }: Change<BuildObject>): void {
    const build = (after ?? before)!;
    const isEdit = before?.metadata.generation !== after?.metadata.generation;
    if (!after) this.context.numbers.forget(build.metadata.uid);
    for (const run of this.namespace.runsNaming(refTo(build))) {
      const id = run.metadata.uid;
      if (
        !after ||
        this.keeping.has(id) ||
        (isEdit && stateOf(run) === 'Queued')
      ) {
        this.queue.add(id);
      }
    }
  }

  private async findDeleted(): Promise<void> {
    const { cluster, name: namespace } = this.namespace;
    const open = await this.options.stores.runs.listOpenIds({
      cluster,
      namespace,
    });
    for (const id of open) this.queue.add(id);
  }

  private async process(id: string): Promise<Outcome> {
    const run = this.namespace.runById(id);
    const outcome = await this.reconcile(id, run).catch(error => {
      // Waking others here could wake this run again, past its backoff.
      this.context.admission.settle(id);
      throw error;
    });
    for (const next of this.context.admission.settle(id)) this.queue.add(next);
    return outcome;
  }

  private async reconcile(id: string, run?: BuildRunObject): Promise<Outcome> {
    if (!run) return this.closeDeleted(id);
    if (isFinished(stateOf(run))) return this.wrapUp(run);
    if (await this.deleteIfOrphaned(run)) return undefined;

    return this.advance(run);
  }

  private async advance(run: BuildRunObject): Promise<Outcome> {
    const advance = await advanceRun(this.context, run);
    const written = await this.writeStatus(run, advance.status);
    // A run that has just started gets its pod without queueing again.
    if (written?.status?.state === 'Running' && stateOf(run) === 'Queued')
      return this.advance(written);
    // The write comes back as a change, and the next pass goes on from there.
    if (written) return undefined;
    await this.recorder.follow(observedRun(this.namespace, run, advance.live));
    return { requeueAfterMs: advance.recheckInMs };
  }

  private async writeStatus(
    run: BuildRunObject,
    next: BuildRunStatus,
  ): Promise<BuildRunObject | undefined> {
    const status = withSucceededCondition(next);
    if (isSameJson(status, run.status)) return undefined;
    const { client, runs } = this.namespace;
    const written = await client.updateStatus(buildRunType, { ...run, status });
    runs.remember(written);
    this.written.set(run.metadata.uid, {
      version: written.metadata.resourceVersion,
      at: performance.now(),
    });
    countProgress(this.namespace, run, status);
    this.queue.add(run.metadata.uid);
    if (status.failure) {
      this.options.events.warn(
        run,
        status.failure.reason,
        status.failure.message,
      );
    }
    return written;
  }

  /** A leader that was paused, or whose watch is behind, must not start a phase that is long over. */
  private async isCurrent({ metadata }: BuildRunObject): Promise<boolean> {
    const own = this.written.get(metadata.uid);
    if (
      own?.version === metadata.resourceVersion &&
      performance.now() - own.at < JUST_WRITTEN_MS
    )
      return true;
    const live = await this.namespace.client.get<BuildRunObject>(
      buildRunType,
      metadata,
    );
    if (live) this.namespace.runs.remember(live);
    return live?.metadata.resourceVersion === metadata.resourceVersion;
  }

  private forget(id: string): void {
    this.context.numbers.forget(id);
    this.context.started.delete(id);
    this.written.delete(id);
  }

  private async wrapUp(run: BuildRunObject): Promise<Outcome> {
    const { namespace } = this;
    const id = run.metadata.uid;
    this.forget(id);
    await stopChildren(namespace, id);
    if (!(await this.recorder.isClosed(id))) {
      if (!(await this.recorder.finish(observedRun(namespace, run))))
        return { requeueAfterMs: LOG_RECHECK_MS };
      await removeCopies(namespace, run);
      await this.recorder.close(id);
    }
    if ((await this.deleteIfOrphaned(run)) || !hasRemovableChildren(run))
      return undefined;

    const build = namespace.cachedBuild(run.spec.buildRef);
    this.keeping.add(id);
    if (build && areChildrenSpent(namespace, run, build)) {
      await removeChildren(namespace, run);
      this.keeping.delete(id);
    }
    return undefined;
  }

  /** A hand-made run has no owner, so Kubernetes would leave it behind. */
  private async deleteIfOrphaned(run: BuildRunObject): Promise<boolean> {
    const { namespace } = this;
    if (!buildUidOf(run) || !namespace.kinds.has(run.spec.buildRef.kind))
      return false;
    if (await buildOf(namespace, run)) return false;
    await namespace.client.delete(buildRunType, run.metadata, {
      uid: run.metadata.uid,
    });
    return true;
  }

  /** History must not show a deleted BuildRun as running for ever. */
  private async closeDeleted(id: string): Promise<Outcome> {
    const { client, runs } = this.namespace;

    this.forget(id);
    this.keeping.delete(id);
    const stored = await this.options.stores.runs.get(id);
    if (stored?.namespace !== this.namespace.name) return undefined;
    if (await this.recorder.isClosed(id)) return undefined;

    const live = await client.get<BuildRunObject>(
      buildRunType,
      this.namespace.key(stored.name),
    );
    if (live?.metadata.uid === id) {
      runs.remember(live);
      return { requeueAfterMs: LOG_RECHECK_MS };
    }
    const { trigger: _, cancelling: __, ...last } = stored;
    const closed = isFinished(last.state) ? last : finish(last, 'Cancelled');
    if (!(await this.recorder.finish(closed)))
      return { requeueAfterMs: LOG_RECHECK_MS };
    return this.recorder.close(id);
  }
}
