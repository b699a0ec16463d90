import {
  pipelineSpecSchema,
  type PipelineSpec,
  type PipelineStep,
} from '@slipway/backstage-plugin-slipway-common';
import {
  expandImage,
  type BuildKind,
  type StepPlan,
} from '@slipway/backstage-plugin-slipway-node';
import { environmentOf, withVariables } from '../userSteps';

const WORKSPACE = '/workspace';
const SCRIPTS = '/slipway/scripts';

// $0 is the file, $1 the script, and the rest the command that runs it.
const WRITE_AND_RUN = 'printf "%s\\n" "$1" >"$0" && shift && exec "$@"';

function scriptCommand(name: string, source: string): string[] {
  // A script saved on Windows would otherwise fail with "\r: not found".
  const script = source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const interpreter = /^#!(.*\S.*)/.exec(script)?.[1].trim().split(/\s+/);
  const file = `${SCRIPTS}/${name}`;
  return [
    ...['/bin/sh', '-c', WRITE_AND_RUN, file, script],
    ...(interpreter ?? ['/bin/sh', '-e']),
    file,
  ];
}

function planStep(
  step: PipelineStep,
  variables: Record<string, string>,
): StepPlan {
  return {
    name: step.name,
    image: step.image && expandImage(step.image, variables),
    command: step.script
      ? scriptCommand(step.name, step.script)
      : step.command?.map(withVariables),
    args: step.args?.map(withVariables),
    env: environmentOf(step.env),
    workingDir: WORKSPACE,
    mounts: [
      { type: 'workspace', path: WORKSPACE },
      { type: 'scratch', path: SCRIPTS, name: 'scripts' },
    ],
  };
}

export const pipelineKind: BuildKind<PipelineSpec> = {
  kind: 'Pipeline',
  plural: 'pipelines',
  description: 'Runs steps in order, in one workspace.',
  specSchema: pipelineSpecSchema,
  defaultRunPolicy: () => 'OnCreate',
  plan: ({ spec, variables }) => ({
    phases: [
      { name: 'run', steps: spec.steps.map(step => planStep(step, variables)) },
    ],
  }),
  describe: ({ state }) => ({ phase: state }),
};
