import type { EnvVariable } from '@slipway/backstage-plugin-slipway-common';
import type {
  StepPlan,
  StepText,
} from '@slipway/backstage-plugin-slipway-node';

/** Text in which the user means `$(NAME)` as Kubernetes does. */
export function withVariables(text: string): StepText {
  return { withVariables: text };
}

export function environmentOf(variables: EnvVariable[] = []): StepPlan['env'] {
  return Object.fromEntries(
    variables.map(({ name, value, valueFrom }) => {
      if (valueFrom?.secretKeyRef)
        return [name, { kind: 'Secret', ...valueFrom.secretKeyRef }];
      if (valueFrom?.configMapKeyRef)
        return [name, { kind: 'ConfigMap', ...valueFrom.configMapKeyRef }];
      return [name, withVariables(value ?? '')];
    }),
  );
}
