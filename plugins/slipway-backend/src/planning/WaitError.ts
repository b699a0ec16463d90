import type { Waiting } from '@slipway/backstage-plugin-slipway-common';

/** Something that holds a build up, and may pass without a change to the build. */
export class WaitError extends Error {
  readonly name = 'WaitError';
  readonly waiting: Waiting;

  constructor(reason: string, message: string) {
    super(message);
    this.waiting = { reason, message };
  }
}

export function isWaitError(error: unknown): error is WaitError {
  return (error as Error | undefined)?.name === 'WaitError';
}
