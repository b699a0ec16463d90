import {
  osArtifactSpecSchema,
  type OSArtifactSpec,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  expandImage,
  parseImageReference,
  type BuildKind,
  type Mount,
  type PhasePlan,
  type PlanContext,
  type RunPlan,
} from '@slipway/backstage-plugin-slipway-node';
import {
  dockerConfigMount,
  pullSecretMounts,
  registryEnv,
} from '../registryAccess';

type Context = PlanContext<OSArtifactSpec>;

const WORKSPACE = '/workspace';
const CLOUD_CONFIG_FOLDER = '/slipway/cloud-config';
const PASSWORD_FOLDER = '/slipway/password';
const EXPORT_RETRIES = 3;
const MAX_TAG_LENGTH = 128;
// A file name has 255 bytes, and the step's report 2 kB.
const MAX_FILE_STEM_LENGTH = 100;

function buildPhase({ name, spec, variables, settings }: Context): PhasePlan {
  const config = spec.cloudConfigRef;
  const configMounts: Mount[] = config
    ? [
        {
          type: 'secret',
          path: CLOUD_CONFIG_FOLDER,
          name: config.name,
          use: 'input',
          files: { userdata: config.key ?? 'userdata' },
        },
      ]
    : [];
  return {
    name: 'build',
    steps: [
      {
        name: 'iso',
        trusted: true,
        command: ['slipway-build-iso'],
        args: [
          expandImage(spec.imageName, variables),
          name.slice(0, MAX_FILE_STEM_LENGTH),
          ...(config ? [`${CLOUD_CONFIG_FOLDER}/userdata`] : []),
        ],
        env: registryEnv(settings.registries),
        workingDir: WORKSPACE,
        mounts: [
          { type: 'workspace', path: WORKSPACE },
          ...configMounts,
          ...pullSecretMounts(spec),
        ],
      },
    ],
  };
}

function outputImageOf({ spec, variables }: Context): string | undefined {
  if (!spec.outputImage) return undefined;
  const { registry, repository, tag } = spec.outputImage;
  const image = expandImage(`${registry}/${repository}:${tag}`, variables);
  if (parseImageReference(image).digest) {
    throw new BuildError({
      reason: 'InvalidImageName',
      message: `"${image}" has a digest, so nothing can be pushed to it.`,
      hint: 'Give outputImage a plain tag.',
    });
  }
  return image;
}

function outputImageMounts({ outputImage }: OSArtifactSpec): Mount[] {
  const secret = outputImage?.passwordSecretKeyRef;
  if (!secret) return [];
  if (!outputImage.username) {
    return [dockerConfigMount('push', secret.name, 'credentials', secret.key)];
  }
  return [
    {
      type: 'secret',
      path: PASSWORD_FOLDER,
      name: secret.name,
      use: 'credentials',
      files: { password: secret.key },
    },
  ];
}

function exportPhase(context: Context, image?: string): PhasePlan | undefined {
  const { spec, settings, runName } = context;
  const { artifactRepository, artifactSecret } = settings;
  const username = spec.outputImage?.username;
  const shared = {
    trusted: true,
    env: registryEnv(settings.registries),
    workingDir: WORKSPACE,
  };
  const workspace: Mount = { type: 'workspace', path: WORKSPACE };
  const steps: PhasePlan['steps'] = [];
  if (image) {
    steps.push({
      ...shared,
      name: 'image',
      command: ['slipway-push-files-image'],
      args: [
        image,
        ...(username ? [username, `${PASSWORD_FOLDER}/password`] : []),
      ],
      mounts: [workspace, ...outputImageMounts(spec)],
    });
  }
  if (artifactRepository) {
    // The end of a run's name is what makes it unique.
    const tag = runName.slice(-MAX_TAG_LENGTH).replace(/^[-.]+/, '');
    steps.push({
      ...shared,
      name: 'files',
      command: ['slipway-push-artifact'],
      args: [`${artifactRepository}:${tag}`],
      mounts: artifactSecret
        ? [workspace, dockerConfigMount('push', artifactSecret, 'artifacts')]
        : [workspace],
    });
  }
  return steps.length > 0
    ? { name: 'export', steps, retries: EXPORT_RETRIES }
    : undefined;
}

function plan(context: Context): RunPlan {
  const { volume } = context.spec;
  const image = outputImageOf(context);
  const exporting = exportPhase(context, image);
  return {
    phases: [buildPhase(context), ...(exporting ? [exporting] : [])],
    volume: {
      size: (volume?.size ?? volume?.resources?.requests.storage)?.toString(),
      storageClassName: volume?.storageClassName,
      accessModes: volume?.accessModes,
    },
    pushes: image ? [image] : [],
  };
}

export const osArtifactKind: BuildKind<OSArtifactSpec> = {
  kind: 'OSArtifact',
  plural: 'osartifacts',
  description: 'Turns a container image into bootable media.',
  specSchema: osArtifactSpecSchema,
  defaultRunPolicy: () => 'OnChange',
  plan,
  describe({ state, targets }) {
    const isExporting = targets.some(one => one.runningPhase === 'export');
    const phases = {
      Pending: 'Pending',
      Running: isExporting ? 'Exporting' : 'Building',
      Succeeded: 'Ready',
      Failed: 'Error',
    };
    return { phase: phases[state] };
  },
};
