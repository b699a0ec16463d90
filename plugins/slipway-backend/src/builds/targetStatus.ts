import {
  describeFailure,
  isFinished,
  outputsSchema,
  type Failure,
  type RunSummary,
  type TargetStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { z } from 'zod';
import type { BuildRunObject } from '../cluster/resources';
import { stateOf, targetOf } from '../runs/runFacts';
import { currentPhase, explain } from '../runs/runStatus';

/** On an automatic run: what it was started for. They count until its own status says. */
export const INPUT_HASH_ANNOTATION = 'slipway.dev/input-hash';
export const ATTEMPT_ANNOTATION = 'slipway.dev/attempt';

/** The sources as the backend saw them, as JSON. */
export const SOURCES_ANNOTATION = 'slipway.dev/sources';
export const WAS_MISSING_ANNOTATION = 'slipway.dev/was-missing';

export type Sources = Pick<TargetStatus, 'sources' | 'commits' | 'seenCommit'>;
export type LiveTargetStatus = TargetStatus & { runningPhase?: string };

const TARGET_STATES = {
  Queued: 'Pending',
  Running: 'Running',
  Succeeded: 'Succeeded',
  Failed: 'Failed',
  Cancelled: 'Failed',
} as const;

export function summaryOf(run: BuildRunObject): RunSummary {
  return {
    id: run.metadata.uid,
    name: run.metadata.name,
    number: run.status?.number,
    state: stateOf(run),
    createdAt: run.metadata.creationTimestamp,
    finishedAt: run.status?.finishedAt,
  };
}

/** Whether `run` is the summarised run, or a later one. */
export function isSameOrLater(
  run: BuildRunObject,
  summary?: RunSummary,
): boolean {
  if (!summary || summary.id === run.metadata.uid) return true;
  const number = run.status?.number;
  return number && summary.number
    ? number > summary.number
    : run.metadata.creationTimestamp >= summary.createdAt;
}

function polledSources(run: BuildRunObject): Sources {
  try {
    const polled = JSON.parse(
      run.metadata.annotations?.[SOURCES_ANNOTATION] ?? '{}',
    );
    return outputsSchema
      .pick({ sources: true })
      .extend({ seenCommit: z.string().optional() })
      .parse(polled);
  } catch {
    return {};
  }
}

/**
 * What the backend saw beats what the run reports: if the two always differed,
 * or the run failed, the same change would otherwise start run after run.
 */
function sourcesOf(run: BuildRunObject, earlier?: Sources): Sources {
  // A run of a chosen revision says nothing of where the branch is.
  if (targetOf(run).revision)
    return {
      sources: earlier?.sources,
      commits: earlier?.commits,
      seenCommit: earlier?.seenCommit,
    };
  const polled = polledSources(run);
  const { sources, commits, images = [] } = run.status?.outputs ?? {};
  const fallback: Sources =
    stateOf(run) === 'Succeeded' ? {} : { ...earlier, ...polled };
  return {
    sources: (sources ?? fallback.sources)
      ?.filter(
        ({ reference }) => !images.some(own => own.reference === reference),
      )
      .map(
        one =>
          polled.sources?.find(
            ({ reference }) => reference === one.reference,
          ) ?? one,
      ),
    commits: (commits ?? fallback.commits)?.map(
      ({ ancestors: _, ...commit }) => commit,
    ),
    seenCommit:
      polled.seenCommit ?? (commits ? undefined : earlier?.seenCommit),
  };
}

export function statusFromRun(
  run: BuildRunObject,
  earlier?: TargetStatus,
): LiveTargetStatus {
  const status = run.status ?? { state: 'Queued' };
  const annotations = run.metadata.annotations ?? {};
  const image = status.outputs?.images.at(-1);
  return {
    target: earlier?.target ?? targetOf(run),
    state: TARGET_STATES[status.state],
    ...explain(status),
    inputHash:
      status.inputHash ??
      annotations[INPUT_HASH_ANNOTATION] ??
      earlier?.inputHash,
    attempt: Math.max(
      earlier?.attempt ?? 0,
      Number(/^\d{1,9}$/.exec(annotations[ATTEMPT_ANNOTATION])),
    ),
    lastRun: summaryOf(run),
    image: image?.reference,
    digest: image?.digest,
    ...sourcesOf(run, earlier),
    wasMissing: WAS_MISSING_ANNOTATION in annotations || undefined,
    runningPhase: currentPhase(status)?.name,
  };
}

/** What is known of a target, from its newest run or, once that is pruned, from the record. */
export function knownStatus(
  recorded: TargetStatus,
  newest?: BuildRunObject,
): LiveTargetStatus {
  const { lastRun } = recorded;
  const isRecordCurrent =
    recorded.inputHash &&
    lastRun?.id === newest?.metadata.uid &&
    isFinished(lastRun?.state);
  if (
    newest &&
    !isRecordCurrent &&
    (!recorded.inputHash || isSameOrLater(newest, lastRun))
  ) {
    return statusFromRun(newest, recorded);
  }
  if (!lastRun || isFinished(lastRun.state)) return recorded;
  return {
    ...recorded,
    state: 'Failed',
    reason: 'RunDeleted',
    message: `The run ${lastRun.name} was deleted before it finished.`,
    lastRun: { ...lastRun, state: 'Cancelled' },
  };
}

/** A target that cannot be built now. It keeps no input hash, so it is judged afresh later. */
export function blockedStatus(
  { target, attempt, lastRun }: TargetStatus,
  state: 'Pending' | 'Failed',
  problem: Pick<Failure, 'reason' | 'message'> & { hint?: string },
): TargetStatus {
  const message = describeFailure(problem);
  return { target, attempt, lastRun, state, reason: problem.reason, message };
}
