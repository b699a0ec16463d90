import type { PhasePlan } from '@slipway/backstage-plugin-slipway-node';
import type { ChildRef, Executor } from './Executor';
import { jobExecutor } from './jobExecutor';
import { podExecutor } from './podExecutor';

/** A bare Pod starts sooner and shows a refusal at once, so a Job is only for retries. */
export function executorFor(phase: PhasePlan): Executor {
  return phase.retries ? jobExecutor : podExecutor;
}

export function executorOf(child: ChildRef): Executor {
  return child.kind === jobExecutor.kind ? jobExecutor : podExecutor;
}
