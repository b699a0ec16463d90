import { z } from 'zod';
import { buildSpecSchema } from './build';
import {
  checkRules,
  imageTemplateSchema,
  refSchema,
  relativePathSchema,
  secretKeySchema,
  type FieldRule,
} from './fields';
import { gitAddressSchema, repositorySchema } from './git';
import { jobSpecSchema } from './jobSpec';
import { stepsSchema } from './steps';

const ONE_PROGRAM = 'set either steps or playbook';
// A pod's containers share 12 kB in which to report.
const MAX_REPORTING_STEPS = 20;

const tagsSchema = z
  .array(
    z
      .string()
      .regex(/^[^-\s,][^\s,]*$/, 'must be one tag, without spaces or commas')
      .max(253),
  )
  .max(50);

const outputsSpecSchema = z.strictObject({
  results: z
    .array(
      z
        .string()
        .regex(
          /^[A-Za-z][-A-Za-z0-9_]{0,62}$/,
          'must be letters, digits, "-" and "_"',
        ),
    )
    .max(20)
    .optional()
    .describe('Short texts that steps write to `$RESULTS/<name>`.'),
  files: z
    .array(
      relativePathSchema.regex(
        /(^|\/)[A-Za-z0-9][-A-Za-z0-9._+]*$/,
        'must end in a plain file name',
      ),
    )
    .max(10)
    .refine(
      paths =>
        new Set(paths.map(path => path.split('/').at(-1))).size ===
        paths.length,
      'two files have the same name',
    )
    .optional()
    .describe('Files in the workspace, to download.'),
});

const fieldsSchema = buildSpecSchema.extend({
  project: repositorySchema
    .omit({ repo: true })
    .extend({ addr: gitAddressSchema })
    .optional()
    .describe('A repository to clone into the workspace.'),
  steps: stepsSchema(50)
    .optional()
    .describe('Run in order, in the shared folder `/workspace`.'),
  playbook: z
    .string()
    .max(1024)
    .regex(/^[^-]/, 'must be a path')
    .optional()
    .describe(
      'The path of an Ansible playbook, in the project or on a volume.',
    ),
  inventoryRef: refSchema('Inventory')
    .optional()
    .describe('An Inventory. Default: only `localhost`.'),
  configRef: refSchema('ConfigMap', ['vars.yml'])
    .optional()
    .describe('A ConfigMap of extra variables.'),
  tags: tagsSchema.optional().describe('Run only the tasks with these tags.'),
  skipTags: tagsSchema.optional().describe('Skip the tasks with these tags.'),
  limit: z
    .string()
    .min(1)
    .max(1024)
    .optional()
    .describe('A pattern of hosts. `$(PARAM_NAME)` expands a parameter.'),
  checkMode: z
    .boolean()
    .optional()
    .describe('Show what would change, and change nothing.'),
  vaultPasswordRef: secretKeySchema
    .optional()
    .describe('A Secret with the password of Ansible Vault.'),
  becomePasswordRef: secretKeySchema
    .optional()
    .describe('A Secret with the password for `become`.'),
  image: imageTemplateSchema
    .optional()
    .describe(
      'An image with `ansible-playbook` and `python3`. Default: the toolbox.',
    ),
  outputs: outputsSpecSchema
    .optional()
    .describe('What a run publishes once it has succeeded.'),
  jobSpec: jobSpecSchema
    .optional()
    .describe('A schedule, and further volumes.'),
});

export type PipelineSpec = z.infer<typeof fieldsSchema>;

/** The fields that mean something only beside `playbook`. */
export const PLAYBOOK_FIELDS = [
  'inventoryRef',
  'configRef',
  'tags',
  'skipTags',
  'limit',
  'checkMode',
  'vaultPasswordRef',
  'becomePasswordRef',
  'image',
] as const;

function rulesFor(spec: PipelineSpec): FieldRule<PipelineSpec>[] {
  const { steps, playbook, project, outputs, jobSpec, parameters = [] } = spec;
  const has = (step: string): boolean =>
    Boolean(steps?.some(({ name }) => name === step));
  return [
    ['steps', !steps === !playbook, ONE_PROGRAM],
    [
      'steps',
      project && has('clone'),
      'the name clone is taken by the step that clones the project',
    ],
    [
      'steps',
      outputs && has('publish'),
      'the name publish is taken by the step that publishes the outputs',
    ],
    [
      'steps',
      (project || outputs) && (steps?.length ?? 0) > MAX_REPORTING_STEPS,
      `may be up to ${MAX_REPORTING_STEPS} beside project or outputs`,
    ],
    [
      'playbook',
      playbook && !project && !jobSpec?.volumeMounts?.length,
      'needs project, or a volume in jobSpec that holds it',
    ],
    ['pollInterval', spec.pollInterval && !project, 'needs project'],
    [
      'parameters',
      jobSpec?.schedule && parameters.some(one => one.default === undefined),
      'each needs a default, for the scheduled runs',
    ],
    ...PLAYBOOK_FIELDS.map((field): FieldRule<PipelineSpec> => [
      field,
      spec[field] && !playbook,
      'needs playbook',
    ]),
  ];
}

export const pipelineSpecSchema = fieldsSchema
  .superRefine(checkRules(rulesFor))
  .meta({
    'x-kubernetes-validations': [
      { rule: 'has(self.steps) != has(self.playbook)', message: ONE_PROGRAM },
    ],
  });
