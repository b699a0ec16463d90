import { isFinished } from '@slipway/backstage-plugin-slipway-common';
import { isNotFound, resourceTypes } from '@slipway/kube-runtime';
import { dataType, type BuildNamespace } from '../cluster/BuildNamespace';
import type { BuildObject, BuildRunObject } from '../cluster/resources';
import { endOfJob } from '../executors/jobExecutor';
import { hasPodEnded } from '../executors/podFacts';
import { hasDoneItsWork } from '../executors/stepReports';
import { isSameTarget } from '../targets';
import { byAge, stateOf, targetOf } from './runFacts';

function ignoreNotFound(error: unknown): void {
  if (!isNotFound(error)) throw error;
}

/** Ends what still runs. A deadline, unlike a deletion, leaves the pod and its log. */
export async function stopChildren(
  namespace: BuildNamespace,
  runId: string,
): Promise<void> {
  const { client } = namespace;
  const { job: jobType, pod: podType } = resourceTypes;
  for (const delegate of namespace.delegates) await delegate.cancel(runId);
  const deadline = { spec: { activeDeadlineSeconds: 1 } };
  for (const job of namespace.jobsOf(runId)) {
    if (endOfJob(job) || job.spec?.backoffLimit === 0) continue;
    // With no retries left, the Job fails with its pod; a deadline on it would delete that.
    const noRetries = { spec: { backoffLimit: 0 } };
    await client.patch(jobType, job.metadata, noRetries).catch(ignoreNotFound);
  }
  for (const pod of namespace.podsOf(runId)) {
    const { metadata, spec } = pod;
    if (hasPodEnded(pod) || hasDoneItsWork(pod) || metadata.deletionTimestamp)
      continue;
    if (!spec?.nodeName) {
      // Only a kubelet enforces a deadline.
      await client.delete(podType, metadata, { uid: metadata.uid });
    } else if (spec.activeDeadlineSeconds !== 1) {
      await client.patch(podType, metadata, deadline).catch(ignoreNotFound);
    }
  }
}

export async function removeCopies(
  namespace: BuildNamespace,
  run: BuildRunObject,
): Promise<void> {
  for (const { kind, copy } of run.status?.inputs ?? []) {
    await namespace.client.delete(dataType(kind), namespace.key(copy));
  }
}

/** Whether a finished run has pods or a volume that Slipway removes at some point. */
export function hasRemovableChildren({ status }: BuildRunObject): boolean {
  return Boolean(
    status?.volume || status?.cleanUp || status?.state === 'Cancelled',
  );
}

/** Otherwise they are kept, to be looked at, while the run is its target's latest. */
export function areChildrenSpent(
  namespace: BuildNamespace,
  run: BuildRunObject,
  build: BuildObject,
): boolean {
  const state = stateOf(run);
  if (state === 'Cancelled') return true;
  if (state === 'Succeeded' && run.status?.cleanUp) return true;
  const target = targetOf(run);
  const isTargetGone = build.status?.targets?.every(
    one => !isSameTarget(one.target, target),
  );
  return (
    isTargetGone ||
    namespace
      .runsNaming(run.spec.buildRef)
      .some(
        other =>
          byAge(other, run) > 0 &&
          isFinished(stateOf(other)) &&
          isSameTarget(targetOf(other), target),
      )
  );
}

export async function removeChildren(
  namespace: BuildNamespace,
  run: BuildRunObject,
): Promise<void> {
  const { client } = namespace;
  const { job, pod, persistentVolumeClaim: claim } = resourceTypes;
  const id = run.metadata.uid;
  const pods = namespace.podsOf(id);
  for (const delegate of namespace.delegates) await delegate.remove(id);
  for (const { metadata } of namespace.jobsOf(id)) {
    await client.delete(job, metadata, { uid: metadata.uid });
  }
  for (const { metadata } of pods) {
    await client.delete(pod, metadata, { uid: metadata.uid });
  }
  const volume = run.status?.volume;
  const isPassedOn = namespace
    .runsNaming(run.spec.buildRef)
    .some(other => other.status?.volume === volume && byAge(other, run) > 0);
  // Each new leader comes here for every old run, and must not write for each.
  if (
    volume &&
    !isPassedOn &&
    (await client.get(claim, namespace.key(volume)))
  ) {
    await client.delete(claim, namespace.key(volume));
  }
}
