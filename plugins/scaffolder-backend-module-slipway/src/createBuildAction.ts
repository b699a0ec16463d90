import { resolveSafeChildPath } from '@backstage/backend-plugin-api';
import { InputError } from '@backstage/errors';
import { createTemplateAction } from '@backstage/plugin-scaffolder-node';
import {
  decodeText,
  type BuildRef,
} from '@slipway/backstage-plugin-slipway-common';
import { readFile, stat } from 'node:fs/promises';
import { createExamples } from './examples';
import { rethrowCause, type Portal } from './Portal';

const MAX_FILE_BYTES = 1 << 20;

async function manifestsOf(
  { manifests, path }: { manifests?: unknown; path?: string },
  workspace: string,
): Promise<string> {
  if ((manifests === undefined) === (path === undefined))
    throw new InputError('Give either manifests or path.');
  if (path === undefined) {
    return typeof manifests === 'string'
      ? manifests
      : JSON.stringify({ kind: 'List', items: [manifests].flat() });
  }
  const file = resolveSafeChildPath(workspace, path);
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile() || found.size > MAX_FILE_BYTES)
    throw new InputError(`The workspace has no file ${path} of up to 1 MB.`);
  return decodeText(await readFile(file));
}

export function createBuildAction(portal: Portal) {
  return createTemplateAction({
    id: 'slipway:build:create',
    description:
      "Creates an entity's builds, with the ConfigMaps, Secrets and other objects that they name.",
    examples: createExamples,
    supportsDryRun: true,
    schema: {
      input: {
        entityRef: z =>
          z
            .string()
            .describe('The entity. It may have only just been registered.'),
        manifests: z =>
          z
            .union([z.string(), z.record(z.any()), z.array(z.record(z.any()))])
            .optional()
            .describe('YAML or JSON text, one manifest, or a list.'),
        path: z =>
          z.string().optional().describe('Or a file of them in the workspace.'),
      },
      output: {
        builds: z =>
          z
            .array(
              z.object({
                cluster: z.string(),
                namespace: z.string(),
                kind: z.string(),
                name: z.string(),
              }),
            )
            .describe('What was created.'),
      },
    },
    async handler(task) {
      const { input, isDryRun, logger } = task;
      const { entityRef } = input;
      const manifests = await manifestsOf(input, task.workspacePath);
      // A dry run of catalog:register makes up its output.
      if (
        isDryRun &&
        !(await portal.hasEntity(task, entityRef).catch(() => false))
      ) {
        logger.warn(
          `The catalog has no ${entityRef} yet, so a dry run cannot check its builds.`,
        );
        task.output('builds', []);
        return;
      }

      const create = async (): Promise<
        Array<Pick<BuildRef, keyof BuildRef>>
      > => {
        await portal.waitForEntity(task, entityRef);
        const { items, warnings } = await portal
          .asInitiator(task)
          .createBuilds(manifests, { entityRef, dryRun: Boolean(isDryRun) })
          .catch(rethrowCause);
        for (const warning of warnings) logger.warn(warning);
        for (const { kind, name, namespace } of items)
          logger.info(
            `${isDryRun ? 'Would create' : 'Created'} the ${kind} ${name} in ${namespace}`,
          );
        return items
          .filter(({ status }) => status)
          .map(({ cluster, namespace, kind, name }) => ({
            cluster,
            namespace,
            kind,
            name,
          }));
      };
      task.output(
        'builds',
        await task.checkpoint({
          key: `create.${task.each?.key ?? ''}`,
          fn: create,
        }),
      );
    },
  });
}
