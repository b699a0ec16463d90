import {
  describeIssues,
  isFinished,
  resolveParameters,
  type RunPolicy,
  type TargetStatus,
  type Trigger,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  IMAGE_MISSING,
  isBuildError,
  type ImageLookup,
  type RunPlan,
  type Target,
} from '@slipway/backstage-plugin-slipway-node';
import { KubeError } from '@slipway/kube-runtime';
import { refTo, type BuildRunObject } from '../cluster/resources';
import { explainRefusal } from '../executors/explainRefusal';
import { fingerprintOf, type ParsedBuild } from '../planning/ParsedBuild';
import { referencesOf, resolveReferences } from '../planning/references';
import { isWaitError, WaitError } from '../planning/WaitError';
import { launchRun } from '../runs/launchRun';
import { stateOf, targetOf } from '../runs/runFacts';
import { isAutomatic } from '../runs/supersede';
import { isSameTarget } from '../targets';
import { findExistingImage } from './findExistingImage';
import { pollTarget } from './pollTarget';
import type { TargetContext } from './TargetContext';
import {
  ATTEMPT_ANNOTATION,
  blockedStatus,
  INPUT_HASH_ANNOTATION,
  knownStatus,
  SOURCES_ANNOTATION,
  statusFromRun,
  WAS_MISSING_ANNOTATION,
  type LiveTargetStatus,
} from './targetStatus';

/** What a target's run would be, if it started now. */
interface Wanted {
  inputHash: string;
  policy: RunPolicy;
  /** Not set for a prebuilt image. */
  plan?: RunPlan;
  lookup?: ImageLookup;
}

const NEEDS_PARAMETERS = 'NeedsParameters';
const NOT_RUN = { reason: 'NotRun', message: 'No run has been started yet.' };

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

async function wantedFor(
  context: TargetContext,
  target: Target,
): Promise<Wanted> {
  const { build, object, findData } = context;
  if (target.problem) throw new BuildError(target.problem);
  const sample = build.sampleRun(
    target.target,
    (object.status?.lastRunNumber ?? 0) + 1,
  );
  const lookup = build.kind.existingImage?.(build.planContext(sample));
  const plan = lookup?.prebuilt ? undefined : build.plan(sample);
  const digests = await resolveReferences(
    plan ? referencesOf(plan, build.spec) : [],
    findData,
  );
  return {
    inputHash: build.inputHash(target, digests),
    policy: build.runPolicy,
    plan,
    lookup,
  };
}

async function launch(
  { namespace, history, object, build }: TargetContext,
  known: TargetStatus,
  { inputHash }: Wanted,
  why: { trigger: Trigger; annotations?: Record<string, string> },
): Promise<LiveTargetStatus> {
  // A watch that is behind must not bring back a run that was deleted, or one for a build that was.
  const live = await namespace.readBuild(refTo(object));
  if (live) namespace.builds.get(live.kind)!.remember(live);
  if (live?.metadata.resourceVersion !== object.metadata.resourceVersion) {
    throw new KubeError({
      code: 409,
      message: `${object.metadata.name} has changed since it was cached`,
    });
  }
  const attempt = known.attempt + 1;
  const { run } = await launchRun(namespace, history, {
    build: object,
    target: known.target,
    parameters: build.spec.parameters && defaultParameters(build),
    trigger: why.trigger,
    identity: [attempt, inputHash],
    annotations: {
      ...why.annotations,
      [INPUT_HASH_ANNOTATION]: inputHash,
      [ATTEMPT_ANNOTATION]: String(attempt),
    },
  });
  return statusFromRun(run, known);
}

async function findOrLaunch(
  context: TargetContext,
  known: TargetStatus,
  wanted: Wanted,
): Promise<LiveTargetStatus> {
  const { target, attempt, lastRun } = known;
  const { inputHash, lookup } = wanted;
  const { spec } = context.build;
  const fingerprint = fingerprintOf(
    inputHash,
    defaultParameters(context.build),
  );
  const found =
    lookup && (await findExistingImage(context, lookup, fingerprint));
  // Only a run can tell what the image's sources are, and so what there is to poll.
  const needsSources = spec.pollInterval && found?.reason === 'ImageExists';
  return found && !needsSources
    ? { target, attempt, lastRun, state: 'Succeeded', inputHash, ...found }
    : launch(context, known, wanted, { trigger: triggerFor(context, known) });
}

/** For a target whose inputs in the cluster are as they were, and whose runs have all ended. */
async function followOutside(
  context: TargetContext,
  known: TargetStatus,
  wanted: Wanted,
): Promise<LiveTargetStatus> {
  const { imageExists, current, moves, problem, seenCommit } = await pollTarget(
    context,
    known,
    wanted,
  );
  const startsByItself = wanted.policy === 'OnChange';
  const status = {
    ...known,
    seenCommit,
    pollProblem: problem,
    outOfDate: moves.length > 0 || undefined,
  };

  if (moves.length > 0 && startsByItself) {
    return launch(context, known, wanted, {
      trigger: { reason: 'SourceChanged', message: moves.join(' ') },
      annotations: { [SOURCES_ANNOTATION]: JSON.stringify(current) },
    });
  }
  if (imageExists === undefined) return status;
  if (imageExists) {
    const isBack = known.reason === IMAGE_MISSING;
    const back = {
      state: 'Succeeded',
      reason: 'ImageExists',
      message: `The registry has ${known.image} again.`,
    } as const;
    return { ...status, ...(isBack && back), wasMissing: undefined };
  }
  if (!wanted.plan) return findOrLaunch(context, known, wanted);
  const message = `The registry no longer has ${known.image}.`;
  // A registry that loses what it is given must not cause build after build.
  if (known.wasMissing || !startsByItself) {
    return {
      ...status,
      state: 'Failed',
      reason: IMAGE_MISSING,
      message: `${message} Start a run to build it again.`,
    };
  }
  return launch(context, known, wanted, {
    trigger: { reason: 'ImageVanished', message },
    annotations: { [WAS_MISSING_ANNOTATION]: 'true' },
  });
}

async function bringUpToDate(
  context: TargetContext,
  target: Target,
  known: LiveTargetStatus,
  runs: BuildRunObject[],
): Promise<LiveTargetStatus> {
  const wanted = await wantedFor(context, target);
  const { inputHash, policy, plan } = wanted;
  const isBusy = runs.some(run => !isFinished(stateOf(run)));
  // A queued run takes the inputs as they are when it starts, so one that was asked for needs no other.
  const isAwaited = runs.some(
    run =>
      stateOf(run) === 'Queued' && !(policy === 'OnChange' && isAutomatic(run)),
  );
  if (known.inputHash === inputHash || isAwaited) {
    return isBusy ? known : followOutside(context, known, wanted);
  }
  const isFirst = known.attempt === 0 && !known.lastRun && !known.digest;
  if (!plan || policy === 'OnChange' || (policy === 'OnCreate' && isFirst)) {
    // A run still under way would overwrite whatever the registry has now.
    return findOrLaunch(
      context,
      known,
      isBusy && plan ? { ...wanted, lookup: undefined } : wanted,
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
