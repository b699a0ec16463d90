import type {
  KernelMapping,
  KernelModuleSpec,
  ModuleBuild,
  ModuleSign,
} from '@slipway/backstage-plugin-slipway-common';
import { BuildError } from '@slipway/backstage-plugin-slipway-node';
import { RE2JS } from 're2js';

/** How to make one kernel's image: its mapping laid over the defaults. */
export interface Recipe {
  containerImage: string;
  insecureRegistry: boolean;
  build?: {
    configMap: string;
    buildArgs: Record<string, string>;
    secrets: string[];
  };
  sign?: {
    keySecret: string;
    certSecret: string;
    filesToSign: string[];
    unsignedImage?: string;
  };
}

function required<T>(value: T | undefined, field: string): T {
  if (value !== undefined) return value;
  throw new BuildError({
    reason: 'IncompleteMapping',
    message: `Neither the kernel's mapping nor the defaults set ${field}.`,
    hint: `Set ${field} in the mapping, or in the spec for every mapping.`,
  });
}

function fits({ literal, regexp }: KernelMapping, kernel: string): boolean {
  return regexp
    ? RE2JS.compile(regexp).matcher(kernel).find()
    : literal?.replace(/\+$/, '') === kernel;
}

function mergeBuild(base?: ModuleBuild, own?: ModuleBuild): Recipe['build'] {
  if (!base && !own) return undefined;
  const args = [...(base?.buildArgs ?? []), ...(own?.buildArgs ?? [])];
  const secrets = [...(base?.secrets ?? []), ...(own?.secrets ?? [])];
  return {
    configMap: required(
      own?.dockerfileConfigMap ?? base?.dockerfileConfigMap,
      'build.dockerfileConfigMap',
    ).name,
    buildArgs: Object.fromEntries(args.map(arg => [arg.name, arg.value])),
    secrets: [...new Set(secrets.map(({ name }) => name))],
  };
}

function mergeSign(base?: ModuleSign, own?: ModuleSign): Recipe['sign'] {
  if (!base && !own) return undefined;
  const merged = { ...base, ...own };
  required(merged.filesToSign, 'sign.filesToSign');
  return {
    keySecret: required(merged.keySecret, 'sign.keySecret').name,
    certSecret: required(merged.certSecret, 'sign.certSecret').name,
    filesToSign: [
      ...new Set([...(base?.filesToSign ?? []), ...(own?.filesToSign ?? [])]),
    ],
    unsignedImage: merged.unsignedImage,
  };
}

/** Throws a `BuildError` if no mapping fits, or the one that does is incomplete. */
export function resolveMapping(spec: KernelModuleSpec, kernel: string): Recipe {
  const mapping = spec.kernelMappings.find(one => fits(one, kernel));
  if (!mapping) {
    throw new BuildError({
      reason: 'NoMapping',
      message: `No kernel mapping fits ${kernel}.`,
      hint: 'Add a mapping for it, or narrow the selector.',
    });
  }
  const build = mergeBuild(spec.build, mapping.build);
  const sign = mergeSign(spec.sign, mapping.sign);
  if (sign && !build) required(sign.unsignedImage, 'sign.unsignedImage');
  if (build && sign?.unsignedImage) {
    throw new BuildError({
      reason: 'ConflictingMapping',
      message: `The mapping for ${kernel} has both build and sign.unsignedImage.`,
      hint: 'Remove one: what is built is what is signed.',
    });
  }
  const tls = mapping.registryTLS ?? spec.registryTLS;
  return {
    containerImage: required(
      mapping.containerImage ?? spec.containerImage,
      'containerImage',
    ),
    insecureRegistry: Boolean(tls?.insecure || tls?.insecureSkipTLSVerify),
    build,
    sign,
  };
}
