import { z } from 'zod';
import {
  imageTemplateSchema,
  nameOf,
  objectNameSchema,
  refSchema,
  shortNameSchema,
  uniqueNames,
} from './fields';
import { envSchema } from './steps';

/** The volume that holds the media. Slipway supplies it, read-only. */
export const ARTIFACTS_VOLUME = 'artifacts';

const containerSchema = z.strictObject({
  name: shortNameSchema,
  image: imageTemplateSchema,
  command: z.array(z.string()).optional(),
  args: z.array(z.string()).optional(),
  env: z.array(envSchema).max(100).optional(),
  workingDir: z.string().optional(),
  volumeMounts: z
    .array(
      z.strictObject({
        name: shortNameSchema.describe('One of `volumes`, or `artifacts`.'),
        mountPath: z.string().regex(/^\//, 'must be an absolute path'),
        readOnly: z.boolean().optional(),
      }),
    )
    .max(20)
    .optional(),
  securityContext: z
    .strictObject({
      privileged: z
        .boolean()
        .optional()
        .describe('Only where the namespace allows `privilegedSteps`.'),
    })
    .optional(),
});
export type ExporterContainer = z.infer<typeof containerSchema>;

const volumeSchema = z
  .strictObject({
    name: shortNameSchema.refine(
      name => name !== ARTIFACTS_VOLUME,
      'is supplied by Slipway',
    ),
    configMap: refSchema('ConfigMap').optional(),
    secret: z.strictObject({ secretName: nameOf('Secret') }).optional(),
    emptyDir: z.strictObject({}).optional(),
  })
  .refine(
    volume => Object.keys(volume).length === 2,
    'set one of configMap, secret and emptyDir',
  );

const podSchema = z
  .strictObject({
    restartPolicy: z.enum(['Never']).optional(),
    serviceAccountName: objectNameSchema
      .optional()
      .describe("Default: the build's."),
    initContainers: z.array(containerSchema).max(5).optional(),
    containers: z
      .array(containerSchema)
      .length(1, 'must be one; put earlier steps in initContainers'),
    volumes: z
      .array(volumeSchema)
      .max(20)
      .superRefine(uniqueNames())
      .optional(),
  })
  .superRefine(({ initContainers = [], containers, volumes = [] }, context) => {
    const report = (message: string): void =>
      context.addIssue({ code: 'custom', message });
    const all = [...initContainers, ...containers];
    const known = [ARTIFACTS_VOLUME, ...volumes.map(({ name }) => name)];
    if (new Set(all.map(({ name }) => name)).size < all.length)
      report('two containers have the same name');
    for (const { name } of all.flatMap(one => one.volumeMounts ?? [])) {
      if (!known.includes(name)) report(`has no volume "${name}"`);
    }
  });

/** The part of a JobSpec that a build may use. */
export const exporterSchema = z.strictObject({
  backoffLimit: z.int().min(0).max(10).optional().describe('Default: 0.'),
  completions: z
    .int()
    .min(1)
    .max(10)
    .optional()
    .describe('Run one after the other.'),
  template: z.strictObject({ spec: podSchema }),
});
export type Exporter = z.infer<typeof exporterSchema>;
