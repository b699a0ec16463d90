import {
  BUILD_LABEL,
  durationToMs,
  PHASE_LABEL,
  type PhaseStatus,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  type PhasePlan,
  type RunPlan,
  type VolumePlan,
} from '@slipway/backstage-plugin-slipway-node';
import {
  resourceTypes,
  type KubeObject,
  type ObjectMeta,
  type PersistentVolumeClaim,
} from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { now } from '../cluster/conditions';
import { labelFor, nameFor } from '../names';
import { ownedBy, type BuildRunObject } from '../cluster/resources';
import { executorFor } from '../executors';
import { checkPod } from '../executors/checkPod';
import { createOrGet } from '../executors/children';
import { podSpecOf, type PodContext } from '../executors/podSpec';
import { reportAnnotations } from '../executors/stepReports';
import { timeoutOf } from '../planning/checkPlan';
import {
  fingerprintOf,
  ParsedBuild,
  variablesOf,
} from '../planning/ParsedBuild';
import { referencesOf, resolveReferences } from '../planning/references';
import { withoutRevision } from '../targets';
import { childMetadata, childName } from './runFacts';

function requireOwned(
  run: BuildRunObject,
  kind: string,
  { metadata }: KubeObject,
): void {
  if (metadata.ownerReferences?.some(({ uid }) => uid === run.metadata.uid))
    return;
  throw new BuildError({
    reason: 'NameTaken',
    message: `The ${kind} ${metadata.name} exists, and is not this run's.`,
    hint: 'Run the build again.',
  });
}

function ensureClaim(
  namespace: BuildNamespace,
  metadata: ObjectMeta,
  volume: VolumePlan,
): Promise<PersistentVolumeClaim> {
  const { defaultVolume } = namespace.settings;
  return createOrGet<PersistentVolumeClaim>(
    namespace,
    resourceTypes.persistentVolumeClaim,
    {
      metadata,
      spec: {
        accessModes: volume.accessModes ?? ['ReadWriteOnce'],
        storageClassName:
          volume.storageClassName ?? defaultVolume.storageClassName,
        resources: { requests: { storage: volume.size ?? defaultVolume.size } },
      },
    },
  );
}

/** The cache belongs to the build. A changed size or class gets a new claim. */
function cacheMetadata(run: BuildRunObject, cache: VolumePlan): ObjectMeta {
  const { kind, name } = run.spec.buildRef;
  const { build, target } = run.status!;
  return {
    namespace: run.metadata.namespace,
    name: nameFor(`${name.slice(0, 40)}-cache`, [
      build!.uid,
      withoutRevision(target!),
      cache,
    ]),
    labels: { [BUILD_LABEL]: labelFor(name) },
    ownerReferences: ownedBy(kind, { name, uid: build!.uid }),
  };
}

async function ensureVolumes(
  namespace: BuildNamespace,
  run: BuildRunObject,
  { volume, cache }: RunPlan,
): Promise<void> {
  if (cache) await ensureClaim(namespace, cacheMetadata(run, cache), cache);
  if (!volume) return;
  const metadata = childMetadata(run, run.status!.volume!);
  requireOwned(
    run,
    'PersistentVolumeClaim',
    await ensureClaim(namespace, metadata, volume),
  );
}

function usesVolumes({ steps }: PhasePlan): boolean {
  return steps.some(({ mounts }) =>
    mounts?.some(({ type }) => type === 'workspace' || type === 'cache'),
  );
}

function findPhase(plan: RunPlan, { name, steps }: PhaseStatus): PhasePlan {
  const names = (list: Array<{ name: string }>): string =>
    list.map(step => step.name).join();
  const phase = plan.phases.find(one => one.name === name);
  if (phase && names(phase.steps) === names(steps)) return phase;
  throw new BuildError({
    reason: 'SettingsChanged',
    message: `The portal's settings changed during the run, and with them the phase ${name}.`,
    hint: 'Run the build again.',
  });
}

function metadataOf(run: BuildRunObject, phase: PhasePlan): ObjectMeta {
  const metadata = childMetadata(run, childName(run, phase.name));

  return {
    ...metadata,
    labels: { ...metadata.labels, [PHASE_LABEL]: phase.name },
    annotations: reportAnnotations(phase),
  };
}

/** Makes a phase's child from the frozen spec, under today's rules. Safe to repeat. */
export async function startPhase(
  namespace: BuildNamespace,
  run: BuildRunObject,
  status: PhaseStatus,
): Promise<PhaseStatus> {
  const frozen = run.status as Required<NonNullable<BuildRunObject['status']>>;
  const { number, target, parameters, inputHash, outputs } = frozen;
  const facts = {
    name: run.metadata.name,
    number,
    target,
    parameters,
    outputs,
    ...run.status!.plannedAs,
  };
  const build = ParsedBuild.parse(
    namespace,
    run.spec.buildRef,
    frozen.build.spec,
    kind => frozen.build.supports?.[kind],
  );
  const plan = build.plan(facts);
  const phase = findPhase(plan, status);

  const uncopied = referencesOf({ phases: [phase] }, build.spec).filter(
    ({ use }) => use !== 'input',
  );
  await resolveReferences(uncopied, (kind, name) =>
    namespace.findData(kind, name),
  );
  const context: PodContext = {
    policy: namespace,
    spec: build.spec,
    phase,
    variables: {
      ...variablesOf(facts),
      RUN_NAME: facts.name,
      SLIPWAY_FINGERPRINT: fingerprintOf(inputHash, parameters),
    },
    copies: frozen.inputs,
    volume: frozen.volume,
    cache: plan.cache && cacheMetadata(run, plan.cache).name,
    timeoutMs: durationToMs(timeoutOf(build.spec, namespace)),
  };
  const pod = podSpecOf(context);
  checkPod(pod, namespace, phase.steps);

  if (phase === plan.phases.find(usesVolumes))
    await ensureVolumes(namespace, run, plan);
  const executor = executorFor(phase);
  const metadata = metadataOf(run, phase);
  const child = await executor.create(namespace, { metadata, context, pod });
  if (!executor.isShared) requireOwned(run, executor.kind, child);
  return {
    ...status,
    state: 'Running',
    startedAt: executor.isShared ? now() : child.metadata.creationTimestamp,
    child: {
      kind: executor.kind,
      name: child.metadata.name,
      uid: child.metadata.uid!,
    },
  };
}
