import type {
  Access,
  Build,
  BuildStatus,
  Run,
  RunRecord,
} from '@slipway/backstage-plugin-slipway-common';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { BuildObject } from '../cluster/resources';
import { entityOf } from '../runs/observedRun';

/** Only names, states and times, for someone who may not read the build. */
function outlineOf({ phase, lastRun, conditions }: BuildStatus): BuildStatus {
  return {
    phase,
    lastRun,
    conditions: conditions?.map(one => ({ ...one, message: '' })),
  };
}

export function buildView(
  namespace: BuildNamespace,
  object: BuildObject,
  access: Access,
): Build {
  const { kind, metadata, spec, status = {} } = object;
  const build = {
    cluster: namespace.cluster,
    namespace: namespace.name,
    kind,
    name: metadata.name,
    entityRef: entityOf(object),
    createdAt: metadata.creationTimestamp,
    access,
  };
  return access.read.allowed
    ? { ...build, resourceVersion: metadata.resourceVersion, spec, status }
    : { ...build, status: outlineOf(status) };
}

export function runView(record: RunRecord, access: Access): Run {
  if (access.read.allowed) return { ...record, access };
  const { id, name, number, cluster, namespace, entityRef, build, state } =
    record;
  const { createdAt, startedAt, finishedAt } = record;
  const phases = record.phases.map(phase => ({
    ...phase,
    steps: phase.steps.map(({ exitCode: _, message: __, ...step }) => step),
  }));
  return {
    ...{ id, name, number, cluster, namespace, entityRef, build, state },
    ...{ createdAt, startedAt, finishedAt, phases, target: {}, access },
  };
}
