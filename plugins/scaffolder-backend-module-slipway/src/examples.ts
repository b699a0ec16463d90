import type { TemplateExample } from '@backstage/plugin-scaffolder-node';
import { API_VERSION } from '@slipway/backstage-plugin-slipway-common';
import { stringify } from 'yaml';

function example(
  description: string,
  action: string,
  input: object,
): TemplateExample {
  return {
    description,
    example: stringify({
      steps: [
        {
          id: action,
          name: description,
          action: `slipway:build:${action}`,
          input,
        },
      ],
    }),
  };
}

const entityRef = '${{ steps.register.output.entityRef }}';

export const createExamples = [
  example('Create the builds in a file of the workspace', 'create', {
    entityRef,
    path: 'build.yaml',
  }),
  example('Create a pipeline', 'create', {
    entityRef,
    manifests: {
      apiVersion: API_VERSION,
      kind: 'Pipeline',
      metadata: { name: '${{ parameters.name }}' },
      spec: {
        runPolicy: 'Manual',
        steps: [{ name: 'hello', script: 'echo hello' }],
      },
    },
  }),
];

export const runExamples = [
  example("Run the entity's only build, and wait for it", 'run', { entityRef }),
  example('Start one sub-project of a build, and go on', 'run', {
    entityRef,
    name: 'shop',
    target: { subProject: 'web' },
    wait: false,
  }),
];
