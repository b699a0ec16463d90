import type { Config } from '@backstage/config';
import type { ClusterSource } from '@slipway/kube-runtime';

const PER_USER_PROVIDERS = ['aks', 'google', 'oidc'];
const USE_KUBECONFIG =
  'Give Slipway a kubeconfig instead; it may use an exec plugin, as for EKS or GKE.';

function listedClusters(rootConfig: Config): Config[] {
  return (
    rootConfig.getOptionalConfigArray('kubernetes.clusterLocatorMethods') ?? []
  )
    .filter(method => method.getOptionalString('type') === 'config')
    .flatMap(method => method.getOptionalConfigArray('clusters') ?? []);
}

/** How to reach a cluster of Backstage's `kubernetes` config. An error's message completes the key that names it. */
export function kubernetesCluster(
  rootConfig: Config,
  name: string,
): ClusterSource {
  const clusters = listedClusters(rootConfig);
  const cluster = clusters.find(one => one.getOptionalString('name') === name);
  if (!cluster) {
    const names = clusters.map(one => one.getOptionalString('name')).join(', ');
    throw new Error(
      `kubernetes.clusterLocatorMethods lists no cluster ${name} under type: config. It has: ${names || 'none'}.`,
    );
  }
  const provider =
    cluster.getOptionalString('authProvider') ??
    cluster.getOptional<Record<string, string>>('authMetadata')?.[
      'kubernetes.io/auth-provider'
    ] ??
    'serviceAccount';
  if (PER_USER_PROVIDERS.includes(provider)) {
    throw new Error(
      `${name} has the authProvider ${provider}, which signs in as each user, and builds go on when no user is there. ${USE_KUBECONFIG}`,
    );
  }
  if (provider !== 'serviceAccount') {
    throw new Error(
      `${name} has the authProvider ${provider}, and only serviceAccount can be shared. ${USE_KUBECONFIG}`,
    );
  }
  const token = cluster.getOptionalString('serviceAccountToken');
  // As in the Kubernetes plugin, no token means the account of the backend's own pod.
  if (!token) return { inCluster: true };
  return {
    url: cluster.getString('url'),
    token,
    caData: cluster.getOptionalString('caData'),
    caFile: cluster.getOptionalString('caFile'),
    skipTLSVerify: cluster.getOptionalBoolean('skipTLSVerify'),
  };
}
