import type {
  Container,
  ContainerStatus,
  Pod,
  PodSpec,
} from '@slipway/kube-runtime';

/** A phase's steps, in order. */
export function containersOf(spec?: PodSpec): Container[] {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
}

export function statusOfStep(
  { status }: Pod,
  step: string,
): ContainerStatus | undefined {
  return [
    ...(status?.initContainerStatuses ?? []),
    ...(status?.containerStatuses ?? []),
  ].find(({ name }) => name === step);
}

export function hasPodEnded({ status }: Pod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}
