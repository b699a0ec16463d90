import { ConfigReader } from '@backstage/config';
import { slipwayPermissions } from '@slipway/backstage-plugin-slipway-common';
import { generateKeyPairSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { parse } from 'yaml';
import {
  allPages,
  blocksOf,
  docPages,
  examples,
  ROOT,
  textOf,
} from './__testUtils__/docPages';
import { registerActions } from './api/actions/registerActions';
import { readConfig } from './config/readConfig';

const proseOf = (page: string) => textOf(page).replace(/^```.*?^```$/gms, '');

function linksOf(page: string) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(
    ([, path, anchor]) => ({
      target: path ? join(page, '..', path) : page,
      anchor,
    }),
  );
}

function anchorsOf(page: string) {
  return (proseOf(page).match(/^#+ .*/gm) ?? []).map(heading =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^-\w ]/g, '')
      .replaceAll(' ', '-'),
  );
}

describe.each(allPages)('%s', page => {
  it('links only to files and headings that exist, and that TechDocs serves', () => {
    const broken = linksOf(page).filter(
      ({ target, anchor }) =>
        !existsSync(join(ROOT, target)) ||
        (anchor && !anchorsOf(target).includes(anchor)) ||
        (page.startsWith('docs/') && !target.startsWith('docs/')),
    );
    expect(broken).toEqual([]);
  });

  it('names only paths that the repository has', () => {
    const paths = proseOf(page).match(
      /(?<=`)(deploy|docs|examples|images|packages|plugins|scripts)\/[-\w./]+(?=[` ])/g,
    );
    expect(paths?.filter(path => !existsSync(join(ROOT, path))) ?? []).toEqual(
      [],
    );
  });
});

it.each(['README.md', 'docs/index.md'])('%s leads to every page', page => {
  const reached = [page, ...linksOf(page).map(({ target }) => target)];
  expect(docPages.filter(one => !reached.includes(one))).toEqual([]);
});

it("has every page in TechDocs' menu", () => {
  const listed = textOf('mkdocs.yml').match(/[-\w]+\.md$/gm)!;
  expect(listed.map(file => `docs/${file}`).sort()).toEqual(
    [...docPages].sort(),
  );
});

it.each(docPages)('%s has no escape that TechDocs would show', page => {
  const code = proseOf(page).match(/`[^`]+`/g) ?? [];
  expect(code.filter(text => text.includes('\\|'))).toEqual([]);
});

it('describes every route', () => {
  const page = textOf('docs/api.md')
    .replaceAll('BUILD', '/builds/:cluster/:namespace/:kind/:name')
    .replace(/`(\w+ \S+\/)\w+`, `…\/(\w+)`/g, '$& `$1$2`');
  const described = page.match(/(?<=`)[A-Z]+ \/[^`?]+/g);
  const routes = Object.entries<object>(
    parse(textOf('docs/openapi.yaml')).paths,
  ).flatMap(([path, methods]) =>
    Object.keys(methods).map(
      method => `${method.toUpperCase()} ${path.replace(/{(\w+)}/g, ':$1')}`,
    ),
  );
  expect([...new Set(described)].sort()).toEqual(routes.sort());
});

it('describes every permission and action', () => {
  const actions: Array<{ name: string }> = [];
  registerActions({ register: action => actions.push(action) }, {} as any);
  const missingFrom = (page: string, all: Array<{ name: string }>) =>
    all
      .map(({ name }) => name)
      .filter(name => !textOf(page).includes(`\`${name}\``));

  expect(missingFrom('docs/access.md', slipwayPermissions)).toEqual([]);
  expect(missingFrom('docs/automation.md', actions)).toEqual([]);
});

it.each(examples('config'))('the backend accepts %s', (_, [example]) => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const valueOf = (name: string) => {
    if (name.endsWith('_CA')) return rootCertificates[0];
    return name.endsWith('_KEY')
      ? privateKey.export({ type: 'pkcs8', format: 'pem' })
      : name;
  };
  const config = JSON.parse(JSON.stringify(example), (__, value) =>
    typeof value === 'string'
      ? value.replace(/\${(\w+)}/g, (___, name) => String(valueOf(name)))
      : value,
  );
  const slipway = { toolboxImage: 'toolbox:1', ...config.slipway };

  expect(() =>
    readConfig(new ConfigReader({ ...config, slipway })),
  ).not.toThrow();
});

it.each(examples('template'))(
  "Slipway's steps in %s are those that the browser tests run",
  (_, [template]) => {
    const ownStepsOf = ({ spec }: any) =>
      spec.steps
        .filter(({ action }: any) => action.startsWith('slipway:'))
        .map(({ id, action, input }: any) => ({ id, action, input }));

    expect(ownStepsOf(template)).toEqual(
      ownStepsOf(parse(textOf('examples/templates/pipeline/template.yaml'))),
    );
  },
);

it('shows backend modules that are type-checked as files', () => {
  const folder = 'plugins/slipway-backend/src/__testUtils__/docExamples';
  expect(blocksOf('docs/extending.md', 'ts')).toEqual([
    textOf(`${folder}/archiveModule.ts`),
    textOf(`${folder}/tektonExecutor.ts`),
    textOf(`${folder}/sundayFreeze.ts`),
  ]);
});
