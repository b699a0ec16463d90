import { NotFoundError } from '@backstage/errors';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { Cluster } from '../cluster/Cluster';
import type { NamespaceRef } from '../store/RunStore';

export const NO_CLUSTER =
  'Slipway has no cluster. Add one under slipway.clusters in the app config.';

/** The configured clusters, and their namespaces by name. */
export class Clusters {
  constructor(readonly all: Cluster[]) {}

  get namespaces(): BuildNamespace[] {
    return this.all.flatMap(cluster => cluster.namespaces);
  }

  find({ cluster, namespace }: NamespaceRef): BuildNamespace | undefined {
    return this.namespaces.find(
      one => one.cluster === cluster && one.name === namespace,
    );
  }

  get(ref: NamespaceRef): BuildNamespace {
    const found = this.find(ref);
    if (found) return found;
    throw new NotFoundError(
      this.all.length === 0
        ? NO_CLUSTER
        : `slipway.clusters lists no namespace ${ref.namespace} in a cluster ${ref.cluster}.`,
    );
  }
}
