import { z } from 'zod';
import {
  configMapKeySchema,
  imageTemplateSchema,
  LIST_KEYED_BY_NAME,
  MULTILINE,
  secretKeySchema,
  shortNameSchema,
  uniqueNames,
} from './fields';

const ONE_VALUE = 'set either value or valueFrom';
const ONE_SOURCE = 'set either secretKeyRef or configMapKeyRef';
const ONE_PROGRAM = 'set either script or command, not both';
const NEEDS_PROGRAM = 'set script or command, or an image with an entrypoint';

export const envSchema = z
  .strictObject({
    name: z
      .string()
      .max(253)
      .regex(
        /^[A-Za-z_][A-Za-z0-9_]*$/,
        'must be letters, digits and "_", and not start with a digit',
      )
      .describe("The variable's name."),
    value: z
      .string()
      .max(32_768)
      .optional()
      .describe('Its value. `$(NAME)` expands a parameter or an earlier one.'),
    valueFrom: z
      .strictObject({
        secretKeyRef: secretKeySchema
          .optional()
          .describe('A Secret labelled `slipway.dev/secret: build`.'),
        configMapKeyRef: configMapKeySchema.optional().describe('A ConfigMap.'),
      })
      .refine(from => !from.secretKeyRef !== !from.configMapKeyRef, ONE_SOURCE)
      .meta({
        'x-kubernetes-validations': [
          {
            rule: 'has(self.secretKeyRef) != has(self.configMapKeyRef)',
            message: ONE_SOURCE,
          },
        ],
      })
      .optional()
      .describe('Where to read its value.'),
  })
  .refine(env => env.value === undefined || !env.valueFrom, ONE_VALUE)
  .meta({
    'x-kubernetes-validations': [
      { rule: '!(has(self.value) && has(self.valueFrom))', message: ONE_VALUE },
    ],
  });

export type EnvVariable = z.infer<typeof envSchema>;

const stepSchema = z
  .strictObject({
    name: shortNameSchema.describe('Unique among the steps.'),
    image: imageTemplateSchema
      .optional()
      .describe('Default: the toolbox image.'),
    script: z
      .string()
      .min(1)
      .max(32_768)
      .meta(MULTILINE)
      .optional()
      .describe(
        'Run by `/bin/sh -e`, or by the program on its `#!` line. The image needs `/bin/sh` either way.',
      ),
    command: z
      .array(z.string())
      .min(1)
      .optional()
      .describe('A program and its arguments. `$(NAME)` expands a variable.'),
    args: z
      .array(z.string())
      .optional()
      .describe('Further arguments, for the command or the script.'),
    env: z
      .array(envSchema)
      .max(100)
      .optional()
      .describe('Environment variables.'),
  })
  .refine(step => !(step.script && step.command), ONE_PROGRAM)
  .refine(step => step.script || step.command || step.image, NEEDS_PROGRAM)
  .meta({
    'x-kubernetes-validations': [
      {
        rule: '!(has(self.script) && has(self.command))',
        message: ONE_PROGRAM,
      },
      {
        rule: 'has(self.script) || has(self.command) || has(self.image)',
        message: NEEDS_PROGRAM,
      },
    ],
  });
export type PipelineStep = z.infer<typeof stepSchema>;

export function stepsSchema(max: number): z.ZodArray<typeof stepSchema> {
  return z
    .array(stepSchema)
    .min(1)
    .max(max)
    .superRefine(uniqueNames())
    .meta(LIST_KEYED_BY_NAME);
}
