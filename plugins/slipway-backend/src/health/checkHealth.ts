import {
  API_GROUP,
  type ClusterHealth,
  type MissingRight,
} from '@slipway/backstage-plugin-slipway-common';
import type { KubeClient } from '@slipway/kube-runtime';
import { builderInfoType } from '../builders/resources';
import { DRIVER_TOOLKIT } from '../executors/openshift/resources';
import { supportingKinds } from '../supports/supportingKinds';
import { checkStorage } from './checkStorage';
import { findMissingRights } from './findMissingRights';
import {
  DEPLOY_RIGHTS,
  OPENSHIFT_RIGHTS,
  requiredRights,
  storageClassRight,
  type Right,
} from './requiredRights';
import { buildRunType } from '../cluster/resources';

const TIMEOUT_MS = 10_000;
const SCOPES_AT_ONCE = 8;

export interface HealthCheckOptions {
  client: KubeClient;
  config: {
    name: string;
    systemNamespace: string;
    imageBuilder: string;
    namespaces: Array<{ name: string; allow: string[] }>;
  };
  kinds: Array<{ plural: string }>;
  furtherRights: Array<{ namespace: string; rights: Right[] }>;
  /** `slipway.defaultVolume.storageClassName`. */
  storageClassName?: string;
  /** The identity that holds the Lease. */
  leader?: string;
}

/** Asks the cluster what Slipway lacks there. It needs no rights, and never rejects. */
export async function checkHealth(
  options: HealthCheckOptions,
): Promise<ClusterHealth> {
  const {
    config: { name },
    leader,
  } = options;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const missing = await missingCrds(options, signal);
    return {
      name,
      reachable: true,
      crds: { installed: missing.length === 0, missing },
      missingRights: await missingRights(options, signal),
      storageClass: await checkStorage(options.client, {
        className: options.storageClassName,
        namespace: options.config.namespaces[0]?.name,
        signal,
      }),
      leader,
    };
  } catch (error) {
    return {
      name,
      reachable: false,
      error: signal.aborted
        ? `The cluster did not answer within ${TIMEOUT_MS / 1000} s`
        : (error as Error).message,
      crds: { installed: false, missing: [] },
      missingRights: [],
      leader,
    };
  }
}

async function missingCrds(
  { client, kinds }: HealthCheckOptions,
  signal: AbortSignal,
): Promise<string[]> {
  const served = await client.discover(buildRunType, { signal });
  return [...kinds, ...supportingKinds, buildRunType, builderInfoType]
    .filter(({ plural }) => !served.includes(plural))
    .map(({ plural }) => `${plural}.${API_GROUP}`);
}

async function missingRights(
  {
    client,
    config,
    kinds,
    furtherRights,
    storageClassName,
  }: HealthCheckOptions,
  signal: AbortSignal,
): Promise<MissingRight[]> {
  const required = requiredRights(kinds);
  const isOpenShift = config.imageBuilder === 'openshift';
  const scopes = [
    ...(isOpenShift
      ? [
          {
            namespace: DRIVER_TOOLKIT.namespace,
            rights: OPENSHIFT_RIGHTS.driverToolkit,
          },
        ]
      : []),
    {
      rights: [
        ...required.cluster,
        ...(storageClassName ? [storageClassRight(storageClassName)] : []),
      ],
    },
    ...furtherRights,
    { namespace: config.systemNamespace, rights: required.systemNamespace },
    ...config.namespaces.map(({ name, allow }) => ({
      namespace: name,
      rights: [
        ...required.buildNamespace,
        ...(allow.includes('deploy') ? DEPLOY_RIGHTS : []),
        ...(isOpenShift ? OPENSHIFT_RIGHTS.openshiftBuilds : []),
      ],
    })),
  ];
  const missing: MissingRight[] = [];
  for (let start = 0; start < scopes.length; start += SCOPES_AT_ONCE) {
    const batch = scopes.slice(start, start + SCOPES_AT_ONCE);
    const found = await Promise.all(
      batch.map(scope => findMissingRights(client, { ...scope, signal })),
    );
    missing.push(...found.flat());
  }
  return missing;
}
