import type { Build, BuildRef } from '@slipway/backstage-plugin-slipway-common';
import type { SlipwayApi } from './api';

const MAX_ATTEMPTS = 3;

/** Reads a build for `write`, and again if that is refused as stale: every status write gives a new version. */
export async function changeBuild<T>(
  api: Pick<SlipwayApi, 'getBuild'>,
  ref: BuildRef,
  write: (current: Build) => Promise<T>,
): Promise<T> {
  let current = await api.getBuild(ref);
  for (let attempt = 1; ; attempt++) {
    try {
      return await write(current);
    } catch (error) {
      const { statusCode } = error as { statusCode?: number };
      if (statusCode !== 409 || attempt === MAX_ATTEMPTS) throw error;
      const latest = await api.getBuild(ref);
      if (latest.resourceVersion === current.resourceVersion) throw error;
      current = latest;
    }
  }
}
