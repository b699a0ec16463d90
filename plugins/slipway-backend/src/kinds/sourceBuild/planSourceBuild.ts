import type {
  RegistrySpec,
  SourceBuildSpec,
  SubProject,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  cacheOf,
  cloneStep,
  DEPLOY_STEP,
  dockerConfigMount,
  dockerfileStep,
  expandVariables,
  KPACK_STEPS,
  parseImageReference,
  pullSecretMounts,
  registryEnv,
  sourcePhase,
  trustedStep,
  UNKNOWN_COMMIT,
  WORKSPACE,
  type PhasePlan,
  type PlanContext,
  type RunPlan,
} from '@slipway/backstage-plugin-slipway-node';
import { posix } from 'node:path';
import { userStep } from '../userSteps';

/** One sub-project at one commit. */
interface Source extends PlanContext<SourceBuildSpec> {
  subProject: SubProject;
  commit: string;
  /** Both from the repository's root. */
  folder: string;
  dockerfile: string;
  image: string;
  buildArgs: Record<string, string>;
}

const CHECKOUT = '/slipway/checkout';

function imageOf(
  template: string,
  variables: Record<string, string>,
  registry?: RegistrySpec,
): string {
  const name = expandVariables(template, variables);
  const hasHost = /^([^/]*[.:][^/]*|localhost)\//.test(name);
  const whole =
    registry && !hasHost
      ? `${registry.address.replace(/\/$/, '')}/${name}`
      : name;
  const { tag, digest } = parseImageReference(whole);
  if (!digest) return tag ? whole : `${whole}:${variables.GIT_COMMIT}`;
  throw new BuildError({
    reason: 'InvalidImageName',
    message: `"${whole}" has a digest, so nothing can be pushed to it.`,
    hint: 'Give it a plain tag.',
  });
}

function sourceOf(context: PlanContext<SourceBuildSpec>): Source {
  const subProject = context.spec.subProjects.find(
    ({ name }) => name === context.target.subProject,
  )!;
  const {
    name,
    path = '.',
    image = name,
    dockerfile = 'Dockerfile',
    buildArgs = [],
  } = subProject;
  const variables = { GIT_COMMIT: UNKNOWN_COMMIT, ...context.variables };
  const folder = posix.join(path, '.');
  return {
    ...context,
    variables,
    subProject,
    commit: variables.GIT_COMMIT,
    folder,
    dockerfile: posix.join(
      dockerfile.startsWith('/') ? '.' : folder,
      dockerfile,
    ),
    image: imageOf(image, variables, context.supports.Registry),
    buildArgs: Object.fromEntries(buildArgs.map(one => [one.name, one.value])),
  };
}

function buildInPod(source: Source): PhasePlan {
  const { spec, supports, settings, variables, folder, buildArgs } = source;
  const { BuildTemplate: template, Registry: registry } = supports;
  const checkout = { type: 'workspace', subPath: 'source' } as const;
  const pullMounts = pullSecretMounts(spec);
  const env = registryEnv(settings.registries);
  const steps = [
    cloneStep({ ...spec.git, revision: source.commit }, `${WORKSPACE}/source`),
    ...(template?.steps ?? []).map(step =>
      userStep(step, {
        variables,
        env: buildArgs,
        workingDir: posix.join(WORKSPACE, folder),
        mounts: [{ ...checkout, path: WORKSPACE }],
      }),
    ),
    dockerfileStep('image', {
      args: { ...variables, ...buildArgs },
      env: {
        ...env,
        CONTEXT: posix.join(CHECKOUT, folder),
        DOCKERFILE: posix.join(CHECKOUT, source.dockerfile),
        DOCKERFILE_TEXT: template?.dockerfile ?? '',
      },
      mounts: [{ ...checkout, path: CHECKOUT }, ...pullMounts],
      usesCache: Boolean(spec.cache),
    }),
    trustedStep('push', ['slipway-push-built', source.image], {
      env,
      mounts: [
        ...pullMounts,
        ...(registry?.secretRef
          ? [dockerConfigMount('push', registry.secretRef.name)]
          : []),
      ],
    }),
  ];
  return { name: 'build', steps };
}

function buildWithKpack({
  spec,
  supports,
  variables,
  commit,
  folder,
  buildArgs,
  image,
}: Source): PhasePlan {
  return {
    name: 'build',
    steps: KPACK_STEPS.map(name => ({ name })),
    serviceAccountName: spec.serviceAccountName,
    buildpacks: {
      builderImage: supports.Builder!.image,
      repo: spec.git.repo,
      revision: commit,
      path: folder === '.' ? undefined : folder,
      env: { ...variables, ...buildArgs },
      destination: image,
    },
  };
}

function deployPhases({
  subProject: { deploy },
  outputs,
  image,
}: Source): PhasePlan[] {
  if (!deploy) return [];
  const digest = outputs?.images.at(-1)?.digest;
  const { host, repository } = parseImageReference(image);
  return [
    {
      name: 'deploy',
      steps: [{ name: DEPLOY_STEP }],
      deploy: {
        ...deploy,
        image: digest ? `${host}/${repository}@${digest}` : '',
        commit: outputs?.commits?.[0],
      },
    },
  ];
}

export function planSourceBuild(
  context: PlanContext<SourceBuildSpec>,
): RunPlan {
  const source = sourceOf(context);
  const { spec, target, subProject, supports } = source;
  const git = { ...spec.git, revision: target.revision ?? spec.git.revision };
  const paths = [
    source.folder,
    source.dockerfile,
    ...(subProject.watchPaths ?? []).map(path => posix.join(path, '.')),
  ];
  return {
    phases: [
      sourcePhase(git, paths),
      subProject.buildpacks ? buildWithKpack(source) : buildInPod(source),
      ...deployPhases(source),
    ],
    pushes: [source.image],
    cache: subProject.buildpacks ? undefined : cacheOf(spec),
    git: { ...git, paths },
    pollSecret: supports.Registry?.secretRef?.name,
    cleanUp: true,
  };
}
