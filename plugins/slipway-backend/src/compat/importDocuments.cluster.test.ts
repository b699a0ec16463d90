import { testCluster } from '@slipway/dev-cluster';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, secret } from '../__testUtils__/manifests';
import { ENTITY, TestPortal } from '../__testUtils__/TestPortal';
import { readDocuments } from '../service/readDocuments';
import { importDocuments } from './importDocuments';

const { ORIGINAL_MANIFESTS } = process.env;
const OWN = resolve(__dirname, '../../../../examples/import');
const FOLDERS = [
  'os-artifact/classic',
  'os-artifact/edge',
  'os-artifact/staged',
  'kernel-module/module',
  'pipeline/examples',
  'pipeline/issues',
];
// The originals' own examples, where they are at hand.
const files = [
  OWN,
  ...(ORIGINAL_MANIFESTS
    ? FOLDERS.map(folder => join(ORIGINAL_MANIFESTS, folder))
    : []),
].flatMap(folder => readdirSync(folder).map(name => join(folder, name)));

// Only dry runs are made, so nothing is ever sent to the hosts that the examples name.
const HOSTS = [
  'registry.example.com',
  'my-registry.example.com',
  'index.docker.io',
  'osbuilder.plrl-dev-aws.onplural.sh',
  'host.minikube.internal:5000',
  'image-registry.openshift-image-registry.svc:5000',
  'myrepo.xyz',
  'some.registry',
];
const portal = TestPortal.forSuite(() => ({
  rules: {
    allow: ['auroraboot'],
    registries: [...HOSTS, testCluster().registry],
  },
}));

function leavesOf(value: unknown, path: string): Array<[string, unknown]> {
  if (typeof value !== 'object')
    return value === '' || value === false ? [] : [[path, value]];
  return Object.entries(value ?? {}).flatMap(([key, item]) =>
    leavesOf(item, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`),
  );
}

it.each(files.map(file => [file.split('/').slice(-2).join('/'), file]))(
  'dry-runs %s, and loses nothing in silence',
  async (_, file) => {
    const body = readFileSync(file, 'utf8');
    const response = await portal.fetch(
      `builds?dryRun=true&entityRef=${ENTITY}`,
      { method: 'POST', body },
    );
    const { error, warnings = [] } = await response.json();
    const refusedFields = error?.issues?.map(({ path }: any) => path);
    expect(
      response.ok ? 'imported' : String(refusedFields ?? error.message),
    ).toMatch(/^imported$|spec\./);

    const sources = await readDocuments(body);
    const made = response.ok
      ? JSON.stringify(
          importDocuments(sources).documents.map(({ value }) => value),
        )
      : '';
    const named = warnings.join(' ').match(/spec(\.[-\w]+|\[\d+\])+/g) ?? [];
    const lost = (response.ok ? sources : [])
      .flatMap(({ value }: any) => leavesOf(value.spec ?? {}, 'spec'))
      .filter(
        ([path]) => !named.some((prefix: string) => path.startsWith(prefix)),
      )
      // A flag's value proves nothing, so its name must be there. These say the same in other words.
      .filter(
        ([path]) =>
          !/(image\.push|restartPolicy|Ref\.(apiVersion|kind))$/.test(path),
      )
      .filter(
        ([path, value]) =>
          !made.includes(
            value === true
              ? path.split('.').at(-1)!
              : JSON.stringify(value).replace(/^"|"$/g, ''),
          ),
      );
    expect(lost).toEqual([]);
  },
);

it("writes a file's objects to the entity's namespace, whatever it names, and from UTF-16", async () => {
  const text = readFileSync(join(OWN, 'kubekey.yml'), 'utf8')
    .replaceAll('  name: racks\n', '  name: racks\n  namespace: elsewhere\n')
    .replace('schedule:', 'suspend: true, schedule:');
  const response = await portal.fetch(
    'builds?entityRef=Component:Default/APP',
    { method: 'POST', body: Buffer.from(`\uFEFF${text}`, 'utf16le') },
  );
  const { items, warnings } = await response.json();
  expect(items.at(-1)).toMatchObject({
    kind: 'Pipeline',
    namespace: portal.namespace,
    entityRef: ENTITY,
  });
  expect(warnings.join()).toContain('names the namespace elsewhere');
  await portal.statusWhen('pipelines.slipway.dev/racks', 'NotRun');
});

it('builds a Dockerfile that Windows saved, from a Secret', async () => {
  const systemImage = {
    registry: testCluster().registry,
    repository: `${portal.namespace}/windows`,
    tag: '1',
  };
  const text = `\uFEFFFROM ${testCluster().images.busybox}\r\nRUN echo $((6 * \\\r\n  7))\r\n`;
  await portal.apply(
    secret('recipe', { text }),
    build('OSArtifact', 'windows', {
      dockerfileRef: { name: 'recipe', key: 'text' },
      systemImage,
    }),
  );
  expect(
    await portal.logOf((await portal.runOf('windows')).id, 'build/dockerfile'),
  ).toContain('42');
});
