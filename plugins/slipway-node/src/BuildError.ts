import type { Failure } from '@slipway/backstage-plugin-slipway-common';

/** Something that stops a build until its owner changes it. It is shown, never retried. */
export class BuildError extends Error {
  readonly name = 'BuildError';

  constructor(readonly failure: Pick<Failure, 'reason' | 'message' | 'hint'>) {
    super(failure.message);
  }
}

export function isBuildError(error: unknown): error is BuildError {
  return (error as Error | undefined)?.name === 'BuildError';
}
