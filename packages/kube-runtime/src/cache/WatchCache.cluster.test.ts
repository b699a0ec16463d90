import {
  createNamespace,
  kubectl,
  testCluster,
  waitFor,
} from '@slipway/dev-cluster';
import { FaultProxy, faults } from '../__testUtils__/FaultProxy';
import { mockLogger } from '../__testUtils__/mockLogger';
import { createKubeClient } from '../client/createKubeClient';
import { resourceTypes } from '../resourceTypes';
import { WatchCache } from './WatchCache';

jest.setTimeout(120_000);
const WATCH = /watch=true/;
const LIST = /limit=/;
const type = resourceTypes.configMap;
const admin = createKubeClient({ kubeconfig: testCluster().kubeconfig });
const until = (description, check) =>
  waitFor(description, check, { intervalMs: 20, timeoutMs: 60_000 });
let namespace;
let proxy: FaultProxy;
let stopCache;
let suite = 0;

const create = (name, data = {}) =>
  admin.create(type, {
    metadata: { namespace, name, labels: { suite: `s${suite}` } },
    data,
  });

async function startCache(clientOptions = {}) {
  const client = createKubeClient(await proxy.start(), clientOptions);
  const logger = mockLogger();
  const cache = new WatchCache({
    client,
    type,
    namespace,
    logger,
    labelSelector: `suite=s${suite}`,
    backoff: { initialMs: 10, maxMs: 50 },
    indexes: { colour: ({ data }) => (data?.colour ? [data.colour] : []) },
    transform: ({ binaryData: _, ...rest }) => rest,
  });
  const changes: string[] = [];
  cache.onChange(({ before, after, initial }) =>
    changes.push(
      `${before?.metadata.name ?? ''}>${after?.metadata.name ?? ''}${initial ? ' initial' : ''}`,
    ),
  );
  const stop = new AbortController();
  const running = cache.run(stop.signal);
  stopCache = async () => {
    stop.abort();
    await running;
    await client.close();
  };
  const sees = name =>
    until(`the cache to see ${name}`, () => cache.get({ namespace, name }));
  return { cache, changes, logger, sees };
}

beforeAll(async () => {
  namespace = await createNamespace('cache');
});
beforeEach(() => {
  suite++;
  proxy = new FaultProxy();
});
afterEach(async () => {
  await stopCache();
  proxy.stop();
});
afterAll(async () => {
  await admin.close();
  await kubectl(['delete', 'namespace', namespace, '--wait=false']);
});

describe('WatchCache', () => {
  it('follows additions, changes and deletions, with its indexes', async () => {
    await create('old', { colour: 'red' });
    const { cache, changes, sees } = await startCache();
    expect((await sees('old')).metadata).not.toHaveProperty('managedFields');
    expect(cache.synced).toBe(true);

    // Large enough to arrive in several chunks, which split characters.
    const text = '€'.repeat(100_000);
    await create('new', { colour: 'red', text });
    await admin.patch(
      type,
      { namespace, name: 'new' },
      { data: { colour: 'blue' }, binaryData: { bulk: 'AA==' } },
    );
    await admin.delete(type, { namespace, name: 'old' });
    await until('the deletion', () => changes.includes('old>'));
    expect(changes).toEqual(['>old initial', '>new', 'new>new', 'old>']);
    expect(cache.byIndex('colour', 'red')).toEqual([]);
    expect(cache.byIndex('colour', 'blue')).toMatchObject([{ data: { text } }]);
    expect(cache.list()[0]).not.toHaveProperty('binaryData');
    expect(proxy.count(/allowWatchBookmarks=true/)).toBe(1);
  });

  it.each([
    ['a dropped connection', faults.drop],
    ['a 429', faults.status(429, { 'retry-after': '0' })],
  ])('resumes after %s without listing again', async (_, fault) => {
    const { cache, changes, sees } = await startCache();
    await until('the watch', () => proxy.count(WATCH));
    proxy.inject(WATCH, fault, Infinity);
    proxy.dropConnections();
    await until('the error', () => cache.error);
    await create(`missed-${suite}`);
    proxy.heal();
    await sees(`missed-${suite}`);
    expect([cache.error, proxy.count(LIST), changes.length]).toEqual([
      undefined,
      1,
      1,
    ]);
  });

  it.each([410, 504])(
    'lists again after a %i event, and reports all that it missed',
    async code => {
      const [kept, gone, reborn] = ['kept', 'gone', 'reborn'].map(
        name => `${name}-${code}`,
      );
      for (const name of [kept, gone, reborn]) await create(name);
      const { cache, changes } = await startCache();
      await until('the watch', () => proxy.count(WATCH));
      proxy.inject(WATCH, faults.errorEvent(code), Infinity);
      proxy.inject(LIST, faults.status(500), Infinity);
      proxy.dropConnections();
      await until(
        'the failed list',
        () => cache.error?.message === 'fault 500',
      );
      expect(cache.list()).toHaveLength(3);

      await admin.delete(type, { namespace, name: gone });
      await admin.delete(type, { namespace, name: reborn });
      await create(reborn);
      proxy.heal();
      await until('recovery', () => !cache.error);
      expect(changes.slice(3)).toEqual([
        `${gone}>`,
        `${reborn}>`,
        `>${reborn}`,
      ]);
    },
  );

  it('notices a watch that has died silently', async () => {
    proxy.inject(WATCH, faults.fallSilent);
    const { sees, logger } = await startCache({ idleTimeoutMs: 500 });
    await until('the watch', () => proxy.count(WATCH));
    await create('unheard');
    await sees('unheard');
    expect(proxy.count(LIST)).toBe(1);
    expect(logger.warn).not.toHaveBeenCalled();
  });

  it.each([
    ['list', LIST, false],
    ['watch', WATCH, true],
  ])(
    'reports a missing right to %s once, and recovers',
    async (_, request, synced) => {
      proxy.inject(request, faults.status(403), Infinity);
      const { cache, logger } = await startCache();
      await until('several attempts', () => proxy.count(request) > 5);
      expect([cache.synced, cache.error?.message]).toEqual([
        synced,
        'fault 403',
      ]);
      expect(logger.warn).toHaveBeenCalledTimes(1);

      const stateChanged = jest.fn();
      cache.onStateChange(stateChanged);
      proxy.heal();
      await until('recovery', () => cache.synced && !cache.error);
      expect(stateChanged).toHaveBeenCalledTimes(synced ? 1 : 2);
    },
  );
});
