import { resourceTypes, type Job, type Pod } from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { createOrGet, findChild } from './children';
import { timedOut } from './diagnosis';
import type { Executor, Observation } from './Executor';
import { maskReports } from './maskReports';
import { observePod } from './podExecutor';

/** `Complete` or `Failed`, once the Job has ended. */
export function endOfJob({
  status,
}: Job): { type: string; reason?: string; message?: string } | undefined {
  return status?.conditions?.find(
    ({ type, status: holds }) =>
      holds === 'True' && (type === 'Complete' || type === 'Failed'),
  );
}

async function latestPodOf(
  namespace: BuildNamespace,
  job: Job,
): Promise<Pod | undefined> {
  if (endOfJob(job)) {
    // The Job's watch may be ahead of its pods', and the outputs are read only once.
    const { items } = await namespace.client.list<Pod>(resourceTypes.pod, {
      namespace: namespace.name,
      labelSelector: `batch.kubernetes.io/controller-uid=${job.metadata.uid}`,
    });
    for (const pod of items) namespace.pods.remember(pod);
  }
  return namespace.pods
    .byIndex('owner', job.metadata.uid!)
    .sort((a, b) =>
      a.metadata.creationTimestamp!.localeCompare(
        b.metadata.creationTimestamp!,
      ),
    )
    .at(-1);
}

function observeJob(job: Job, pod?: Pod): Observation {
  const latest: Observation = pod
    ? observePod(pod)
    : { state: 'Running', steps: [] };
  const end = endOfJob(job);
  if (end?.type === 'Complete') {
    if (latest.state === 'Succeeded') return latest;
    const failure = {
      reason: 'PodLost',
      message: 'The pod was deleted before its results were read.',
      hint: 'Run the build again.',
    };
    return { state: 'Failed', steps: [], failure };
  }
  if (end) {
    const failure =
      end.reason === 'DeadlineExceeded'
        ? timedOut()
        : (latest.failure ?? {
            reason: 'JobFailed',
            message: `The Job failed: ${end.message}`,
            hint: 'Run the build again.',
          });
    return {
      state: 'Failed',
      steps: latest.steps,
      outputs: latest.outputs,
      failure,
    };
  }
  // A pod that cannot start never fails, so the Job would wait for ever.
  if (latest.failure && pod?.status?.phase !== 'Failed') return latest;
  const retrying = latest.failure && {
    reason: 'Retrying',
    message: `Waiting to try again. ${latest.failure.message}`,
  };
  return { ...latest, state: 'Running', waiting: retrying ?? latest.waiting };
}

export const jobExecutor: Executor = {
  kind: 'Job',

  async create(namespace, { metadata, context: { phase }, pod }) {
    // A Job whose pods are refused says so only in an Event.
    await namespace.client.create(
      resourceTypes.pod,
      { metadata, spec: pod },
      { dryRun: true },
    );
    const { labels, annotations } = metadata;
    const job = await createOrGet<Job>(namespace, resourceTypes.job, {
      metadata,
      spec: {
        backoffLimit: phase.retries,
        completions: phase.completions,
        activeDeadlineSeconds: pod.activeDeadlineSeconds,
        // The work volume takes one pod at a time.
        podReplacementPolicy: 'Failed',
        template: { metadata: { labels, annotations }, spec: pod },
      },
    });
    namespace.jobs.remember(job);
    return job;
  },

  async observe(namespace, child) {
    const { jobs } = namespace;
    const job = await findChild(namespace, jobs, resourceTypes.job, child);
    if (!job) return undefined;
    const pod = await latestPodOf(namespace, job);
    return maskReports(namespace, pod, observeJob(job, pod));
  },
};
