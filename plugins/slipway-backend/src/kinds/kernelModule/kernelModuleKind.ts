import {
  kernelModuleSpecSchema,
  kernelModuleStatusSchema,
  type KernelModuleSpec,
  type KernelModuleStatus,
} from '@slipway/backstage-plugin-slipway-common';
import {
  expandVariables,
  isBuildError,
  type BuildKind,
  type DescribeContext,
  type Target,
  type TargetsContext,
} from '@slipway/backstage-plugin-slipway-node';
import { tagVariables } from './kernelVariables';
import { lookUpModule, planModule } from './planModule';
import { resolveMapping } from './resolveMapping';
import { selectKernels, type SelectedKernel } from './selectKernels';

type Context = TargetsContext<KernelModuleSpec>;
type KernelState = KernelModuleStatus['kernels'][number]['state'];

/** Parameters and the run's number are the same for every kernel, so they stay as names. */
function imageShape(template: string, values: Record<string, string>): string {
  const names = template.match(/\b(PARAM_\w+|RUN_NUMBER)\b/g) ?? [];
  return expandVariables(template, {
    ...Object.fromEntries(names.map(name => [name, `$${name}`])),
    ...values,
  });
}

function targetOf(
  context: Context,
  { kernel, architecture }: SelectedKernel,
): Target & { pushesTo?: string } {
  const target = { kernel, architecture };
  const { moduleName, dirName } = context.spec;
  try {
    const variables = tagVariables({ ...context, ...target });
    const { containerImage, build, sign } = resolveMapping(
      context.spec,
      kernel,
    );
    const image = imageShape(containerImage, variables);
    return {
      target,
      inputs: { containerImage, build, sign, moduleName, dirName },
      pushesTo: build || sign ? image : undefined,
    };
  } catch (error) {
    if (!isBuildError(error)) throw error;
    return { target, inputs: undefined, problem: error.failure };
  }
}

function targets(context: Context): Target[] {
  const all = selectKernels(context.spec, context.nodes).map(kernel =>
    targetOf(context, kernel),
  );
  return all.map(({ pushesTo, ...own }) => {
    const rival = all.find(
      other =>
        pushesTo && other.pushesTo === pushesTo && other.target !== own.target,
    );
    if (!rival) return own;
    const { kernel, architecture } = rival.target;
    return {
      ...own,
      problem: {
        reason: 'SharedImage',
        message: `${kernel} on ${architecture} would also be pushed to ${pushesTo}.`,
        hint: 'Use ${KERNEL_FULL_VERSION} in containerImage, and ${ARCH} if the nodes differ in architecture.',
      },
    };
  });
}

function stateOf(
  state: DescribeContext<unknown>['state'],
  isSigning: boolean,
): KernelState {
  const states = {
    Pending: 'Pending',
    Running: isSigning ? 'Signing' : 'Building',
    Succeeded: 'Ready',
    Failed: 'Error',
  } as const;
  return states[state];
}

function describe(
  context: DescribeContext<KernelModuleSpec>,
): KernelModuleStatus & { phase: string } {
  const { build } = context;
  const selected = build ? selectKernels(build.spec, build.nodes) : [];
  const kernels = context.targets.map(status => {
    const { kernel, architecture } = status.target;
    return {
      version: kernel,
      architecture,
      nodes:
        selected.find(
          one => one.kernel === kernel && one.architecture === architecture,
        )?.nodes ?? 0,
      image: status.image,
      digest: status.digest,
      state: stateOf(status.state, status.runningPhase === 'sign'),
      message: status.message,
    };
  });
  const isSigning = !kernels.some(({ state }) => state === 'Building');
  return { phase: stateOf(context.state, isSigning), kernels };
}

export const kernelModuleKind: BuildKind<KernelModuleSpec> = {
  kind: 'KernelModule',
  plural: 'kernelmodules',
  description: 'Builds and signs a module for each kernel that nodes run.',
  specSchema: kernelModuleSpecSchema,
  statusSchema: kernelModuleStatusSchema,
  needsNodes: true,
  serial: true,
  defaultRunPolicy: () => 'OnChange',
  targets,
  plan: planModule,
  existingImage: lookUpModule,
  describe,
};
