import {
  isFinished,
  type RunTarget,
} from '@slipway/backstage-plugin-slipway-common';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { BuildRunObject } from '../cluster/resources';
import { WaitError } from '../planning/WaitError';
import { isSameTarget } from '../targets';
import { ClusterSlots, type Contender } from './ClusterSlots';
import { byAge, stateOf, targetOf } from './runFacts';

const NO_SLOT = 'WaitingForSlot';
const EARLIER_RUN = 'WaitingForEarlierRun';

/** Queueing is not held against a run's timeout, and ends with an event. */
export function isQueueing(reason: string | undefined): boolean {
  return reason === NO_SLOT || reason === EARLIER_RUN;
}

/** Lets a namespace's runs start in the order they became ready, up to its limit. */
export class Admission implements Contender {
  private readonly line: Set<string>;
  /** Admitted, but not yet stored as running. */
  private readonly starting = new Set<string>();

  constructor(
    private readonly namespace: BuildNamespace,
    private readonly slots: ClusterSlots,
    private readonly wakeRun: (id: string) => void,
  ) {
    slots.join(namespace, this);
    this.line = new Set(
      this.waitingFor(NO_SLOT)
        .sort(byAge)
        .map(run => run.metadata.uid),
    );
  }

  get busy(): number {
    const { namespace } = this;
    const uncounted = [...this.starting].filter(
      id => namespace.runById(id)?.status?.state !== 'Running',
    );
    return namespace.runs.countByIndex('state', 'Running') + uncounted.length;
  }

  get wanted(): number {
    return Math.min(
      this.line.size,
      Math.max(0, this.namespace.rules.maxConcurrentRuns - this.busy),
    );
  }

  get waitingSince(): string {
    const [first] = this.line;
    return this.namespace.runById(first)?.metadata.creationTimestamp ?? '';
  }

  wake(): void {
    this.nextInLine().forEach(id => this.wakeRun(id));
  }

  /** Throws a `WaitError` unless the run may start now. */
  admit(run: BuildRunObject, serialTarget?: RunTarget): void {
    const id = run.metadata.uid;
    if (serialTarget) this.requireNoEarlierRun(run, serialTarget);
    this.line.add(id);
    if (!this.nextInLine().includes(id)) {
      const { name, maxConcurrentRuns } = this.namespace.rules;
      throw new WaitError(
        NO_SLOT,
        `Waiting for a free slot: ${name} runs ${maxConcurrentRuns} at a time${this.slots.limit ? `, and the whole cluster ${this.slots.limit}` : ''}.`,
      );
    }
    this.line.delete(id);
    this.starting.add(id);
  }

  /** Call it after each pass over a run. Returns the runs that may be able to start now. */
  settle(id: string): string[] {
    const run = this.namespace.runById(id);
    this.starting.delete(id);
    if (run?.status?.waiting?.reason !== NO_SLOT) this.line.delete(id);
    this.slots.wakeOthers(this);
    const hasEnded = !run || isFinished(stateOf(run));
    const unblocked = hasEnded ? this.waitingFor(EARLIER_RUN) : [];
    return [
      ...this.nextInLine(),
      ...unblocked.map(({ metadata }) => metadata.uid),
    ];
  }

  private nextInLine(): string[] {
    return [...this.line].slice(0, this.slots.grantedTo(this));
  }

  private requireNoEarlierRun(run: BuildRunObject, target: RunTarget): void {
    const earlier = this.namespace
      .runsNaming(run.spec.buildRef)
      .filter(other => other.metadata.uid !== run.metadata.uid)
      .find(
        other =>
          !isFinished(stateOf(other)) &&
          isSameTarget(targetOf(other), target) &&
          (stateOf(other) === 'Running' ||
            this.starting.has(other.metadata.uid) ||
            byAge(other, run) < 0),
      );
    if (earlier) {
      throw new WaitError(
        EARLIER_RUN,
        `Waiting for ${earlier.metadata.name} to end: these runs do not overlap.`,
      );
    }
  }

  private waitingFor(reason: string): BuildRunObject[] {
    return this.namespace.runs
      .byIndex('state', 'Queued')
      .filter(({ status }) => status?.waiting?.reason === reason);
  }
}

/** Counted from 1. Any replica can tell it, from the runs' ages. */
export function queuePosition(
  namespace: BuildNamespace,
  runId: string,
): number | undefined {
  const own = namespace.runById(runId);
  if (own?.status?.waiting?.reason !== NO_SLOT) return undefined;
  return namespace.runs
    .byIndex('state', 'Queued')
    .filter(
      run => run.status?.waiting?.reason === NO_SLOT && byAge(run, own) <= 0,
    ).length;
}
