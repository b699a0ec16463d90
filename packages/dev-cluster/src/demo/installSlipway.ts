import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { checkoutRoot } from '../system/checkout.ts';
import { run } from '../system/run.ts';
import { inDemoFolder, kubectl } from './environment.ts';
import {
  BUILD_NAMESPACES,
  createMissingCrds,
  RELEASE,
  SYSTEM_NAMESPACE,
} from './ownership.ts';

async function writeBackendKubeconfig(file: string): Promise<void> {
  const own = JSON.parse(
    await kubectl(['config', 'view', '--minify', '--flatten', '--output=json']),
  );
  const token = await kubectl([
    'create',
    'token',
    'slipway',
    `--namespace=${SYSTEM_NAMESPACE}`,
    '--duration=8760h',
  ]);
  const users = [
    { name: own.contexts[0].context.user, user: { token: token.trim() } },
  ];
  await writeFile(file, JSON.stringify({ ...own, users }), { mode: 0o600 });
}

/** Installs the chart, and writes a kubeconfig for its service account. */
export async function installSlipway(): Promise<void> {
  const chart = join(checkoutRoot(), 'deploy/chart');
  const crds = await readdir(join(chart, 'crds'));
  // Helm would not say which of them it made.
  await createMissingCrds(
    await Promise.all(
      crds.map(async file =>
        parse(await readFile(join(chart, 'crds', file), 'utf8')),
      ),
    ),
  );
  const extraKinds = join(
    checkoutRoot(),
    'packages/example-debian-package/chart-values.yaml',
  );
  const helm = (...args: string[]): Promise<string> =>
    run('helm', [
      ...args,
      RELEASE,
      chart,
      `--namespace=${SYSTEM_NAMESPACE}`,
      `--values=${extraKinds}`,
      `--set=namespaces={${BUILD_NAMESPACES.join(',')}}`,
      '--set=deployNamespaces={demo}',
      '--set=executor.create=true',
    ]);
  await createMissingCrds([
    parse(await helm('template', '--show-only=templates/extra-crds.yaml')),
  ]);
  await helm('install', '--skip-crds', '--set=extraKinds[0].crd=false');
  await writeBackendKubeconfig(inDemoFolder('backend.kubeconfig'));
}
