import { InputError } from '@backstage/errors';
import {
  buildRunSpecSchema,
  decodeText,
  objectNameSchema,
  runStateSchema,
} from '@slipway/backstage-plugin-slipway-common';
import express, {
  type Request,
  type RequestHandler,
  type Response,
} from 'express';
import { z } from 'zod';

const MAX_WAIT_SECONDS = 60;
const MAX_BODY = '1mb';

const page = {
  entityRef: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(500).default(100),
  cursor: z.string().optional(),
};

export const buildRefSchema = z.object({
  cluster: z.string(),
  namespace: z.string(),
  kind: z.string(),
  name: objectNameSchema,
});

export const listBuildsSchema = z.object(page);

export const createBuildsSchema = z.object({
  entityRef: page.entityRef,
  // A bare `?dryRun` must never write.
  dryRun: z.preprocess(
    value => (value === '' ? 'true' : value),
    z.stringbool().default(false),
  ),
});

export const listRunsSchema = z.object({
  ...page,
  state: z.preprocess(
    value =>
      value ? [value].flat().flatMap(one => String(one).split(',')) : undefined,
    z.array(runStateSchema).optional(),
  ),
  buildKind: z.string().optional(),
  buildName: z.string().optional(),
  mine: z.stringbool().optional(),
});

export const startRunsSchema = buildRunSpecSchema.pick({
  parameters: true,
  target: true,
});

export const rerunSchema = z.strictObject({
  fromFailedPhase: z.boolean().optional(),
});

export const getPlacementSchema = z.object({
  entityRef: page.entityRef,
  cluster: z.string().optional(),
  namespace: z.string().optional(),
});

export const readLogSchema = z.object({
  cursor: z
    .string()
    .optional()
    .transform(cursor => cursor || undefined),
  wait: z.coerce
    .number()
    .min(0)
    .default(0)
    .transform(wait => Math.min(wait, MAX_WAIT_SECONDS)),
});

const rawParser = express.raw({ type: () => true, limit: MAX_BODY });

/** Reads the body as text whatever type it claims, since curl's default is a form. */
export const readBody: RequestHandler = (request, response, next) =>
  rawParser(request, response, (error?: unknown) =>
    next(
      error &&
        new InputError(
          `The body cannot be read, or is above ${MAX_BODY}: ${(error as Error).message}`,
        ),
    ),
  );

export function textOf({ body }: Request): string {
  return Buffer.isBuffer(body) ? decodeText(body) : '';
}

export function jsonOf(request: Request): unknown {
  try {
    return JSON.parse(textOf(request).trim() || '{}');
  } catch {
    throw new InputError('The body is not valid JSON.');
  }
}

/** Aborts when the client has gone. */
export function signalOf(response: Response): AbortSignal {
  const abort = new AbortController();
  if (response.closed) abort.abort();
  response.once('close', () => abort.abort());
  return abort.signal;
}
