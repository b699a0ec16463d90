import {
  describeIssues,
  isFinished,
  resolveParameters,
  type TargetStatus,
  type Trigger,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  isBuildError,
  type ImageLookup,
  type Target,
} from '@slipway/backstage-plugin-slipway-node';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { BuildObject, BuildRunObject } from '../cluster/resources';
import { explainRefusal } from '../executors/explainRefusal';
import { fingerprintOf, type ParsedBuild } from '../planning/ParsedBuild';
import {
  referencesOf,
  resolveReferences,
  type FindData,
} from '../planning/references';
import { isWaitError, WaitError } from '../planning/WaitError';
import type { Registries } from '../registry/Registries';
import { launchRun } from '../runs/launchRun';
import { isSameTarget, stateOf, targetOf } from '../runs/runFacts';
import type { RunStore } from '../store/RunStore';
import { findExistingImage } from './findExistingImage';
import {
  ATTEMPT_ANNOTATION,
  blockedStatus,
  INPUT_HASH_ANNOTATION,
  knownStatus,
  statusFromRun,
  type LiveTargetStatus,
} from './targetStatus';

export interface TargetContext {
  namespace: BuildNamespace;
  registries: Registries;
  history: RunStore;
  object: BuildObject;
  build: ParsedBuild;
  /** Oldest first. */
  runs: BuildRunObject[];
  findData: FindData;
}

export const NEEDS_PARAMETERS = 'NeedsParameters';

const NOT_RUN = {
  reason: 'NotRun',
  message: 'No run has been started yet.',
};

function triggerFor({ object }: TargetContext, known: TargetStatus): Trigger {
  if (known.attempt > 0 || known.lastRun || known.digest)
    return { reason: 'InputsChanged' };
  const hasOthers = object.status?.targets?.some(
    other => other.lastRun ?? other.digest,
  );
  return { reason: hasOthers ? 'NewTarget' : 'Created' };
}

function defaultParameters(build: ParsedBuild): Record<string, string> {
  const { values, issues } = resolveParameters(build.spec.parameters);
  if (issues.length === 0) return values;
  throw new WaitError(
    NEEDS_PARAMETERS,
    `No run can start by itself. ${describeIssues(issues)}.`,
  );
}

async function buildOrFind(
  context: TargetContext,
  known: TargetStatus,
  inputHash: string,
  lookup?: ImageLookup,
): Promise<LiveTargetStatus> {
  const { namespace, history, object, build } = context;
  const { target, lastRun } = known;
  const fingerprint = fingerprintOf(inputHash, defaultParameters(build));
  const digest =
    lookup && (await findExistingImage(context, lookup, fingerprint));
  if (digest) {
    const image = lookup.reference;
    const found = {
      reason: 'ImageExists',
      message: `The registry already has ${image}.`,
    };
    const { attempt } = known;
    return {
      target,
      attempt,
      lastRun,
      state: 'Succeeded',
      ...found,
      inputHash,
      image,
      digest,
    };
  }
  const attempt = known.attempt + 1;
  const { run } = await launchRun(namespace, history, {
    build: object,
    target,
    trigger: triggerFor(context, known),
    identity: [attempt, inputHash],
    annotations: {
      [INPUT_HASH_ANNOTATION]: inputHash,
      [ATTEMPT_ANNOTATION]: String(attempt),
    },
  });
  return statusFromRun(run, known);
}

async function bringUpToDate(
  context: TargetContext,
  target: Target,
  known: LiveTargetStatus,
  runs: BuildRunObject[],
): Promise<LiveTargetStatus> {
  const { build, object, findData } = context;
  if (target.problem) throw new BuildError(target.problem);
  const sample = build.sampleRun(
    target.target,
    (object.status?.lastRunNumber ?? 0) + 1,
  );
  const lookup = build.kind.existingImage?.(build.planContext(sample));
  const references = lookup?.prebuilt
    ? []
    : referencesOf(build.plan(sample), build.spec);
  const inputHash = build.inputHash(
    target,
    await resolveReferences(references, findData),
  );

  // A queued run takes the inputs as they are when it starts.
  if (
    known.inputHash === inputHash ||
    runs.some(run => stateOf(run) === 'Queued')
  ) {
    return { ...known, outOfDate: undefined };
  }
  const policy =
    build.spec.runPolicy ?? build.kind.defaultRunPolicy(build.spec);
  const isFirst = known.attempt === 0 && !known.lastRun && !known.digest;
  if (
    lookup?.prebuilt ||
    policy === 'OnChange' ||
    (policy === 'OnCreate' && isFirst)
  ) {
    // A run still under way would overwrite whatever the registry has now.
    const isBusy = runs.some(run => !isFinished(stateOf(run)));
    return buildOrFind(
      context,
      known,
      inputHash,
      isBusy && !lookup?.prebuilt ? undefined : lookup,
    );
  }
  if (known.inputHash) return { ...known, outOfDate: true };
  return runs.length > 0 ? known : blockedStatus(known, 'Pending', NOT_RUN);
}

/** Starts a run for one target if it needs one. Its trouble shows in its status, and touches no other. */
export async function reconcileTarget(
  context: TargetContext,
  target: Target,
): Promise<LiveTargetStatus> {
  const recorded = context.object.status?.targets?.find(one =>
    isSameTarget(one.target, target.target),
  ) ?? { target: target.target, state: 'Pending', attempt: 0, ...NOT_RUN };
  const runs = context.runs.filter(run =>
    isSameTarget(targetOf(run), target.target),
  );
  const known = knownStatus(recorded, runs.at(-1));
  try {
    return await bringUpToDate(context, target, known, runs);
  } catch (thrown) {
    const error = explainRefusal(thrown);
    if (!isBuildError(error) && !isWaitError(error)) throw error;
    if (known.state === 'Running') return known;
    if (isBuildError(error))
      return blockedStatus(known, 'Failed', error.failure);
    return error.waiting.reason === NEEDS_PARAMETERS && known.inputHash
      ? { ...known, outOfDate: true }
      : blockedStatus(known, 'Pending', error.waiting);
  }
}
