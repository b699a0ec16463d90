import type {
  Failure,
  Waiting,
} from '@slipway/backstage-plugin-slipway-common';
import type { ContainerStatus, Pod } from '@slipway/kube-runtime';
import { containersOf, statusOfStep } from './podFacts';
import { reportOf } from './stepReports';

type Check = (pod: Pod, failed?: ContainerStatus) => Failure | undefined;

export const POD_LOST: Failure = {
  reason: 'PodLost',
  message: 'The pod was deleted before it finished.',
  hint: 'Its node may have been drained. Run the build again.',
};

export function timedOut(timeout?: string): Failure {
  return {
    reason: 'TimedOut',
    message: `The run did not finish within ${timeout ?? 'its timeout'}.`,
    hint: "Raise the build's timeout, or see in the log where it hung.",
  };
}

/** Set from the moment that a drain, a preemption or the node itself takes the pod away. */
export function evictionOf({ status }: Pod): Failure | undefined {
  const disruption = status?.conditions?.find(
    ({ type, status: holds }) =>
      type === 'DisruptionTarget' && holds === 'True',
  );
  if (status?.reason === 'Evicted') {
    return {
      reason: 'Evicted',
      message: `The pod was evicted: ${status.message}`,
      hint: 'Give the build the resources that it needs, and run it again.',
    };
  }
  return (
    disruption && {
      reason: 'Evicted',
      message: `The pod was evicted: ${disruption.message}`,
      hint: 'Its node was drained, or a more important pod needed the room. Run the build again.',
    }
  );
}

/** Most telling first: an evicted or killed container reports only "Error, 137". */
const FAILED_POD_CHECKS: Check[] = [
  evictionOf,
  ({ status }) =>
    status?.reason === 'DeadlineExceeded' ? timedOut() : undefined,
  ({ metadata }) => (metadata.deletionTimestamp ? POD_LOST : undefined),
  (_, failed) =>
    failed?.state?.terminated?.reason === 'OOMKilled'
      ? {
          reason: 'OutOfMemory',
          message: `The step ${failed.name} ran out of memory.`,
          hint: 'Raise resources.limits.memory.',
        }
      : undefined,
  (_, failed) =>
    failed?.state?.terminated?.reason === 'StartError'
      ? {
          reason: 'StepFailed',
          message: `The step ${failed.name} could not start: ${failed.state.terminated.message}`,
          hint: 'Check that its image has the command, or /bin/sh for a script.',
        }
      : undefined,
  (pod, failed) => failed && reportOf(pod, failed.name).failure,
  (_, failed) =>
    failed && {
      reason: 'StepFailed',
      message: `The step ${failed.name} exited with code ${failed.state?.terminated?.exitCode}.`,
      hint: 'The end of its log should say why.',
    },
];

function statusesOf(pod: Pod): ContainerStatus[] {
  return containersOf(pod.spec).flatMap(
    ({ name }) => statusOfStep(pod, name) ?? [],
  );
}

export function diagnoseFailedPod(pod: Pod): Failure {
  const failed = statusesOf(pod).find(
    ({ state }) => state?.terminated?.exitCode,
  );
  for (const check of FAILED_POD_CHECKS) {
    const failure = check(pod, failed);
    if (failure) return { ...failure, step: failed?.name };
  }
  return {
    reason: 'PodFailed',
    message: `The pod failed: ${pod.status?.message ?? pod.status?.reason}`,
    hint: 'Run the build again. If this repeats, check the node.',
  };
}

/** A step that cannot start. `isFinal` if no retry by the kubelet can help. */
export interface Obstacle {
  failure: Failure;
  isFinal: boolean;
  /** When it could first have started. */
  since: string;
}

const PULL_ERRORS =
  /^(ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull)$/;
const REFUSALS =
  /unauthorized|authorization failed|access denied|forbidden|no basic auth/i;
const PULL_REFUSED = {
  reason: 'PullRefused',
  hint: 'Name a Secret that may pull it in imagePullSecrets. Some registries also refuse an image that does not exist.',
};
const PULL_FAILED = {
  reason: 'ImagePullFailed',
  hint: 'Check the name and tag, and that nodes can reach the registry.',
};
const CREATE_ERRORS = /^CreateContainer(Config)?Error$/;
const FINAL_ERRORS =
  /InvalidImageName|NeverPull|not found|no match for platform|no command specified/i;

export function findObstacle(pod: Pod): Obstacle | undefined {
  let since = pod.status?.startTime ?? pod.metadata.creationTimestamp!;
  for (const { name, image, state } of statusesOf(pod)) {
    since = state?.terminated?.finishedAt ?? since;
    const { reason = '', message = reason } = state?.waiting ?? {};
    const isFinal =
      FINAL_ERRORS.test(`${reason} ${message}`) || REFUSALS.test(message);
    if (PULL_ERRORS.test(reason)) {
      const failure = {
        ...(REFUSALS.test(message) ? PULL_REFUSED : PULL_FAILED),
        message: `The step ${name} cannot pull ${image}: ${message}`,
        step: name,
      };
      return { failure, isFinal, since };
    }
    if (CREATE_ERRORS.test(reason)) {
      const failure = {
        reason: 'StepNotCreated',
        message: `The step ${name} cannot be created: ${message}`,
        hint: 'Check its command, and the Secrets and ConfigMaps that it names.',
        step: name,
      };
      return { failure, isFinal, since };
    }
  }
  return undefined;
}

export function whyUnscheduled({ status }: Pod): Waiting | undefined {
  const message = status?.conditions?.find(
    ({ type, status: holds }) => type === 'PodScheduled' && holds === 'False',
  )?.message;
  if (!message) return undefined;
  if (/anti-affinity/.test(message))
    return {
      reason: 'WaitingForPod',
      message: 'Waiting for another run of this build to end.',
    };
  return /PersistentVolumeClaim|persistent volumes/i.test(message)
    ? {
        reason: 'WaitingForVolume',
        message: `Waiting for the work volume: ${message}`,
      }
    : { reason: 'WaitingForNode', message: `Waiting for a node: ${message}` };
}
