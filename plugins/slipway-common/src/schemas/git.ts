import { z } from 'zod';
import { refSchema } from './fields';

export const gitAddressSchema = z
  .string()
  .max(512)
  .regex(
    /^(https?:\/\/[^\s@/]+\/[^\s?#]*|ssh:\/\/(\w[-.\w]*@)?\w[-.\w]*(:\d+)?\/\S+|\w[-.\w]*@\w[-.\w]*:[^-\s]\S*)$/,
    'must be an HTTP, HTTPS or SSH address without a password',
  )
  .describe('Its address: `https://…`, `ssh://…` or `user@host:path`.');

export const revisionSchema = z
  .string()
  .max(253)
  .regex(
    /^[A-Za-z0-9_][-A-Za-z0-9_./+@]*$/,
    'must be a branch, a tag or a commit id',
  );

export const repositorySchema = z.strictObject({
  repo: gitAddressSchema,
  revision: revisionSchema
    .optional()
    .describe('A branch, tag or commit. Default: the default branch.'),
  secretRef: refSchema('Secret', ['username', 'password'])
    .optional()
    .describe(
      'A Secret with `username` and `password`, or for SSH `ssh-privatekey` and `known_hosts`.',
    ),
});

export type Repository = z.infer<typeof repositorySchema>;

export const commitSchema = z.object({
  repo: z.string(),
  revision: z.string(),
  commit: z.string(),
  branch: z
    .string()
    .optional()
    .describe('The default branch, where no revision was given.'),
  committedAt: z.int().optional().describe('In seconds since 1970.'),
  ancestors: z
    .array(z.string())
    .optional()
    .describe('The start of the ids of the commits just before it.'),
  content: z
    .string()
    .optional()
    .describe('A hash of the paths that the target is built from.'),
});

export type Commit = z.infer<typeof commitSchema>;
