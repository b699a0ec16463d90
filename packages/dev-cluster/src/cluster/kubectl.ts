import { join } from 'node:path';
import { run } from '../system/run.ts';
import { filesOf, type ClusterState } from './state.ts';

/** Runs kubectl as the administrator, without reading or writing `~/.kube`. */
export function kubectlIn(
  cluster: ClusterState,
  args: string[],
  input?: string,
): Promise<string> {
  return run(join(cluster.kubernetesTools, 'bin/kubectl'), args, {
    input,
    env: {
      KUBECONFIG: filesOf(cluster.folder).kubeconfig,
      KUBECACHEDIR: join(cluster.folder, 'kubectl-cache'),
      KUBERC: 'off',
      no_proxy: '*',
      NO_PROXY: '*',
    },
  });
}
