import { z } from 'zod';
import { buildArgsSchema, buildSpecSchema } from './build';
import {
  cacheSchema,
  checkRules,
  dockerConfigRefSchema,
  imageTemplateSchema,
  LIST_KEYED_BY_NAME,
  MULTILINE,
  nameOf,
  objectNameSchema,
  refSchema,
  relativePathSchema,
  shortNameSchema,
  uniqueNames,
} from './fields';
import { repositorySchema } from './git';
import { stepsSchema } from './steps';

const ONE_METHOD = 'set at most one of dockerfile, templateRef and buildpacks';

const subProjectSchema = z
  .strictObject({
    name: shortNameSchema.describe('Unique in the build.'),
    path: relativePathSchema
      .optional()
      .describe("Its folder, which is the build's context. Default: the root."),
    image: imageTemplateSchema
      .optional()
      .describe(
        "Below the Registry's address, or with a host of its own. Default: its name. Default tag: `${GIT_COMMIT}`.",
      ),
    dockerfile: z
      .string()
      .min(1)
      .max(1024)
      .refine(
        path => !path.split('/').includes('..'),
        'must not hold "..": start with / for the root of the repository',
      )
      .optional()
      .describe(
        "From `path`, or with a leading `/` from the repository's root. Default: `Dockerfile`.",
      ),
    templateRef: refSchema('BuildTemplate')
      .optional()
      .describe("A BuildTemplate: the namespace's own, or else a shared one."),
    buildpacks: z
      .strictObject({ builder: nameOf('Builder').describe('A ready builder.') })
      .optional()
      .describe('Have kpack build it.'),
    buildArgs: buildArgsSchema
      .optional()
      .describe(
        "Build arguments, which are also variables for a template's steps and for buildpacks.",
      ),
    watchPaths: z
      .array(relativePathSchema)
      .max(20)
      .optional()
      .describe('Further files and folders whose change rebuilds it.'),
    deploy: z
      .strictObject({
        deployment: objectNameSchema.describe(
          "Its name, in the build's namespace.",
        ),
        container: shortNameSchema
          .optional()
          .describe('Default: its only one.'),
      })
      .optional()
      .describe('A Deployment that gets the image, by digest.'),
  })
  .refine(
    one =>
      [one.dockerfile, one.templateRef, one.buildpacks].filter(Boolean)
        .length <= 1,
    ONE_METHOD,
  )
  .meta({
    'x-kubernetes-validations': [
      {
        rule: '[has(self.dockerfile), has(self.templateRef), has(self.buildpacks)].filter(x, x).size() <= 1',
        message: ONE_METHOD,
      },
    ],
  });

export type SubProject = z.infer<typeof subProjectSchema>;

export const sourceBuildSpecSchema = buildSpecSchema
  .extend({
    git: repositorySchema.describe('The repository.'),
    registryRef: refSchema('Registry')
      .optional()
      .describe('The Registry that images are pushed to.'),
    subProjects: z
      .array(subProjectSchema)
      .min(1)
      .max(50)
      .superRefine(uniqueNames())
      .meta(LIST_KEYED_BY_NAME)
      .describe('The images of the repository. Each has its own runs.'),
    cache: cacheSchema
      .optional()
      .describe(
        "Keep each sub-project's layers on a volume, for its next build.",
      ),
  })
  .superRefine(({ registryRef, subProjects }, context) => {
    subProjects.forEach(({ image }, index) => {
      if (image || registryRef) return;
      context.addIssue({
        code: 'custom',
        path: ['subProjects', index, 'image'],
        message: 'is required without registryRef',
      });
    });
  });

export type SourceBuildSpec = z.infer<typeof sourceBuildSpecSchema>;

export const buildTemplateSpecSchema = z
  .strictObject({
    description: z.string().max(1024).optional().describe('What it is for.'),
    steps: stepsSchema(10)
      .optional()
      .describe("Run in order, in the sub-project's folder."),
    dockerfile: z
      .string()
      .min(1)
      .max(32_768)
      .meta(MULTILINE)
      .optional()
      .describe(
        "The text of the Dockerfile that is built after the steps. Default: the folder's `Dockerfile`, which a step may write.",
      ),
  })
  .superRefine(
    checkRules(({ steps, dockerfile }) => [
      ['steps', !steps && !dockerfile, 'set steps, dockerfile or both'],
      [
        'steps',
        steps?.some(({ name }) => ['clone', 'image', 'push'].includes(name)),
        "the names clone, image and push are taken by Slipway's own steps",
      ],
    ]),
  );

export type BuildTemplateSpec = z.infer<typeof buildTemplateSpecSchema>;

export const registrySpecSchema = z.strictObject({
  address: z
    .string()
    .max(255)
    .regex(
      /^[a-z0-9][-a-z0-9.]*(:\d+)?(\/[a-z0-9][-a-z0-9._]*)*\/?$/,
      'must be a host and path without scheme or tag, such as registry.example.com/team',
    )
    .describe('The host, and the path that images go below.'),
  secretRef: dockerConfigRefSchema
    .optional()
    .describe('A Docker config Secret. Each push reads it afresh.'),
});

export type RegistrySpec = z.infer<typeof registrySpecSchema>;
