import {
  createBackendModule,
  resolveSafeChildPath,
} from '@backstage/backend-plugin-api';
import {
  createTemplateAction,
  scaffolderActionsExtensionPoint,
} from '@backstage/plugin-scaffolder-node';
import { exec } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { promisify } from 'node:util';

const COMMIT =
  'git init -q -b main && git add . && git -c user.name=Slipway -c user.email=slipway@example.com commit -q -m "Start from a template"';

/** Adds `publish:demo`, which does for the demo's git server what `publish:github` does for GitHub. */
export const publishToDemo = createBackendModule({
  pluginId: 'scaffolder',
  moduleId: 'publish-demo',
  register(env) {
    env.registerInit({
      deps: { actions: scaffolderActionsExtensionPoint },
      async init({ actions }) {
        const { SLIPWAY_GIT_ROOT: root = '', SLIPWAY_FILES_HOST: filesHost } =
          process.env;
        actions.addActions(
          createTemplateAction({
            id: 'publish:demo',
            description:
              "Makes the workspace a repository on the demo's git server.",
            schema: {
              input: { name: z => z.string().regex(/^[a-z][-a-z0-9]*$/) },
              output: { catalogInfoUrl: z => z.string() },
            },
            async handler({
              input: { name },
              workspacePath,
              checkpoint,
              output,
            }) {
              const folder = resolveSafeChildPath(root, name);
              await checkpoint({
                key: 'publish',
                async fn() {
                  if (existsSync(folder))
                    throw new Error(
                      `There is a repository ${name} already. Choose another name.`,
                    );
                  await cp(workspacePath, folder, { recursive: true });
                  await promisify(exec)(COMMIT, {
                    cwd: folder,
                    env: { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null' },
                  });
                },
              });
              output(
                'catalogInfoUrl',
                `http://${filesHost}/${name}/catalog-info.yaml`,
              );
            },
          }),
        );
      },
    });
  },
});
