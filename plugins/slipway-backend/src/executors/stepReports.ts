import {
  failureSchema,
  outputsSchema,
} from '@slipway/backstage-plugin-slipway-common';
import type { StepReport } from '@slipway/backstage-plugin-slipway-node';
import type { Pod } from '@slipway/kube-runtime';
import { statusOfStep } from './podFacts';

/** On a pod: the steps whose reports count, separated by commas. */
export const TRUSTED_STEPS_ANNOTATION = 'slipway.dev/trusted-steps';

const reportSchema = outputsSchema.partial().extend({
  failure: failureSchema.omit({ phase: true, step: true }).optional(),
});

/** What a trusted step left in its termination log. Anything else says nothing. */
export function reportOf(pod: Pod, step: string): StepReport {
  const trusted = pod.metadata.annotations?.[TRUSTED_STEPS_ANNOTATION] ?? '';
  const message = statusOfStep(pod, step)?.state?.terminated?.message;
  if (!message || !trusted.split(',').includes(step)) return {};
  try {
    return reportSchema.parse(JSON.parse(message));
  } catch {
    return {};
  }
}
