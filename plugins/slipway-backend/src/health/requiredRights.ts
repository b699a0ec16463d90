import { API_GROUP } from '@slipway/backstage-plugin-slipway-common';
import { builderInfoType, clusterBuilderType } from '../builders/resources';
import { kpackBuildType } from '../executors/kpack/resources';
import {
  DRIVER_TOOLKIT,
  imageStreamType,
  openshiftBuildType,
} from '../executors/openshift/resources';
import {
  buildTemplateKind,
  supportingKinds,
} from '../supports/supportingKinds';
import { buildRunType } from '../cluster/resources';

/** The Lease in the system namespace that chooses a cluster's leader. */
export const LEASE_NAME = 'slipway';

export interface Right {
  group: string;
  resources: string[];
  verbs: string[];
  /** Only the object of this name. */
  name?: string;
}

export interface RequiredRights {
  buildNamespace: Right[];
  systemNamespace: Right[];
  cluster: Right[];
}

const READ = ['get', 'list', 'watch'];

export function rightsOnBuilds(plurals: string[]): Right[] {
  return [
    right(API_GROUP, plurals, [...READ, 'create', 'update', 'delete']),
    right(API_GROUP, plurals.map(statusOf), ['update']),
  ];
}

/** Lets the health check see whether that class exists. */
export function storageClassRight(name: string): Right {
  return { ...right('storage.k8s.io', ['storageclasses'], ['get']), name };
}

/** For people with kubectl. Only the backend writes statuses and BuilderInfos. */
export function userRights(
  builds: string[],
): Record<'viewer' | 'editor', Right[]> {
  const resources = [
    ...builds,
    buildRunType.plural,
    ...supportingKinds.map(({ plural }) => plural),
  ];
  return {
    viewer: [right(API_GROUP, resources, READ)],
    editor: [
      right(API_GROUP, resources, [
        ...READ,
        'create',
        'update',
        'patch',
        'delete',
      ]),
    ],
  };
}

/** All that the backend may do. The chart's rules and the health check come from it. */
export function requiredRights(
  kinds: Array<{ plural: string }>,
): RequiredRights {
  const builds = kinds.map(({ plural }) => plural).sort();
  const runs = buildRunType.plural;
  return {
    buildNamespace: [
      ...rightsOnBuilds(builds),
      right(API_GROUP, [runs], [...READ, 'create', 'patch', 'delete']),
      right(API_GROUP, [statusOf(runs)], ['update']),
      right(
        API_GROUP,
        supportingKinds.map(({ plural }) => plural),
        [...READ, 'create', 'update'],
      ),
      right('', ['pods'], [...READ, 'create', 'patch', 'delete']),
      right('', ['pods/log'], ['get']),
      right('batch', ['jobs'], [...READ, 'create', 'patch', 'delete']),
      right(
        'batch',
        ['cronjobs'],
        [...READ, 'create', 'update', 'patch', 'delete'],
      ),
      right(
        kpackBuildType.group,
        [kpackBuildType.plural],
        [...READ, 'create', 'delete'],
      ),
      right(
        '',
        ['persistentvolumeclaims'],
        ['get', 'create', 'patch', 'delete'],
      ),
      right(
        '',
        ['configmaps', 'secrets'],
        [...READ, 'create', 'update', 'delete'],
      ),
      right('', ['events'], ['create', 'patch']),
    ],
    systemNamespace: [
      // RBAC cannot limit `create` to one name.
      right('coordination.k8s.io', ['leases'], ['create']),
      {
        ...right('coordination.k8s.io', ['leases'], ['get', 'update']),
        name: LEASE_NAME,
      },
      right(API_GROUP, [buildTemplateKind.plural], ['list', 'watch']),
      right(
        API_GROUP,
        [builderInfoType.plural],
        ['list', 'watch', 'create', 'delete'],
      ),
      right(API_GROUP, [statusOf(builderInfoType.plural)], ['update']),
    ],
    cluster: [
      right('', ['nodes'], ['list', 'watch']),
      right(
        clusterBuilderType.group,
        [clusterBuilderType.plural],
        ['list', 'watch'],
      ),
    ],
  };
}

function right(group: string, resources: string[], verbs: string[]): Right {
  return { group, resources, verbs };
}

function statusOf(resource: string): string {
  return `${resource}/status`;
}

/** What a cluster with `imageBuilder: openshift` needs beside those. */
export const OPENSHIFT_RIGHTS = {
  openshiftBuilds: [
    right(
      openshiftBuildType.group,
      ['builds'],
      [...READ, 'create', 'patch', 'delete'],
    ),
    right(openshiftBuildType.group, ['builds/docker'], ['create']),
  ],
  /** In the namespace `openshift`. */
  driverToolkit: [
    {
      ...right(imageStreamType.group, ['imagestreams'], ['get']),
      name: DRIVER_TOOLKIT.name,
    },
  ],
};

/** What a namespace that allows `deploy` needs. */
export const DEPLOY_RIGHTS = [
  right('apps', ['deployments'], ['get', 'update']),
];
