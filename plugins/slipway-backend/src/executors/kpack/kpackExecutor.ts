import { isUnknownType, type Pod } from '@slipway/kube-runtime';
import { createOrGet, findChild } from '../children';
import type { ChildRequest, Executor, Observation } from '../Executor';
import { observePod } from '../podExecutor';
import { WaitError } from '../../planning/WaitError';
import { endOfBuild, kpackBuildType, type KpackBuild } from './resources';

function specOf({ context: { phase }, pod }: ChildRequest): KpackBuild['spec'] {
  const { builderImage, repo, revision, path, env, destination } =
    phase.buildpacks!;
  return {
    tags: [destination],
    builder: { image: builderImage, imagePullSecrets: pod.imagePullSecrets },
    serviceAccountName: pod.serviceAccountName,
    source: { git: { url: repo, revision }, subPath: path },
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    resources: pod.containers[0].resources,
    nodeSelector: pod.nodeSelector,
    tolerations: pod.tolerations,
    activeDeadlineSeconds: pod.activeDeadlineSeconds,
  };
}

function observeBuild(build: KpackBuild, pod?: Pod): Observation {
  const seen: Observation = pod
    ? observePod(pod)
    : { state: 'Running', steps: [] };
  const { steps } = seen;
  const end = endOfBuild(build);
  if (end?.status === 'True') {
    const digest = /@(sha256:[0-9a-f]{64})$/.exec(
      build.status?.latestImage ?? '',
    )?.[1];
    // kpack's word can come before the pod's last status.
    if (pod && seen.state === 'Running') return seen;
    if (digest)
      return {
        state: 'Succeeded',
        steps,
        outputs: [{ images: [{ reference: build.spec.tags[0], digest }] }],
      };
  }
  if (seen.failure) return seen;
  if (end) {
    const failure = {
      reason: 'BuildpacksFailed',
      message:
        `kpack's Build ended without an image. ${end.message ?? ''}`.trim(),
      hint: `See: kubectl describe --namespace ${build.metadata.namespace} builds.kpack.io ${build.metadata.name}`,
    };
    return { state: 'Failed', steps, failure };
  }
  const waiting = pod
    ? seen.waiting
    : {
        reason: 'WaitingForKpack',
        message: 'Waiting for kpack to start the Build.',
      };
  return { state: 'Running', steps, waiting, recheckInMs: seen.recheckInMs };
}

export const kpackExecutor: Executor = {
  kind: 'Build.kpack.io',

  async create(namespace, request) {
    const wanted = { metadata: request.metadata, spec: specOf(request) };
    const build = await createOrGet<KpackBuild>(
      namespace,
      kpackBuildType,
      wanted,
    ).catch(error => {
      throw isUnknownType(error)
        ? new WaitError('WaitingForKpack', 'Waiting for kpack to be installed.')
        : error;
    });
    namespace.kpack.builds.remember(build);
    return build;
  },

  async observe(namespace, child) {
    const { kpack } = namespace;
    const build = await findChild(
      namespace,
      kpack.builds,
      kpackBuildType,
      child,
    );
    return build && observeBuild(build, kpack.podsOfBuild(build)[0]);
  },
};
