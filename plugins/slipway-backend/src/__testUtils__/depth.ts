/** `scripts/test faults` sets it: every fault alone, at every write, and outages of a minute. */
export const IS_THOROUGH = process.env.SLIPWAY_FAULTS === 'all';

export const OUTAGE_MS = IS_THOROUGH ? 60_000 : 3000;
