import type { Config } from '@backstage/config';
import {
  describeIssues,
  issuesOf,
} from '@slipway/backstage-plugin-slipway-common';
import type { z } from 'zod';
import { configSchema } from './configSchema';

export type SlipwayConfig = z.output<typeof configSchema>;
export type RegistryConfig = SlipwayConfig['registries'][number];
export type ClusterConfig = SlipwayConfig['clusters'][number];
export type NamespaceConfig = ClusterConfig['namespaces'][number];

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
  return result.data;
}
