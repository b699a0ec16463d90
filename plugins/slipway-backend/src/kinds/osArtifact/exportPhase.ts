import {
  architectureOf,
  mediaOf,
  type ImageDestination,
  type OSArtifactSpec,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  dockerConfigMount,
  expandImage,
  parseImageReference,
  registryEnv,
  trustedStep,
  type Mount,
  type PhasePlan,
  type PlanContext,
  type StepPlan,
} from '@slipway/backstage-plugin-slipway-node';

type Context = PlanContext<OSArtifactSpec>;

const PASSWORD_FOLDER = '/slipway/password';
const RETRIES = 3;
const MAX_TAG_LENGTH = 128;

function invalidDestination(message: string, hint: string): BuildError {
  return new BuildError({ reason: 'InvalidImageName', message, hint });
}

function referenceOf(
  { registry, repository, tag }: ImageDestination,
  { variables }: Context,
): string {
  const image = expandImage(`${registry}/${repository}:${tag}`, variables);
  if (!parseImageReference(image).digest) return image;
  throw invalidDestination(
    `"${image}" has a digest, so nothing can be pushed to it.`,
    'Give it a plain tag.',
  );
}

export function pushedImages(context: Context): string[] {
  const { outputImage, systemImage } = context.spec;
  const images = [outputImage, systemImage].flatMap(one =>
    one ? referenceOf(one, context) : [],
  );
  if (new Set(images).size === images.length) return images;
  throw invalidDestination(
    `outputImage and systemImage are both ${images[0]}.`,
    'Give them different tags.',
  );
}

function credentialMounts({
  username,
  passwordSecretKeyRef: secret,
}: ImageDestination): Mount[] {
  if (!secret) return [];
  const { name, key } = secret;
  return username
    ? [
        {
          type: 'secret',
          path: PASSWORD_FOLDER,
          name,
          use: 'credentials',
          files: { password: key },
        },
      ]
    : [dockerConfigMount('push', name, 'credentials', key)];
}

function pushStep(
  context: Context,
  name: string,
  command: string[],
  destination: ImageDestination,
): StepPlan {
  const { username } = destination;
  return trustedStep(name, command, {
    args: [
      referenceOf(destination, context),
      ...(username ? [username, `${PASSWORD_FOLDER}/password`] : []),
    ],
    env: {
      ...registryEnv(context.settings.registries),
      ARCH: architectureOf(context.spec),
    },
    mounts: credentialMounts(destination),
  });
}

function filesStep({ spec, settings, runName }: Context): StepPlan | undefined {
  const { artifactRepository, artifactSecret, registries } = settings;
  if (!artifactRepository || mediaOf(spec).length === 0) return undefined;
  // The end of a run's name is what makes it unique.
  const tag = runName.slice(-MAX_TAG_LENGTH).replace(/^[-.]+/, '');
  return trustedStep(
    'files',
    ['slipway-push-artifact', `${artifactRepository}:${tag}`],
    {
      env: registryEnv(registries),
      mounts: artifactSecret
        ? [dockerConfigMount('push', artifactSecret, 'artifacts')]
        : [],
    },
  );
}

export function exportPhase(context: Context): PhasePlan | undefined {
  const { outputImage, systemImage } = context.spec;
  const steps = [
    systemImage &&
      pushStep(
        context,
        'system',
        ['slipway-push-layout', 'system'],
        systemImage,
      ),
    outputImage &&
      pushStep(context, 'image', ['slipway-push-files-image'], outputImage),
    filesStep(context),
  ].filter(step => step !== undefined);
  return steps.length > 0
    ? { name: 'export', steps, retries: RETRIES }
    : undefined;
}
