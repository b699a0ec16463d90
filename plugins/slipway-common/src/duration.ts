const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };

/** Hours, minutes and seconds, in that order, such as `90m` or `1h30m`. */
export const DURATION_PATTERN =
  /^(([0-9]{1,4}h)([0-9]{1,6}m)?([0-9]{1,6}s)?|([0-9]{1,6}m)([0-9]{1,6}s)?|[0-9]{1,6}s)$/;

/** The milliseconds in a duration that matches {@link DURATION_PATTERN}. */
export function durationToMs(duration: string): number {
  return [...duration.matchAll(/(\d+)([hms])/g)].reduce(
    (total, [, amount, unit]) => total + Number(amount) * UNIT_MS[unit],
    0,
  );
}
