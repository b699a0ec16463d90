import { z } from 'zod';
import { buildSpecSchema } from './build';
import {
  dataKeySchema,
  imageTemplateSchema,
  keyRefSchema,
  localRefSchema,
  objectNameSchema,
  quantitySchema,
} from './fields';

const BOTH_CREDENTIALS = 'username needs passwordSecretKeyRef';
const ONE_SIZE = 'set either size or resources, not both';

const referencePart = z.string().min(1).max(255).regex(/^\S+$/, {
  error: 'must not hold spaces',
});

const outputImageSchema = z
  .strictObject({
    registry: referencePart.describe('A host, with its port if it has one.'),
    repository: referencePart.describe('The path below that host.'),
    tag: referencePart.describe('May use `${RUN_NUMBER}` and parameters.'),
    username: z.string().min(1).max(255).optional().describe('Who pushes.'),
    passwordSecretKeyRef: keyRefSchema
      .optional()
      .describe(
        "That user's password. Without `username`, a whole Docker config.",
      ),
  })
  .refine(image => !image.username || image.passwordSecretKeyRef, {
    error: BOTH_CREDENTIALS,
  })
  .meta({
    'x-kubernetes-validations': [
      {
        rule: '!has(self.username) || has(self.passwordSecretKeyRef)',
        message: BOTH_CREDENTIALS,
      },
    ],
  });

const volumeSchema = z
  .strictObject({
    size: quantitySchema
      .optional()
      .describe('Room for the unpacked image and the ISO.'),
    resources: z
      .strictObject({ requests: z.strictObject({ storage: quantitySchema }) })
      .optional()
      .describe('The size, as a PersistentVolumeClaim writes it.'),
    storageClassName: objectNameSchema.optional().describe('Its class.'),
    accessModes: z
      .array(z.enum(['ReadWriteOnce', 'ReadWriteOncePod', 'ReadWriteMany']))
      .min(1)
      .max(3)
      .optional()
      .describe('Default: `ReadWriteOnce`.'),
  })
  .refine(volume => volume.size === undefined || !volume.resources, ONE_SIZE)
  .meta({
    'x-kubernetes-validations': [
      { rule: '!(has(self.size) && has(self.resources))', message: ONE_SIZE },
    ],
  });

const NEEDS_OUTPUT = 'must be true: an ISO is the only output';

export const osArtifactSpecSchema = buildSpecSchema.extend({
  imageName: imageTemplateSchema.describe(
    'The root filesystem: an image with a kernel and live-boot.',
  ),
  engine: z
    .enum(['Live'])
    .optional()
    .describe('How the media are made. Default: `Live`.'),
  iso: z
    .boolean()
    .refine(iso => iso, NEEDS_OUTPUT)
    .meta({
      'x-kubernetes-validations': [{ rule: 'self', message: NEEDS_OUTPUT }],
    })
    .optional()
    .describe('Make an ISO that boots on BIOS and UEFI. Default: `true`.'),
  cloudConfigRef: localRefSchema
    .extend({ key: dataKeySchema.optional().describe('Default: `userdata`.') })
    .optional()
    .describe('A Secret with the cloud config to put on the ISO.'),
  outputImage: outputImageSchema
    .optional()
    .describe('An image to push, with the ISO and its checksum in `/build`.'),
  volume: volumeSchema
    .optional()
    .describe('The work volume. Default: `slipway.defaultVolume`.'),
});
export type OSArtifactSpec = z.infer<typeof osArtifactSpecSchema>;
