import {
  durationToMs,
  durationSchema,
  type BuildRunStatus,
  type PhaseStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { isBuildError } from '@slipway/backstage-plugin-slipway-node';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { now } from '../cluster/conditions';
import type { BuildRunObject } from '../cluster/resources';
import { executorOf } from '../executors';
import { POD_LOST, timedOut } from '../executors/diagnosis';
import { PhaseSkipped, type ChildRef } from '../executors/Executor';
import { explainRefusal } from '../executors/explainRefusal';
import { timeoutOf } from '../planning/checkPlan';
import { isWaitError } from '../planning/WaitError';
import { isScheduled } from '../schedules/scheduledJobs';
import { statusOfScheduled } from '../schedules/statusOfScheduled';
import type { RunStore } from '../store/RunStore';
import { isQueueing, type Admission } from './Admission';
import type { RunNumbers } from './RunNumbers';
import {
  currentPhase,
  finish,
  withOutputs,
  withPhase,
  withSteps,
} from './runStatus';
import { startPhase } from './startPhase';
import { buildOf, startRun } from './startRun';
import { successorOf } from './supersede';
import { hintFor } from './waitHints';

export interface AdvanceContext {
  namespace: BuildNamespace;
  admission: Admission;
  numbers: RunNumbers;
  history: RunStore;
  isCurrent: (run: BuildRunObject) => Promise<boolean>;
  /** Each run's latest phase as it started, until a write records its child. */
  started: Map<string, PhaseStatus>;
}

export interface Advance {
  /** For the cluster. It changes only with a phase, or with what the run waits for. */
  status: BuildRunStatus;
  /** For history: the same, with each step's state as it is now. */
  live?: BuildRunStatus;
  recheckInMs?: number;
}

const SOONEST_RECHECK_MS = 1000;
const WAIT_RECHECK_MS = 15_000;

/** A young wait is often short: a quota counts the pod before this one for a moment longer. */
function recheckMsOf({ phases, startedAt }: BuildRunStatus): number {
  const since =
    phases?.filter(phase => phase.finishedAt).at(-1)?.finishedAt ?? startedAt;
  const waited = since ? Date.now() - Date.parse(since) : Infinity;
  return Math.min(Math.max(waited, SOONEST_RECHECK_MS), WAIT_RECHECK_MS);
}

function waitOrFail(status: BuildRunStatus, thrown: unknown): Advance {
  const error = explainRefusal(thrown);
  if (isBuildError(error))
    return { status: finish(status, 'Failed', error.failure) };
  if (!isWaitError(error)) throw error;
  const { waiting } = error;
  return {
    status: { ...status, waiting },
    recheckInMs: isQueueing(waiting.reason) ? undefined : recheckMsOf(status),
  };
}

/** Fails an unfinished run whose time is up, or says when to look again. */
function withinTimeout(
  namespace: BuildNamespace,
  advance: Advance,
  spec: Record<string, unknown> | undefined,
  since: string,
): Advance {
  const { status, live = status, recheckInMs = Infinity } = advance;
  if (status.finishedAt) return advance;
  const valid = durationSchema.safeParse(spec?.timeout).data;
  const timeout = timeoutOf({ timeout: valid }, namespace);
  // Times are stored in whole seconds, so the true start may be up to one later.
  const left = Date.parse(since) + 1000 + durationToMs(timeout) - Date.now();
  if (left > 0) return { ...advance, recheckInMs: Math.min(left, recheckInMs) };
  const failure = timedOut(timeout);
  const overdue = status.waiting && {
    ...failure,
    message: `${failure.message} ${status.waiting.message}`,
    hint:
      hintFor(status.waiting) ??
      'See to what it waited for, and run the build again.',
  };
  return { status: finish(live, 'Failed', overdue ?? failure) };
}

async function advanceQueued(
  context: AdvanceContext,
  run: BuildRunObject,
): Promise<Advance> {
  const { namespace, numbers } = context;
  const build = await buildOf(namespace, run);
  const number = build ? numbers.numberOf(run, build) : run.status?.number;
  const status: BuildRunStatus = { ...run.status, state: 'Queued', number };
  // A scheduled run is under way already, so a cancel must find its Job.
  if (isScheduled(run) && build)
    return { status: await statusOfScheduled(namespace, run, build, status) };
  if (run.spec.cancel) return { status: finish(status, 'Cancelled') };
  const supersededBy = successorOf(namespace, run)?.metadata.name;
  if (supersededBy)
    return { status: finish({ ...status, supersededBy }, 'Cancelled') };
  if (!build) {
    const { kind, name } = run.spec.buildRef;
    return {
      status: finish(status, 'Failed', {
        reason: 'BuildNotFound',
        message: `There is no ${kind} ${name} in ${namespace.name}.`,
        hint: 'Create the build first, or correct spec.buildRef.',
      }),
    };
  }
  try {
    return { status: await startRun(context, run, build, number!) };
  } catch (error) {
    const advance = waitOrFail(status, error);
    return isQueueing(advance.status.waiting?.reason)
      ? advance
      : withinTimeout(
          namespace,
          advance,
          build.spec,
          run.metadata.creationTimestamp,
        );
  }
}

async function followPhase(
  { namespace, history }: AdvanceContext,
  id: string,
  status: BuildRunStatus,
  phase: PhaseStatus,
  child: ChildRef,
): Promise<Advance> {
  const observed = await executorOf(child).observe(namespace, child, id);
  if (!observed) {
    // Only history knows how far the steps had come.
    const seen = (await history.get(id))?.phases.find(
      ({ name }) => name === phase.name,
    );
    const last = withPhase(status, withSteps(phase, seen?.steps ?? []));
    return { status: finish(last, 'Failed', POD_LOST) };
  }
  const { state, steps, waiting, failure, outputs, recheckInMs } = observed;
  const current = withSteps(phase, steps);
  const live = { ...withOutputs(withPhase(status, current), outputs), waiting };
  if (state === 'Running')
    return { status: { ...status, waiting }, live, recheckInMs };
  // The pod's own times hold even if the portal was down when it ended.
  const last = steps.at(-1);
  if (state === 'Failed')
    return {
      status: finish(
        live,
        'Failed',
        failure,
        last?.state === 'Failed' ? last.finishedAt : undefined,
      ),
    };

  const finishedAt = last?.finishedAt ?? now();
  const next = withPhase(live, { ...current, state, finishedAt });
  return {
    status: currentPhase(next)
      ? next
      : finish(next, 'Succeeded', undefined, finishedAt),
  };
}

async function advancePhase(
  context: AdvanceContext,
  run: BuildRunObject,
  status: BuildRunStatus,
): Promise<Advance> {
  const phase = currentPhase(status);
  if (!phase) return { status: finish(status, 'Succeeded') };
  const id = run.metadata.uid;
  if (phase.child) return followPhase(context, id, status, phase, phase.child);
  const started = context.started.get(id);
  if (started?.name === phase.name)
    return advancePhase(context, run, withPhase(status, started));
  if (run.spec.cancel || !(await context.isCurrent(run))) return { status };
  try {
    context.started.set(id, await startPhase(context.namespace, run, phase));
    // The next pass records the child, together with whatever it has done by then.
    return { status, recheckInMs: 0 };
  } catch (error) {
    if (!(error instanceof PhaseSkipped)) return waitOrFail(status, error);
    const steps = phase.steps.map(step => ({
      ...step,
      state: 'Skipped' as const,
      message: error.message,
    }));
    return {
      status: {
        ...withPhase(status, { ...phase, state: 'Skipped', steps }),
        waiting: undefined,
      },
    };
  }
}

/** Takes an unfinished run one step further. Work that has ended counts before a cancel or the deadline. */
export async function advanceRun(
  context: AdvanceContext,
  run: BuildRunObject,
): Promise<Advance> {
  const { namespace } = context;
  const { status } = run;
  if (!status?.build) return advanceQueued(context, run);
  const advance = await advancePhase(context, run, status);
  if (run.spec.cancel && !advance.status.finishedAt) {
    return { status: finish(advance.live ?? advance.status, 'Cancelled') };
  }
  return withinTimeout(
    namespace,
    advance,
    status.build.spec,
    status.startedAt!,
  );
}
