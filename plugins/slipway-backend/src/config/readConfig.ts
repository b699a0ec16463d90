import type { Config } from '@backstage/config';
import {
  describeIssues,
  issuesOf,
} from '@slipway/backstage-plugin-slipway-common';
import { z } from 'zod';
import { configSchema } from './configSchema';

export type SlipwayConfig = z.output<typeof configSchema> & {
  /** The hosts of Backstage's `integrations`: the only git hosts that the backend contacts. */
  gitHosts: string[];
};
export type RegistryConfig = SlipwayConfig['registries'][number];
export type ClusterConfig = SlipwayConfig['clusters'][number];
export type NamespaceConfig = ClusterConfig['namespaces'][number];

const hostsSchema = z
  .array(z.object({ host: z.string().optional() }))
  .catch([]);

function gitHostsOf(rootConfig: Config): string[] {
  return Object.values(rootConfig.getOptional('integrations') ?? {})
    .flatMap(provider => hostsSchema.parse(provider))
    .flatMap(({ host }) => host ?? []);
}

/** Reads the `slipway` section. A wrong key stops start-up, with its path. */
export function readConfig(rootConfig: Config): SlipwayConfig {
  const result = configSchema.safeParse(
    rootConfig.getOptional('slipway') ?? {},
  );
  if (!result.success) {
    throw new Error(
      `Invalid configuration: ${describeIssues(
        issuesOf(result.error, ['slipway']),
      )}`,
    );
  }
  return { ...result.data, gitHosts: gitHostsOf(rootConfig) };
}
