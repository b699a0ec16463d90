import type { RunTarget } from '@slipway/backstage-plugin-slipway-common';

/** A run may choose a revision, and is still a run of the same target. */
export function withoutRevision({
  revision: _,
  ...target
}: RunTarget): RunTarget {
  return target;
}

export function isSameTarget(a: RunTarget, b: RunTarget): boolean {
  return [...Object.keys(a), ...Object.keys(b)].every(
    key => key === 'revision' || a[key] === b[key],
  );
}
