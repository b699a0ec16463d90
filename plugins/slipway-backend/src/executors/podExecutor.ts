import type { StepStatus } from '@slipway/backstage-plugin-slipway-common';
import { resourceTypes, type Pod } from '@slipway/kube-runtime';
import { createOrGet, findChild } from './children';
import {
  diagnoseFailedPod,
  evictionOf,
  findObstacle,
  whyUnscheduled,
} from './diagnosis';
import type { Executor, Observation } from './Executor';
import { maskReports } from './maskReports';
import { containersOf, statusOfStep } from './podFacts';
import { hasDoneItsWork, reportOf } from './stepReports';

// Long enough for the kubelet to try a pull three times.
const OBSTACLE_PATIENCE_MS = 60_000;

/** A container that never started has the year 1970 as its start. */
function realTime(time?: string | null): string | undefined {
  return time && Date.parse(time) > 0 ? time : undefined;
}

function startedSteps(pod: Pod): StepStatus[] {
  return containersOf(pod.spec).flatMap(({ name }): StepStatus[] => {
    const { running, terminated } = statusOfStep(pod, name)?.state ?? {};
    if (running)
      return [{ name, state: 'Running', startedAt: running.startedAt }];
    if (!terminated?.containerID) return [];
    const { exitCode, startedAt, finishedAt } = terminated;
    return [
      {
        name,
        state: exitCode === 0 ? 'Succeeded' : 'Failed',
        startedAt: realTime(startedAt),
        finishedAt: realTime(finishedAt),
        exitCode,
      },
    ];
  });
}

function stateOfPod(pod: Pod, steps: StepStatus[]): Observation {
  if (pod.status?.phase === 'Failed')
    return { state: 'Failed', steps, failure: diagnoseFailedPod(pod) };
  if (pod.status?.phase === 'Succeeded' || hasDoneItsWork(pod))
    return { state: 'Succeeded', steps };
  // It may be gone before it is seen to fail.
  const eviction = pod.metadata.deletionTimestamp && evictionOf(pod);
  if (eviction) return { state: 'Failed', steps, failure: eviction };
  const obstacle = findObstacle(pod);
  if (!obstacle)
    return { state: 'Running', steps, waiting: whyUnscheduled(pod) };

  const { failure, isFinal, since } = obstacle;
  const recheckInMs = Date.parse(since) + OBSTACLE_PATIENCE_MS - Date.now();
  if (isFinal || recheckInMs <= 0) return { state: 'Failed', steps, failure };
  const waiting = { reason: failure.reason, message: failure.message };
  return { state: 'Running', steps, waiting, recheckInMs };
}

export function observePod(pod: Pod): Observation {
  const steps = startedSteps(pod);
  const outputs = steps.map(({ name, state }) => {
    const { failure: _, ...report } = reportOf(pod, name);
    return state === 'Succeeded' ? report : { playbook: report.playbook };
  });
  return { ...stateOfPod(pod, steps), outputs };
}

export const podExecutor: Executor = {
  kind: 'Pod',

  async create(namespace, { metadata, pod: spec }) {
    const pod = await createOrGet<Pod>(namespace, resourceTypes.pod, {
      metadata,
      spec,
    });
    namespace.pods.remember(pod);
    return pod;
  },

  async observe(namespace, child) {
    const { pods } = namespace;
    const pod = await findChild(namespace, pods, resourceTypes.pod, child);
    return pod && maskReports(namespace, pod, observePod(pod));
  },
};
