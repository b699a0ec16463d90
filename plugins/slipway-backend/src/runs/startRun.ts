import {
  describeIssues,
  resolveParameters,
  type BuildRunStatus,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  type Target,
} from '@slipway/backstage-plugin-slipway-node';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { now } from '../cluster/conditions';
import type { BuildObject, BuildRunObject } from '../cluster/resources';
import { describeTarget, ParsedBuild } from '../planning/ParsedBuild';
import { referencesOf, resolveReferences } from '../planning/references';
import type { Admission } from './Admission';
import { copyInputs } from './inputCopies';
import { resumeRun } from './resumeRun';
import { buildUidOf, childName } from './runFacts';
import { pendingPhases } from './runStatus';

export async function buildOf(
  namespace: BuildNamespace,
  run: BuildRunObject,
): Promise<BuildObject | undefined> {
  const { buildRef } = run.spec;
  const isOwn = (build?: BuildObject): build is BuildObject =>
    build !== undefined &&
    !build.metadata.deletionTimestamp &&
    build.metadata.uid === (buildUidOf(run) ?? build.metadata.uid);
  const cached = namespace.cachedBuild(buildRef);
  if (isOwn(cached)) return cached;
  const live = await namespace.readBuild(buildRef);
  if (!isOwn(live)) return undefined;
  namespace.builds.get(live.kind)?.remember(live);
  return live;
}

function targetFor(build: ParsedBuild, run: BuildRunObject): Target {
  const matching = build.targetsMatching(run.spec.target);
  if (matching.length > 1) {
    const choices = matching.map(({ target }) => describeTarget(target));
    throw new BuildError({
      reason: 'AmbiguousTarget',
      message: `A run builds one target, and ${build.name} has ${matching.length}.`,
      hint: `Set spec.target to one of: ${choices.join('; ')}.`,
    });
  }
  if (matching[0].problem) throw new BuildError(matching[0].problem);
  return matching[0];
}

function parametersFor(
  build: ParsedBuild,
  run: BuildRunObject,
): Record<string, string> {
  const { values, issues } = resolveParameters(
    build.spec.parameters,
    run.spec.parameters,
  );
  if (issues.length === 0) return values;
  throw new BuildError({
    reason: 'InvalidParameters',
    message: describeIssues(issues),
    hint: 'Start another run with valid parameters.',
  });
}

/**
 * The status of a queued run once it starts, with all that later phases need frozen
 * in it. Throws a `WaitError` if it cannot start yet, and a `BuildError` if it never can.
 */
export async function startRun(
  context: { namespace: BuildNamespace; admission: Admission },
  run: BuildRunObject,
  object: BuildObject,
  number: number,
): Promise<BuildRunStatus> {
  const { namespace, admission } = context;
  const build = ParsedBuild.parse(namespace, run.spec.buildRef, object.spec);
  const chosen = targetFor(build, run);
  const { target } = chosen;
  const parameters = parametersFor(build, run);
  const plan = build.plan({
    name: run.metadata.name,
    number,
    target,
    parameters,
  });
  // Read with the plan, before anything can change them.
  const supports = build.supportsOf(target);
  const references = referencesOf(plan, build.spec);
  // A run that lacks an input must not hold a place in the line.
  await resolveReferences(references, (kind, name) =>
    namespace.findData(kind, name),
  );
  const isSerial = build.kind.serial || build.kind.schedule?.(build.spec);
  admission.admit(run, isSerial ? target : undefined);

  const { copies, digests } = await copyInputs(namespace, run, references);
  const { uid, generation } = object.metadata;
  const status: BuildRunStatus = {
    state: 'Running',
    number,
    startedAt: now(),
    build: { uid, generation, spec: build.spec, supports: { ...supports } },
    target,
    parameters,
    inputHash: build.inputHash(chosen, digests, supports),
    inputs: copies,
    volume: plan.volume && childName(run, 'work'),
    cleanUp: plan.cleanUp,
    phases: pendingPhases(plan.phases),
    conditions: run.status?.conditions,
  };
  return run.spec.resumes ? resumeRun(namespace, run, object, status) : status;
}
