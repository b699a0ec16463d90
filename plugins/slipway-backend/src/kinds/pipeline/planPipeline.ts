import type {
  JobSpec,
  PipelineSpec,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  type Mount,
  type PlanContext,
  type RunPlan,
  type StepPlan,
} from '@slipway/backstage-plugin-slipway-node';
import { cloneStep, sourcePhase, UNKNOWN_COMMIT } from '../gitSteps';
import { dockerConfigMount, registryEnv } from '../registryAccess';
import { trustedStep, WORKSPACE } from '../toolboxSteps';
import { userStep, type UserStepContext } from '../userSteps';
import { playbookSteps } from './playbookSteps';

type Context = PlanContext<PipelineSpec>;

const RESULTS: Mount = {
  type: 'scratch',
  path: '/slipway/results',
  name: 'results',
};
// The clone leaves HEAD detached, so the file holds the commit's id.
const EXPORT_COMMIT =
  '[ -n "${GIT_COMMIT:-}" ] || read -r GIT_COMMIT </workspace/.git/HEAD; export GIT_COMMIT; ';

function volumeMountsOf({
  workVolume = [],
  volumeMounts = [],
}: JobSpec = {}): Mount[] {
  return volumeMounts.map(
    ({ name, mountPath: path, subPath, readOnly }): Mount => {
      const {
        configMap,
        secret,
        persistentVolumeClaim: claim,
      } = workVolume.find(one => one.name === name)!;
      const place = { path, subPath, readOnly };
      if (configMap)
        return { ...place, type: 'configMap', name: configMap.name };
      if (secret)
        return {
          ...place,
          type: 'secret',
          name: secret.secretName,
          use: 'input',
        };
      if (claim) return { ...place, type: 'claim', name: claim.claimName };
      return { ...place, type: 'scratch', name: `volume-${name}` };
    },
  );
}

function publishStep({ spec, settings }: Context): StepPlan {
  const { results = [], files = [] } = spec.outputs!;
  const { artifactRepository, artifactSecret, registries } = settings;
  if (files.length > 0 && !artifactRepository) {
    throw new BuildError({
      reason: 'NoArtifactRepository',
      message:
        'The namespace has no artifactRepository to keep outputs.files in.',
      hint: "Remove outputs.files, or ask the portal's operator for one.",
    });
  }
  return trustedStep('publish', ['slipway-publish', ...files], {
    env: {
      ...registryEnv(registries),
      RESULT_NAMES: results.join(' '),
      ARTIFACT_REPOSITORY: artifactRepository ?? '',
    },
    mounts: [
      RESULTS,
      ...(files.length > 0 && artifactSecret
        ? [dockerConfigMount('push', artifactSecret, 'artifacts')]
        : []),
    ],
  });
}

/** A script reads the commit from the clone. Anything else needs it before the pod is made. */
function needsCommitFirst({
  steps = [],
  image,
  jobSpec,
}: PipelineSpec): boolean {
  const fields = [image, steps.map(({ script: _, ...rest }) => rest)];
  return !jobSpec?.schedule && JSON.stringify(fields).includes('GIT_COMMIT');
}

export function planPipeline(context: Context): RunPlan {
  const { spec, target, variables } = context;
  const { project, outputs } = spec;
  const git = project && {
    repo: project.addr,
    revision: target.revision ?? project.revision,
    secretRef: project.secretRef,
  };
  const source = git && needsCommitFirst(spec) && sourcePhase(git);

  const shared: UserStepContext = {
    variables: source
      ? { GIT_COMMIT: UNKNOWN_COMMIT, ...variables }
      : variables,
    prelude: git && EXPORT_COMMIT,
    workingDir: WORKSPACE,
    env: outputs && { RESULTS: RESULTS.path },
    mounts: [
      { type: 'workspace', path: WORKSPACE },
      ...(outputs ? [RESULTS] : []),
      ...volumeMountsOf(spec.jobSpec),
    ],
  };
  const steps = [
    ...(git
      ? [
          cloneStep(
            { ...git, revision: variables.GIT_COMMIT ?? git.revision },
            WORKSPACE,
            { env: { WRITABLE: 'true' } },
          ),
        ]
      : []),
    ...(spec.steps?.map(step => userStep(step, shared)) ??
      playbookSteps(context, shared)),
    ...(outputs ? [publishStep(context)] : []),
  ];
  return { phases: [...(source ? [source] : []), { name: 'run', steps }], git };
}
