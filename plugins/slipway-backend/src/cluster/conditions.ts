import type { Condition } from '@slipway/backstage-plugin-slipway-common';

/** The time as Kubernetes writes it, in whole seconds. */
export function now(): string {
  return new Date().toISOString().replace(/\.\d+/, '');
}

/** Sets one condition, keeping its transition time unless its status changes. */
export function withCondition(
  conditions: Condition[] | undefined,
  next: Omit<Condition, 'lastTransitionTime'>,
): Condition[] {
  const earlier = conditions?.find(({ type }) => type === next.type);
  const lastTransitionTime =
    earlier?.status === next.status ? earlier.lastTransitionTime : now();
  return [
    ...(conditions ?? []).filter(one => one !== earlier),
    { ...next, lastTransitionTime },
  ];
}
