import { inventorySpecSchema } from './inventory';
import { issuesOf } from './issuesOf';
import { pipelineSpecSchema } from './pipeline';
import { buildTemplateSpecSchema, sourceBuildSpecSchema } from './sourceBuild';

const git = { repo: 'git@git.example.com:team/app.git' };
const steps = [{ name: 'clone', script: 'true' }];

it.each([
  [
    inventorySpecSchema,
    { hosts: { a: { ansible_password: 'plain' } } },
    'hosts.a.ansible_password',
  ],
  [inventorySpecSchema, { vars: { private_key: 'plain' } }, 'vars.private_key'],
  [inventorySpecSchema, { workers: { hosts: [] } }, 'workers'],
  [
    inventorySpecSchema,
    { groups: { a: { hosts: ['typo'] } } },
    'groups.a.hosts',
  ],
  [
    inventorySpecSchema,
    { groups: { a: { groups: ['b'] }, b: { groups: ['a'] } } },
    'groups',
  ],
  [
    inventorySpecSchema,
    { credentials: [{ for: 'typo', secretRef: { name: 'key' } }] },
    'credentials[0].for',
  ],
  [pipelineSpecSchema, { steps, project: { addr: git.repo } }, 'steps'],
  [pipelineSpecSchema, { steps, tags: ['a'] }, 'tags'],
  [pipelineSpecSchema, { playbook: 'site.yml' }, 'playbook'],
  [
    pipelineSpecSchema,
    {
      playbook: 'site.yml',
      project: { addr: 'https://user:word@git.example.com/a' },
    },
    'project.addr',
  ],
  [
    pipelineSpecSchema,
    { playbook: 'site.yml', project: { addr: 'ssh://-oProxyCommand=x/a' } },
    'project.addr',
  ],
  [
    pipelineSpecSchema,
    { steps, jobSpec: { schedule: '@daily' }, parameters: [{ name: 'a' }] },
    'parameters',
  ],
  [
    pipelineSpecSchema,
    { steps, jobSpec: { timeZone: 'Europe/Nowhere' } },
    'jobSpec.timeZone',
  ],
  [
    pipelineSpecSchema,
    { steps, jobSpec: { volumeMounts: [{ name: 'a', mountPath: '/a' }] } },
    'jobSpec.volumeMounts[0].name',
  ],
  [
    sourceBuildSpecSchema,
    { git, subProjects: [{ name: 'a' }] },
    'subProjects[0].image',
  ],
  [
    sourceBuildSpecSchema,
    { git, subProjects: [{ name: 'a', image: 'a', path: '../b' }] },
    'subProjects[0].path',
  ],
  [
    buildTemplateSpecSchema,
    { steps: [{ name: 'a', script: 'true', env: [{ name: 'A B' }] }] },
    'steps[0].env[0].name',
  ],
])('refuses case %#, at the field', (schema, spec, path) => {
  expect(
    issuesOf(schema.safeParse(spec).error!).map(issue => issue.path),
  ).toEqual([path]);
});

it('takes a host without variables, and a password that is a template', () => {
  expect(
    inventorySpecSchema.safeParse({
      hosts: { a: null },
      vars: { ansible_password: '{{ vaulted }}' },
    }).error,
  ).toBeUndefined();
});
