import {
  BuildError,
  FINGERPRINT_LABEL,
} from '@slipway/backstage-plugin-slipway-node';
import { isUnknownType } from '@slipway/kube-runtime';
import type { BuildNamespace } from '../../cluster/BuildNamespace';
import { createOrGet, findChild } from '../children';
import type { ChildRequest, Executor, Observation } from '../Executor';
import { copyOf, resourcesOf, type PodContext } from '../podSpec';
import { policyDenied } from '../../planning/policyDenied';
import { withDriverToolkit } from './driverToolkit';
import {
  hasBuildEnded,
  openshiftBuildType,
  type OpenShiftBuild,
} from './resources';

/** The container of OpenShift's build pod. */
const OPENSHIFT_STEP = 'docker-build';

async function sourceOf(
  namespace: BuildNamespace,
  context: PodContext,
): Promise<{ dockerfile?: string; [field: string]: unknown }> {
  const { git, configMap } = context.phase.imageBuild!;
  if (git) {
    const { repo: uri, revision: ref = 'HEAD', contextDir, secretRef } = git;
    return {
      type: 'Git',
      git: { uri, ref },
      contextDir,
      sourceSecret: secretRef,
    };
  }
  const name = copyOf(context, 'ConfigMap', configMap!);
  const { data } = (await namespace.readData('ConfigMap', name)) ?? {};
  const dockerfile = data?.dockerfile ?? data?.Dockerfile;
  if (dockerfile)
    return {
      type: 'Dockerfile',
      dockerfile,
      configMaps: [{ configMap: { name } }],
    };
  throw new BuildError({
    reason: 'NoDockerfile',
    message: 'There is no Dockerfile to build.',
    hint: 'Put it in the ConfigMap under the key "dockerfile".',
  });
}

async function specOf(
  namespace: BuildNamespace,
  { context, pod }: ChildRequest,
): Promise<OpenShiftBuild['spec']> {
  const plan = context.phase.imageBuild!;
  // OpenShift would use the account `builder`, which can push to the whole namespace.
  if (!pod.serviceAccountName) {
    throw policyDenied(
      'An OpenShift Build needs a service account, and the build names none.',
      "Set serviceAccountName to one of the namespace's serviceAccounts, such as builder.",
    );
  }
  const source = await sourceOf(namespace, context);
  const buildArgs = await withDriverToolkit(namespace, plan, source.dockerfile);
  return {
    serviceAccount: pod.serviceAccountName,
    mountTrustedCA: true,
    nodeSelector: pod.nodeSelector,
    resources: resourcesOf(context.spec),
    completionDeadlineSeconds: pod.activeDeadlineSeconds,
    source: source as OpenShiftBuild['spec']['source'],
    strategy: {
      type: 'Docker',
      dockerStrategy: {
        forcePull: true,
        dockerfilePath: plan.git?.dockerfile,
        pullSecret: pod.imagePullSecrets?.[0],
        buildArgs: Object.entries(buildArgs).map(([name, value]) => ({
          name,
          value,
        })),
        volumes: plan.secrets.map((name, index) => ({
          name: `secret-${index}`,
          source: {
            type: 'Secret',
            secret: { secretName: copyOf(context, 'Secret', name) },
          },
          mounts: [{ destinationPath: `/run/secrets/${name}` }],
        })),
      },
    },
    output: {
      to: { kind: 'DockerImage', name: plan.destination },
      pushSecret: plan.pushSecret && { name: plan.pushSecret },
      imageLabels: [
        {
          name: FINGERPRINT_LABEL,
          value: context.variables.SLIPWAY_FINGERPRINT,
        },
      ],
    },
  };
}

function observeBuild(build: OpenShiftBuild): Observation {
  const {
    phase,
    reason,
    message,
    startTimestamp: startedAt,
    completionTimestamp: finishedAt,
  } = build.status ?? {};
  const step = { name: OPENSHIFT_STEP, startedAt, finishedAt };
  if (phase === 'Complete') {
    const git = build.spec.source?.git;
    const commit = build.spec.revision?.git?.commit;
    const commits =
      git && commit ? [{ repo: git.uri, revision: git.ref, commit }] : [];
    return {
      state: 'Succeeded',
      steps: [{ ...step, state: 'Succeeded' }],
      outputs: [{ commits }],
    };
  }
  if (hasBuildEnded(build)) {
    const failure = {
      reason: reason ?? `Build${phase}`,
      message: `OpenShift's Build ended as ${phase}. ${message ?? ''}`.trim(),
      hint: `See its log, or: oc describe build ${build.metadata.name}`,
      step: OPENSHIFT_STEP,
    };
    return { state: 'Failed', steps: [{ ...step, state: 'Failed' }], failure };
  }
  if (phase === 'Running')
    return { state: 'Running', steps: [{ ...step, state: 'Running' }] };
  const waiting = message
    ? { reason: reason ?? 'WaitingForOpenShift', message }
    : undefined;
  return { state: 'Running', steps: [], waiting };
}

function notOpenShift(): BuildError {
  return new BuildError({
    reason: 'NotOpenShift',
    message: 'The cluster does not run OpenShift Builds.',
    hint: "Ask the portal's operator to check the cluster's imageBuilder.",
  });
}

export const openshiftExecutor: Executor = {
  kind: openshiftBuildType.kind,

  async create(namespace, request) {
    const wanted = {
      metadata: request.metadata,
      spec: await specOf(namespace, request),
    };
    const build = await createOrGet<OpenShiftBuild>(
      namespace,
      openshiftBuildType,
      wanted,
    ).catch(error => {
      throw isUnknownType(error) ? notOpenShift() : error;
    });
    namespace.openshift?.builds.remember(build);
    return build;
  },

  async observe(namespace, child) {
    const cache = namespace.openshift?.builds;
    if (!cache)
      return { state: 'Failed', steps: [], failure: notOpenShift().failure };
    const build = await findChild(namespace, cache, openshiftBuildType, child);
    return build && observeBuild(build);
  },
};
