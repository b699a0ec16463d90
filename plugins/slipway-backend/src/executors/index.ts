import type { PhasePlan } from '@slipway/backstage-plugin-slipway-node';
import { deployExecutor } from './deploy/deployExecutor';
import { kpackExecutor } from './kpack/kpackExecutor';
import { openshiftExecutor } from './openshift/openshiftExecutor';
import type { ChildRef, Executor } from './Executor';
import { jobExecutor } from './jobExecutor';
import { podExecutor } from './podExecutor';

/** A bare Pod starts sooner and shows a refusal at once, so a Job is only for retries. */
export function executorFor(phase: PhasePlan): Executor {
  if (phase.deploy) return deployExecutor;
  if (phase.buildpacks) return kpackExecutor;
  if (phase.imageBuild) return openshiftExecutor;
  return phase.retries === undefined ? podExecutor : jobExecutor;
}

export function executorOf(child: ChildRef): Executor {
  return (
    [jobExecutor, openshiftExecutor, kpackExecutor, deployExecutor].find(
      ({ kind }) => kind === child.kind,
    ) ?? podExecutor
  );
}
