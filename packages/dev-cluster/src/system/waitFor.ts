import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from './report.ts';

type Falsy = false | undefined | null | '' | 0;

export type WaitOptions = {
  /** Default: two minutes. */
  timeoutMs?: number;
  /** Default: a quarter of a second. */
  intervalMs?: number;
  /** Ends the wait early, with the signal's reason. */
  signal?: AbortSignal;
};

/**
 * Calls `check` until it gives a truthy value, and returns that.
 * A check that throws is tried again; the last error is part of the timeout's message.
 */
export async function waitFor<T>(
  description: string,
  check: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 120_000, intervalMs = 250, signal }: WaitOptions = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    signal?.throwIfAborted();
    let cause = '';
    const startedAt = Date.now();
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = `: ${messageOf(error)}`;
    }
    if (Date.now() >= deadline) {
      throw new Error(
        `Waited ${timeoutMs / 1000} s in vain for ${description}${cause}`,
      );
    }
    // On a busy machine, checks must leave room for what they wait for.
    await sleep(
      Math.max(intervalMs, Math.min(3 * (Date.now() - startedAt), 1500)),
    );
  }
}
