import {
  failureSchema,
  outputsSchema,
} from '@slipway/backstage-plugin-slipway-common';
import type {
  PhasePlan,
  StepPlan,
  StepReport,
} from '@slipway/backstage-plugin-slipway-node';
import type { Pod } from '@slipway/kube-runtime';
import { statusOfStep } from './podFacts';

const TRUSTED_STEPS = 'slipway.dev/trusted-steps';
const EXPLAINING_STEPS = 'slipway.dev/explaining-steps';

/** Tells, on a phase's pod, whose reports count. */
export function reportAnnotations({
  steps,
}: PhasePlan): Record<string, string> {
  const namesOf = (flag: keyof StepPlan): string =>
    steps
      .filter(step => step[flag])
      .map(({ name }) => name)
      .join();
  const annotations = [
    [TRUSTED_STEPS, namesOf('trusted')],
    [EXPLAINING_STEPS, namesOf('explainsItself')],
  ];
  return Object.fromEntries(annotations.filter(([, names]) => names));
}

/** The kubelet cuts a report at 4 kB, and those of a whole pod at 12 kB. */
export function reportBytes({ steps }: PhasePlan): number {
  return Math.min(4096, Math.floor(12_288 / steps.length));
}

const reportSchema = outputsSchema.partial().extend({
  failure: failureSchema.omit({ phase: true, step: true }).optional(),
});

/** What a step left in its termination log, as far as it is believed. */
export function reportOf(pod: Pod, step: string): StepReport {
  const isAmong = (annotation: string): boolean =>
    Boolean(pod.metadata.annotations?.[annotation]?.split(',').includes(step));
  const message = statusOfStep(pod, step)?.state?.terminated?.message;
  if (!message) return {};
  try {
    const report = reportSchema.parse(JSON.parse(message));
    if (isAmong(TRUSTED_STEPS)) return report;
    return isAmong(EXPLAINING_STEPS)
      ? { failure: report.failure, playbook: report.playbook }
      : {};
  } catch {
    return {};
  }
}
