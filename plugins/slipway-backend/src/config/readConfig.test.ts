import { ConfigReader } from '@backstage/config';
import { readConfig } from './readConfig';

const read = (slipway?: any) =>
  readConfig(new ConfigReader(slipway ? { slipway } : {}));
const withNamespace = (fields: object) => ({
  toolboxImage: 'toolbox:1',
  clusters: [{ name: 'local', namespaces: [{ name: 'demo', ...fields }] }],
});

it('has no cluster unless one is configured', () => {
  expect(read().clusters).toEqual([]);
});

it('grants nothing by default, and takes numbers from variables', () => {
  expect(
    read(withNamespace({ maxConcurrentRuns: '3' })).clusters[0].namespaces,
  ).toEqual([
    {
      name: 'demo',
      owners: [],
      viewers: [],
      registries: [],
      serviceAccounts: [],
      allow: [],
      maxConcurrentRuns: 3,
    },
  ]);
});

it.each([
  [{ clusters: [{ name: 'local' }] }, 'slipway.toolboxImage: is required'],
  [{ toolbox: 'x' }, 'slipway.toolbox: is not a known field'],
  [
    { registries: [{ host: 'https://registry.example.com' }] },
    'slipway.registries[0].host: must be a host',
  ],
  [
    withNamespace({ owners: ['plugin:scaffolder'] }),
    'namespaces[0].owners[0]: cannot be a plugin',
  ],
  [withNamespace({ owners: ['group:guests'] }), 'must be a full reference'],
  [
    withNamespace({ artifactRepository: 'registry.example.com/files' }),
    'add registry.example.com to slipway.registries',
  ],
  [
    withNamespace({ builderSecurityContext: { privileged: true } }),
    'builderSecurityContext.privileged',
  ],
])('refuses %j', (slipway, message) => {
  expect(() => read(slipway)).toThrow(message);
});
