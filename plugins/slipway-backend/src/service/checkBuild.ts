import {
  describeFailure,
  type AppliedManifests,
  type RunPreview,
} from '@slipway/backstage-plugin-slipway-common';
import {
  isBuildError,
  UNKNOWN_COMMIT,
  type Target,
} from '@slipway/backstage-plugin-slipway-node';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { checkSpec } from '../planning/checkPlan';
import { NO_TARGETS, ParsedBuild } from '../planning/ParsedBuild';
import { POLICY_DENIED } from '../planning/policyDenied';
import {
  referencesOf,
  resolveReferences,
  type FindData,
} from '../planning/references';
import { isWaitError } from '../planning/WaitError';
import { tryCronJob } from '../schedules/cronJobOf';
import type { FindSupport } from '../supports/SupportCaches';
import type { BuildManifest } from './manifests';

/**
 * Tries a build out before it is saved. A broken rule or a plan that cannot be made
 * throws; what the cluster may yet supply, such as a Secret, is a warning.
 */
export async function checkBuild(
  namespace: BuildNamespace,
  { kind, metadata: { name }, spec }: BuildManifest,
  {
    findData = namespace.findData.bind(namespace),
    findSupport,
  }: { findData?: FindData; findSupport?: FindSupport } = {},
): Promise<Omit<AppliedManifests, 'items'>> {
  const build = ParsedBuild.parse(namespace, { kind, name }, spec, findSupport);
  checkSpec(build.spec, namespace);
  const targets = build.targets();
  const warnings = new Set(targets.length === 0 ? [NO_TARGETS.message] : []);

  const previews: RunPreview[] = [];

  async function checkTarget({ target, problem }: Target): Promise<void> {
    if (problem) {
      warnings.add(describeFailure(problem));
      return;
    }
    const sample = build.sampleRun(target);
    if (build.kind.existingImage?.(build.planContext(sample))?.prebuilt) return;
    const plan = build.plan(sample);
    const references = referencesOf(plan, build.spec);
    previews.push({
      build: { kind, name },
      target,
      runPolicy: build.runPolicy,
      phases: plan.phases.map(phase => ({
        name: phase.name,
        steps: phase.steps.map(step => ({
          name: step.name,
          image: step.image,
        })),
      })),
      pushes: (plan.pushes ?? []).map(image =>
        image.replaceAll(UNKNOWN_COMMIT, '${GIT_COMMIT}'),
      ),
    });
    await tryCronJob(namespace, build);
    await resolveReferences(references, findData).catch(error => {
      if (!isBuildError(error) || error.failure.reason === POLICY_DENIED)
        throw error;
      warnings.add(error.message);
    });
  }

  for (const target of targets) {
    await checkTarget(target).catch(error => {
      if (!isWaitError(error)) throw error;
      warnings.add(error.message);
    });
  }
  return {
    previews,
    warnings: [...warnings].map(warning => `${kind} ${name}: ${warning}`),
  };
}
