import {
  imageTemplateSchema,
  objectNameSchema,
  shortNameSchema,
} from '@slipway/backstage-plugin-slipway-common';
import { z } from 'zod';

const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false');

/** Which other systems' objects a cluster has Slipway serve. Default: none. */
export const serveSchema = z
  .strictObject({
    kairos: flag.optional(),
    kmm: flag.optional(),
    kubekey: z
      .strictObject({
        image: imageTemplateSchema,
        serviceAccount: objectNameSchema.default('kk-executor'),
      })
      .optional(),
    korifi: z
      .strictObject({
        namespace: shortNameSchema.default('cf'),
        name: objectNameSchema.default('kpack-image-builder'),
        clusterBuilder: objectNameSchema.default('cf-kpack-cluster-builder'),
      })
      .optional(),
  })
  .prefault({});

export type ServeConfig = z.output<typeof serveSchema>;
