import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createBackendModule } from '@backstage/backend-plugin-api';
import { mockServices, startTestBackend } from '@backstage/backend-test-utils';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import { buildKindsExtensionPoint } from '@slipway/backstage-plugin-slipway-node';
import { pipelineKind } from './kinds/pipeline/pipelineKind';
import { slipwayPlugin } from './plugin';

jest.setTimeout(60_000);

async function start(slipway: any, ...features: any[]) {
  const { server } = await startTestBackend({
    features: [
      slipwayPlugin,
      mockServices.rootConfig.factory({ data: { slipway } }),
      catalogServiceMock.factory(),
      ...features,
    ],
  });
  return async (path: string) =>
    (
      await fetch(`http://localhost:${server.port()}/api/slipway/v1/${path}`)
    ).json();
}

it('says that it has no cluster', async () => {
  const get = await start({});
  const message = expect.stringContaining('Slipway has no cluster');
  expect(await get('health')).toEqual({ clusters: [], message });
  expect(await get('builds')).toEqual({ items: [], warnings: [message] });
  expect(await get('builders')).toEqual({ items: [], warnings: [message] });
});

it('starts while its cluster is down, and says what is stale', async () => {
  const broken = createServer()
    .on('connection', socket => socket.destroy())
    .unref();
  await once(broken.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(broken.address() as AddressInfo).port}`;
  const namespaces = [{ name: 'demo', owners: ['user:default/mock'] }];
  const get = await start({
    toolboxImage: 'toolbox:1',
    clusters: [{ name: 'local', url, namespaces }],
  });

  expect((await get('health')).clusters).toMatchObject([
    { reachable: false, error: expect.stringContaining('failed') },
  ]);
  expect((await get('builds')).warnings[0]).toContain(
    'The builds in local/demo',
  );
  expect(await get('builds/local/demo/Pipeline/any')).toMatchObject({
    response: { statusCode: 503 },
  });
  expect(await get('runs')).toEqual({ items: [] });
});

it('refuses a kind that is registered twice', async () => {
  const module = createBackendModule({
    pluginId: 'slipway',
    moduleId: 'twice',
    register: env =>
      env.registerInit({
        deps: { kinds: buildKindsExtensionPoint },
        init: async ({ kinds }) => kinds.addKind(pipelineKind),
      }),
  });
  await expect(start({}, module)).rejects.toThrow(
    'Pipeline is registered twice',
  );
});
