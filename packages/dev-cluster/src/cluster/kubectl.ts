import { join } from 'node:path';
import { run } from '../system/run.ts';
import { waitFor } from '../system/waitFor.ts';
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

/** `kubectl wait` fails at once on a CRD that has no conditions yet, so it is repeated. */
export async function waitForCrdsIn(
  cluster: ClusterState,
  which: string,
): Promise<void> {
  await waitFor(`${which} to be established`, () =>
    kubectlIn(cluster, ['wait', '--for=condition=Established', which]),
  );
}
