import {
  isBuildError,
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
): Promise<string[]> {
  const build = ParsedBuild.parse(namespace, { kind, name }, spec, findSupport);
  checkSpec(build.spec, namespace);
  const targets = build.targets();
  const warnings = new Set(targets.length === 0 ? [NO_TARGETS.message] : []);

  async function checkTarget({ target, problem }: Target): Promise<void> {
    if (problem) {
      warnings.add(`${problem.message} ${problem.hint}`);
      return;
    }
    const sample = build.sampleRun(target);
    if (build.kind.existingImage?.(build.planContext(sample))?.prebuilt) return;
    const references = referencesOf(build.plan(sample), build.spec);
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
  return [...warnings].map(warning => `${kind} ${name}: ${warning}`);
}
