import {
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
import type { BuildRunObject } from '../cluster/resources';
import { executorFor } from '../executors';
import { checkPod } from '../executors/checkPod';
import { createOrGet } from '../executors/children';
import { podSpecOf } from '../executors/podSpec';
import { TRUSTED_STEPS_ANNOTATION } from '../executors/stepReports';
import { timeoutOf } from '../planning/checkPlan';
import {
  fingerprintOf,
  ParsedBuild,
  variablesOf,
} from '../planning/ParsedBuild';
import { referencesOf, resolveReferences } from '../planning/references';
import { childMetadata, childName } from './runFacts';

function requireOwned(
  run: BuildRunObject,
  kind: string,
  { metadata }: KubeObject,
): void {
  if (metadata.ownerReferences?.[0]?.uid === run.metadata.uid) return;
  throw new BuildError({
    reason: 'NameTaken',
    message: `The ${kind} ${metadata.name} exists, and is not this run's.`,
    hint: 'Run the build again.',
  });
}

async function ensureVolume(
  namespace: BuildNamespace,
  run: BuildRunObject,
  volume: VolumePlan,
): Promise<void> {
  const { defaultVolume } = namespace.settings;
  const type = resourceTypes.persistentVolumeClaim;
  const claim = await createOrGet<PersistentVolumeClaim>(namespace, type, {
    metadata: childMetadata(run, run.status!.volume!),
    spec: {
      accessModes: volume.accessModes ?? ['ReadWriteOnce'],
      storageClassName:
        volume.storageClassName ?? defaultVolume.storageClassName,
      resources: { requests: { storage: volume.size ?? defaultVolume.size } },
    },
  });
  requireOwned(run, type.kind, claim);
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
  const trusted = phase.steps.filter(step => step.trusted);
  return {
    ...metadata,
    labels: { ...metadata.labels, [PHASE_LABEL]: phase.name },
    annotations: {
      [TRUSTED_STEPS_ANNOTATION]: trusted.map(({ name }) => name).join(),
    },
  };
}

/** Makes a phase's child from the frozen spec, under today's rules. Safe to repeat. */
export async function startPhase(
  namespace: BuildNamespace,
  run: BuildRunObject,
  status: PhaseStatus,
): Promise<PhaseStatus> {
  const frozen = run.status as Required<NonNullable<BuildRunObject['status']>>;
  const { number, target, parameters, inputHash } = frozen;
  const facts = { name: run.metadata.name, number, target, parameters };
  const build = ParsedBuild.parse(
    namespace,
    run.spec.buildRef,
    frozen.build.spec,
  );
  const plan = build.plan(facts);
  const phase = findPhase(plan, status);

  const uncopied = referencesOf({ phases: [phase] }, build.spec).filter(
    ({ use }) => use !== 'input',
  );
  await resolveReferences(uncopied, (kind, name) =>
    namespace.findData(kind, name),
  );
  const pod = podSpecOf({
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
    timeoutMs: durationToMs(timeoutOf(build.spec, namespace)),
  });
  checkPod(pod, namespace);

  if (plan.volume && phase === plan.phases[0]) {
    await ensureVolume(namespace, run, plan.volume);
  }
  const executor = executorFor(phase);
  const metadata = metadataOf(run, phase);
  const child = await executor.create(namespace, { metadata, phase, pod });
  requireOwned(run, executor.kind, child);
  return {
    ...status,
    state: 'Running',
    startedAt: child.metadata.creationTimestamp,
    child: {
      kind: executor.kind,
      name: metadata.name,
      uid: child.metadata.uid!,
    },
  };
}
