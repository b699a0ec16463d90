import type { BuildSpec } from '@slipway/backstage-plugin-slipway-common';
import type { PlanSettings } from '../BuildKind';
import type { Mount } from '../plan';

/** The toolbox's scripts merge every `config.json` below it; a later folder wins. */
export const AUTH_FOLDER = '/slipway/auth';

export function dockerConfigMount(
  folder: string,
  name: string,
  use: 'credentials' | 'artifacts' = 'credentials',
  key: string = '.dockerconfigjson',
): Mount {
  return {
    type: 'secret',
    path: `${AUTH_FOLDER}/${folder}`,
    name,
    use,
    files: { 'config.json': key },
  };
}

/** `imagePullSecrets`, for the tools that pull inside a step. */
export function pullSecretMounts(spec: BuildSpec): Mount[] {
  return (spec.imagePullSecrets ?? []).map(({ name }, index) =>
    dockerConfigMount(`pull-${index}`, name),
  );
}

/** Tells the toolbox's scripts how to reach each registry. */
export function registryEnv(
  registries: PlanSettings['registries'],
): Record<string, string> {
  return { SLIPWAY_REGISTRIES: JSON.stringify(registries) };
}
