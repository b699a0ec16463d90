import {
  ENTITY_ANNOTATION,
  isFinished,
  type BuildRunStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import type { KubeObject } from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { BuildRunObject } from '../cluster/resources';
import { isScheduled } from '../schedules/scheduledJobs';
import type { ObservedRun } from '../store/RunStore';
import { inputsOf } from './inputsOf';
import { buildUidOf } from './runFacts';
import { hintFor } from './waitHints';

/** The full form of an entity reference. Undefined if it is not one. */
export function normaliseEntityRef(
  ref: string | undefined,
): string | undefined {
  if (!ref) return undefined;
  try {
    return stringifyEntityRef(
      parseEntityRef(ref, { defaultKind: 'component' }),
    );
  } catch {
    return undefined;
  }
}

export function entityOf(object: KubeObject): string | undefined {
  return normaliseEntityRef(object.metadata.annotations?.[ENTITY_ANNOTATION]);
}

/** A run as history keeps it. `status` may be ahead of the one stored in the cluster. */
export function observedRun(
  namespace: BuildNamespace,
  run: BuildRunObject,
  status: BuildRunStatus = run.status ?? { state: 'Queued' },
): ObservedRun {
  const { metadata, spec } = run;
  const build = namespace.cachedBuild(spec.buildRef);
  const isOwn =
    build && build.metadata.uid === (buildUidOf(run) ?? build.metadata.uid);
  return {
    id: metadata.uid,
    name: metadata.name,
    number: status.number,
    cluster: namespace.cluster,
    namespace: namespace.name,
    entityRef: isOwn ? entityOf(build) : undefined,
    build: { kind: spec.buildRef.kind, name: spec.buildRef.name },
    target: status.target ?? spec.target ?? {},
    state: status.state,
    cancelling: (spec.cancel && !isFinished(status.state)) || undefined,
    parameters: status.parameters ?? spec.parameters ?? {},
    // A scheduled run may have started long before its BuildRun was made.
    createdAt:
      (isScheduled(run) && status.startedAt) || metadata.creationTimestamp,
    startedAt: status.startedAt,
    finishedAt: status.finishedAt,
    phases: (status.phases ?? []).map(({ child: _, ...phase }) => phase),
    waiting: status.waiting && {
      ...status.waiting,
      hint: hintFor(status.waiting),
    },
    inputs: inputsOf(status),
    failure: status.failure,
    supersededBy: status.supersededBy,
    outputs: status.outputs ?? { images: [], files: [] },
  };
}
