import type {
  RunPhase,
  StepStatus,
} from '@slipway/backstage-plugin-slipway-common';

export interface ShownStep {
  /** `phase/step`. */
  id: string;
  phase: string;
  step: StepStatus;
}

/** The chosen step; otherwise the one that failed, or the last that has started. */
export function stepToShow(
  phases: RunPhase[],
  chosenId?: string | null,
): ShownStep {
  const all = phases.flatMap(({ name: phase, steps }) =>
    steps.map(step => ({ id: `${phase}/${step.name}`, phase, step })),
  );
  return (
    all.find(({ id }) => id === chosenId) ??
    all.find(({ step }) => step.state === 'Failed') ??
    all.filter(({ step }) => step.startedAt ?? step.message).at(-1) ??
    all[0]
  );
}
