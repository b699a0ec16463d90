import { z } from 'zod';
import { conditionSchema, objectNameSchema, timestampSchema } from './fields';

export const builderInfoSpecSchema = z.strictObject({
  clusterBuilder: objectNameSchema
    .optional()
    .describe(
      'The kpack ClusterBuilder to follow. Without it, the status is left to another build system.',
    ),
});
export type BuilderInfoSpec = z.infer<typeof builderInfoSpecSchema>;

const timestamps = {
  creationTimestamp: timestampSchema.describe(
    'When the ClusterBuilder was created.',
  ),
  updatedTimestamp: timestampSchema.describe(
    'When this entry was last seen to change.',
  ),
};

const buildpack = {
  name: z.string().describe("The buildpack's id."),
  version: z.string().describe('Its resolved version.'),
};

export const builderInfoStatusSchema = z.object({
  observedGeneration: z.int().optional(),
  stacks: z
    .array(
      z.object({
        name: z.string().describe("The stack's id."),
        description: z.string().describe('Empty for kpack.'),
        ...timestamps,
      }),
    )
    .describe("The builder's stack, once it is known."),
  buildpacks: z
    .array(
      z.object({
        ...buildpack,
        stack: z.string().describe("The stack's id."),
        ...timestamps,
      }),
    )
    .describe('The first buildpack of each group, as Korifi lists them.'),
  groups: z
    .array(
      z.object({
        buildpacks: z
          .array(
            z.object({
              ...buildpack,
              optional: z.boolean().describe('The group can match without it.'),
            }),
          )
          .describe('Every member of the group.'),
      }),
    )
    .optional()
    .describe('The detection order: the first group that matches builds.'),
  conditions: z.array(conditionSchema).optional(),
});
export type BuilderInfoStatus = z.infer<typeof builderInfoStatusSchema>;
