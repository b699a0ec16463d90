export interface ResourceType {
  /** Empty for the core group. */
  group: string;
  version: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

function v1(group: string, kind: string, namespaced = true): ResourceType {
  const plural = `${kind.toLowerCase()}s`;
  return { group, version: 'v1', kind, plural, namespaced };
}

export const resourceTypes = {
  pod: v1('', 'Pod'),
  job: v1('batch', 'Job'),
  cronJob: v1('batch', 'CronJob'),
  deployment: v1('apps', 'Deployment'),
  configMap: v1('', 'ConfigMap'),
  secret: v1('', 'Secret'),
  persistentVolumeClaim: v1('', 'PersistentVolumeClaim'),
  node: v1('', 'Node', false),
  namespace: v1('', 'Namespace', false),
  storageClass: {
    ...v1('storage.k8s.io', 'StorageClass', false),
    plural: 'storageclasses',
  },
  lease: v1('coordination.k8s.io', 'Lease'),
  event: v1('', 'Event'),
  customResourceDefinition: v1(
    'apiextensions.k8s.io',
    'CustomResourceDefinition',
    false,
  ),
  selfSubjectAccessReview: v1(
    'authorization.k8s.io',
    'SelfSubjectAccessReview',
    false,
  ),
  selfSubjectRulesReview: v1(
    'authorization.k8s.io',
    'SelfSubjectRulesReview',
    false,
  ),
};

export function apiVersionOf({ group, version }: ResourceType): string {
  return group ? `${group}/${version}` : version;
}

/** The name that kubectl and CRDs use, such as `jobs.batch`. */
export function qualifiedNameOf({
  group,
  plural,
}: Pick<ResourceType, 'group' | 'plural'>): string {
  return group ? `${plural}.${group}` : plural;
}
