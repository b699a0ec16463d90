import { z } from 'zod';
import {
  absolutePathSchema,
  nameOf,
  objectNameSchema,
  refSchema,
  relativePathSchema,
  shortNameSchema,
  uniqueNames,
} from './fields';

/** On a PersistentVolumeClaim: `build` lets builds mount it. */
export const VOLUME_LABEL = 'slipway.dev/volume';

const volumeSchema = z
  .strictObject({
    name: shortNameSchema,
    configMap: refSchema('ConfigMap').optional(),
    secret: z.strictObject({ secretName: nameOf('Secret') }).optional(),
    emptyDir: z.strictObject({}).optional(),
    persistentVolumeClaim: z
      .strictObject({ claimName: objectNameSchema })
      .optional()
      .describe(`A claim labelled \`${VOLUME_LABEL}: build\`.`),
  })
  .refine(
    volume => Object.keys(volume).length === 2,
    'set one of configMap, secret, emptyDir and persistentVolumeClaim',
  );

const mountSchema = z.strictObject({
  name: shortNameSchema.describe('One of `workVolume`.'),
  mountPath: absolutePathSchema.refine(
    path => !/^\/+(workspace\/*$|slipway(\/|$)|$)/.test(path),
    'must not be /, /workspace or in /slipway',
  ),
  subPath: relativePathSchema.optional(),
  readOnly: z.boolean().optional(),
});

const historyLimitSchema = z.int().min(0).max(100);

function isTimeZone(timeZone: string): boolean {
  try {
    return (
      /^[A-Z]/.test(timeZone) &&
      Boolean(new Intl.DateTimeFormat('en', { timeZone }))
    );
  } catch {
    return false;
  }
}

export const jobSpecSchema = z
  .strictObject({
    schedule: z
      .string()
      .max(128)
      .regex(
        /^(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|[-*?,/0-9A-Za-z]+( +[-*?,/0-9A-Za-z]+){4})$/,
        'must be five cron fields, such as "30 2 * * 1-5", or a name such as @daily',
      )
      .optional()
      .describe('When to run, in cron syntax.'),
    timeZone: z
      .string()
      .max(64)
      .refine(isTimeZone, 'must be a time zone such as Europe/Oslo')
      .optional()
      .describe('Of the schedule. Default: UTC.'),
    suspend: z
      .boolean()
      .optional()
      .describe('Start no run by itself. One under way goes on.'),
    successfulJobsHistoryLimit: historyLimitSchema
      .optional()
      .describe('Scheduled runs that stay in the cluster. Default: 3.'),
    failedJobsHistoryLimit: historyLimitSchema
      .optional()
      .describe('Likewise. Default: 1.'),
    workVolume: z
      .array(volumeSchema)
      .max(20)
      .superRefine(uniqueNames())
      .optional()
      .describe('Further volumes.'),
    volumeMounts: z
      .array(mountSchema)
      .max(20)
      .optional()
      .describe('Where every step has them.'),
  })
  .superRefine(({ workVolume = [], volumeMounts = [] }, context) => {
    volumeMounts.forEach(({ name }, index) => {
      if (workVolume.some(volume => volume.name === name)) return;
      context.addIssue({
        code: 'custom',
        path: ['volumeMounts', index, 'name'],
        message: `workVolume has no "${name}"`,
      });
    });
  });

export type JobSpec = z.infer<typeof jobSpecSchema>;
