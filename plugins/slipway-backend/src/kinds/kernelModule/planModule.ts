import { createHash } from 'node:crypto';
import type { KernelModuleSpec } from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  expandImage,
  expandVariables,
  parseImageReference,
  type ImageLookup,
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
import { kernelVariables, tagVariables } from './kernelVariables';
import { resolveMapping, type Recipe } from './resolveMapping';

type Context = PlanContext<KernelModuleSpec>;

const WORKSPACE = '/workspace';
const workspace: Mount = { type: 'workspace', path: WORKSPACE };

/** One kernel's recipe, with everything that its phases share worked out. */
interface Module extends Context {
  recipe: Recipe;
  kernel: string;
  architecture: string;
  image: string;
  imageVariables: Record<string, string>;
  pathVariables: Record<string, string>;
}

function resolve(context: Context): Module {
  const { kernel, architecture } = context.target;
  const subject = { ...context, kernel, architecture };
  const imageVariables = { ...context.variables, ...tagVariables(subject) };
  const recipe = resolveMapping(context.spec, kernel);
  const image = expandImage(recipe.containerImage, imageVariables);
  const { tag, digest } = parseImageReference(image);
  const isMade = Boolean(recipe.build ?? recipe.sign);
  if (isMade ? !tag || digest : !tag && !digest) {
    throw new BuildError({
      reason: 'InvalidImageName',
      message: `"${image}" needs a tag${isMade ? ' and no digest' : ''}.`,
      hint: 'End containerImage with :${KERNEL_FULL_VERSION}.',
    });
  }
  return {
    ...subject,
    recipe,
    image,
    imageVariables,
    pathVariables: { ...context.variables, ...kernelVariables(subject) },
  };
}

/** Where the build waits for its signature, so that the final tag is never unsigned. */
function intermediateImage({ image, namespace, name }: Module): string {
  const { host, repository, tag = '' } = parseImageReference(image);
  const owner = createHash('sha256')
    .update(`${namespace}/${name}/${tag}`)
    .digest('hex');
  return `${host}/${repository}:${tag.slice(0, 100)}_unsigned_${owner.slice(0, 10)}`;
}

function registriesOf(module: Module): Record<string, string> {
  const { host } = parseImageReference(module.image);
  const { registries } = module.settings;
  return registryEnv(
    module.recipe.insecureRegistry
      ? [...registries.filter(r => r.host !== host), { host, insecure: true }]
      : registries,
  );
}

function pushMounts({ spec }: Module): Mount[] {
  const secret = spec.imageRepoSecret;
  return secret ? [dockerConfigMount('push', secret.name)] : [];
}

function buildPhase(
  module: Module,
  build: NonNullable<Recipe['build']>,
  destination: string,
): PhasePlan {
  const { spec, kernel, pathVariables, recipe } = module;
  const buildArgs = Object.entries({ ...build.buildArgs, ...pathVariables });
  const modules = `${(spec.dirName ?? '/opt').replace(/\/+$/, '')}/lib/modules/${kernel}`;
  return {
    name: 'build',
    nodeSelector: { 'kubernetes.io/arch': module.architecture },
    steps: [
      {
        name: 'compile',
        runsBuildah: true,
        command: ['slipway-build-image'],
        args: buildArgs.map(([name, value]) => `${name}=${value}`),
        env: registriesOf(module),
        workingDir: WORKSPACE,
        mounts: [
          workspace,
          { type: 'scratch', path: '/var/lib/containers', name: 'storage' },
          {
            type: 'configMap',
            path: '/slipway/context',
            name: build.configMap,
          },
          ...build.secrets.map((name): Mount => ({
            type: 'secret',
            path: `/slipway/secrets/${name}`,
            name,
            use: 'input',
          })),
          ...pullSecretMounts(spec),
        ],
      },
      {
        name: 'push',
        trusted: true,
        command: ['slipway-push-module'],
        args: [destination],
        env: {
          ...registriesOf(module),
          KERNEL: kernel,
          MODULE_NAME: spec.moduleName ?? '',
          MODULE_FOLDER: modules,
          IS_OUTPUT: String(!recipe.sign),
        },
        workingDir: WORKSPACE,
        mounts: [workspace, ...pushMounts(module)],
      },
    ],
  };
}

function signPhase(
  module: Module,
  sign: NonNullable<Recipe['sign']>,
  source: string,
): PhasePlan {
  const keyMount = (key: string, name: string): Mount => ({
    type: 'secret',
    path: `/slipway/signing/${key}`,
    name,
    use: 'signing',
    files: { [key]: key },
  });
  return {
    name: 'sign',
    steps: [
      {
        name: 'sign',
        trusted: true,
        command: ['slipway-sign-modules'],
        args: [
          source,
          module.image,
          ...sign.filesToSign.map(path =>
            expandVariables(path, module.pathVariables),
          ),
        ],
        env: {
          ...registriesOf(module),
          ARCH: module.architecture,
          SOURCE_IS_OWN: String(Boolean(module.recipe.build)),
        },
        workingDir: WORKSPACE,
        mounts: [
          workspace,
          keyMount('key', sign.keySecret),
          keyMount('cert', sign.certSecret),
          ...pullSecretMounts(module.spec),
          ...pushMounts(module),
        ],
      },
    ],
  };
}

export function planModule(context: Context): RunPlan {
  const module = resolve(context);
  const { image, imageVariables } = module;
  const { build, sign } = module.recipe;
  const built = sign ? intermediateImage(module) : image;
  const phases: PhasePlan[] = [];
  if (build) phases.push(buildPhase(module, build, built));
  if (sign) {
    const source = sign.unsignedImage
      ? expandImage(sign.unsignedImage, imageVariables)
      : built;
    phases.push(signPhase(module, sign, source));
  }
  if (phases.length === 0) {
    throw new BuildError({
      reason: 'NothingToBuild',
      message: `The mapping for ${module.kernel} has neither build nor sign, so it only names ${image}.`,
      hint: 'Push that image, or add build to the mapping.',
    });
  }
  return { phases, pushes: [image], cleanUp: true };
}

export function lookUpModule(context: Context): ImageLookup {
  const { image, recipe, spec } = resolve(context);
  return {
    reference: image,
    secret: spec.imageRepoSecret?.name,
    prebuilt: !recipe.build && !recipe.sign,
  };
}
