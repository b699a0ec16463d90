import {
  ARTIFACTS_VOLUME,
  type Exporter,
  type ExporterContainer,
  type OSArtifactSpec,
} from '@slipway/backstage-plugin-slipway-common';
import {
  expandImage,
  type Mount,
  type PhasePlan,
  type PlanContext,
  type StepPlan,
} from '@slipway/backstage-plugin-slipway-node';
import { environmentOf, withVariables } from '../userSteps';

type Volumes = Exporter['template']['spec']['volumes'];

function mountsOf(
  { volumeMounts = [] }: ExporterContainer,
  volumes: Volumes = [],
): Mount[] {
  const hasArtifacts = volumeMounts.some(
    ({ name, mountPath }) =>
      name === ARTIFACTS_VOLUME || mountPath === '/artifacts',
  );
  const all = hasArtifacts
    ? volumeMounts
    : [
        ...volumeMounts,
        { name: ARTIFACTS_VOLUME, mountPath: '/artifacts', readOnly: true },
      ];
  return all.map(({ name, mountPath: path, readOnly }): Mount => {
    if (name === ARTIFACTS_VOLUME)
      return { type: 'workspace', path, subPath: 'out', readOnly: true };
    const { configMap, secret } = volumes.find(volume => volume.name === name)!;
    if (configMap) return { type: 'configMap', path, name: configMap.name };
    // Rotating the key to a bucket is no reason to build again.
    if (secret)
      return {
        type: 'secret',
        path,
        name: secret.secretName,
        use: 'credentials',
      };
    return { type: 'scratch', path, name, readOnly };
  });
}

/** Each exporter's JobSpec as a phase, so that it is checked and followed like any other. */
export function exporterPhases({
  spec,
  variables,
}: PlanContext<OSArtifactSpec>): PhasePlan[] {
  return (spec.exporters ?? []).map(
    ({ backoffLimit = 0, completions, template }, index) => {
      const {
        initContainers = [],
        containers,
        volumes,
        serviceAccountName,
      } = template.spec;
      const steps = [...initContainers, ...containers].map(
        (container): StepPlan => ({
          name: container.name,
          image: expandImage(container.image, variables),
          command: container.command?.map(withVariables),
          args: container.args?.map(withVariables),
          env: environmentOf(container.env),
          workingDir: container.workingDir,
          mounts: mountsOf(container, volumes),
          privilege: container.securityContext?.privileged
            ? 'privilegedSteps'
            : undefined,
        }),
      );
      return {
        name: `exporter-${index + 1}`,
        steps,
        retries: backoffLimit,
        completions,
        serviceAccountName,
      };
    },
  );
}
