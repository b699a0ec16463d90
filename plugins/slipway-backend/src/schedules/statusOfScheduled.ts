import {
  PHASE_LABEL,
  type BuildRunStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { resourceTypes } from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { BuildObject, BuildRunObject } from '../cluster/resources';
import { findChild } from '../executors/children';
import { POD_LOST } from '../executors/diagnosis';
import { jobExecutor } from '../executors/jobExecutor';
import { containersOf } from '../executors/podFacts';
import { finish, pendingPhases } from '../runs/runStatus';
import { isJobOf, JOB_ANNOTATION, originOf } from './scheduledJobs';

/** The first status of a run that only observes a CronJob's Job. It skips the queue. */
export async function statusOfScheduled(
  namespace: BuildNamespace,
  run: BuildRunObject,
  build: BuildObject,
  queued: BuildRunStatus,
): Promise<BuildRunStatus> {
  const { name, annotations } = run.metadata;
  const child = {
    kind: jobExecutor.kind,
    name,
    uid: annotations![JOB_ANNOTATION],
  };
  const job = await findChild(
    namespace,
    namespace.jobs,
    resourceTypes.job,
    child,
  );
  if (!job || !isJobOf(run, job) || originOf(job)!.uid !== build.metadata.uid)
    return finish(queued, 'Failed', POD_LOST);

  const { uid, generation, inputHash, timeout, parameters } = originOf(job)!;
  const { metadata, spec } = job.spec!.template;
  const [phase] = pendingPhases([
    { name: metadata!.labels![PHASE_LABEL], steps: containersOf(spec) },
  ]);
  const startedAt = job.metadata.creationTimestamp;
  return {
    ...queued,
    state: 'Running',
    startedAt,
    build: {
      uid,
      generation,
      spec:
        generation === build.metadata.generation ? build.spec! : { timeout },
    },
    target: {},
    parameters,
    inputHash,
    phases: [{ ...phase, state: 'Running', startedAt, child }],
  };
}
