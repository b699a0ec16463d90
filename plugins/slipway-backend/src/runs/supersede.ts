import { ATTEMPT_ANNOTATION } from '../builds/targetStatus';
import { BuildNamespace } from '../cluster/BuildNamespace';
import type { BuildRunObject } from '../cluster/resources';
import { isSameTarget } from '../targets';
import { buildUidOf, stateOf, targetOf } from './runFacts';

/** Counts a target's automatic runs. Zero for any other. */
function attemptOf({ metadata }: BuildRunObject): number {
  return Number(metadata.annotations?.[ATTEMPT_ANNOTATION]) || 0;
}

function automaticSiblings(
  namespace: BuildNamespace,
  run: BuildRunObject,
): BuildRunObject[] {
  if (!attemptOf(run)) return [];
  return namespace
    .runsNaming(run.spec.buildRef)
    .filter(
      other =>
        attemptOf(other) &&
        buildUidOf(other) === buildUidOf(run) &&
        isSameTarget(targetOf(other), targetOf(run)),
    );
}

export function isAutomatic(run: BuildRunObject): boolean {
  return attemptOf(run) > 0;
}

/** The newer automatic run that makes a queued automatic one needless. */
export function successorOf(
  namespace: BuildNamespace,
  run: BuildRunObject,
): BuildRunObject | undefined {
  return automaticSiblings(namespace, run).find(
    other => attemptOf(other) > attemptOf(run),
  );
}

/** The ids of the queued runs that a new one makes needless. */
export function supersededBy(
  namespace: BuildNamespace,
  run: BuildRunObject,
): string[] {
  return automaticSiblings(namespace, run)
    .filter(
      other => stateOf(other) === 'Queued' && attemptOf(other) < attemptOf(run),
    )
    .map(({ metadata }) => metadata.uid);
}
