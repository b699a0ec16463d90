import { BuildError } from '../BuildError';
import type { PlanSettings } from '../BuildKind';
import type { Mount, StepPlan } from '../plan';
import { dockerConfigMount, registryEnv } from './registryAccess';
import { trustedStep } from './toolboxSteps';

/** A step gives a result by writing a file of its name here. */
export const RESULTS_MOUNT: Mount = {
  type: 'scratch',
  path: '/slipway/results',
  name: 'results',
};

/** Makes those results, and those files of the workspace, the run's outputs. */
export function publishStep(
  { artifactRepository, artifactSecret, registries }: PlanSettings,
  { results = [], files = [] }: { results?: string[]; files?: string[] },
): StepPlan {
  if (files.length > 0 && !artifactRepository) {
    throw new BuildError({
      reason: 'NoArtifactRepository',
      message:
        "The namespace has no artifactRepository to keep the run's files in.",
      hint: "Publish no files, or ask the portal's operator for one.",
    });
  }
  return trustedStep('publish', ['slipway-publish', ...files], {
    env: {
      ...registryEnv(registries),
      RESULT_NAMES: results.join(' '),
      ARTIFACT_REPOSITORY: artifactRepository ?? '',
    },
    mounts: [
      RESULTS_MOUNT,
      ...(files.length > 0 && artifactSecret
        ? [dockerConfigMount('push', artifactSecret, 'artifacts')]
        : []),
    ],
  });
}
