import { isBuildError } from '@slipway/backstage-plugin-slipway-node';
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
import type { BuildManifest } from './manifests';

/**
 * Tries a build out before it is saved. A broken rule or a plan that cannot be made
 * throws; what the cluster may yet supply, such as a Secret, is a warning.
 */
export async function checkBuild(
  namespace: BuildNamespace,
  { kind, metadata: { name }, spec }: BuildManifest,
  findData: FindData,
): Promise<string[]> {
  const build = ParsedBuild.parse(namespace, { kind, name }, spec);
  checkSpec(build.spec, namespace);
  const targets = build.targets();
  const warnings = new Set(targets.length === 0 ? [NO_TARGETS.message] : []);
  for (const { target, problem } of targets) {
    if (problem) {
      warnings.add(`${problem.message} ${problem.hint}`);
      continue;
    }
    const sample = build.sampleRun(target);
    if (build.kind.existingImage?.(build.planContext(sample))?.prebuilt)
      continue;
    const references = referencesOf(build.plan(sample), build.spec);
    await resolveReferences(references, findData).catch(error => {
      const isPassing = isBuildError(error)
        ? error.failure.reason !== POLICY_DENIED
        : isWaitError(error);
      if (!isPassing) throw error;
      warnings.add(error.message);
    });
  }
  return [...warnings].map(warning => `${kind} ${name}: ${warning}`);
}
