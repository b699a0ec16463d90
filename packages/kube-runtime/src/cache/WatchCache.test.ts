import { EventEmitter, on } from 'node:events';
import { setImmediate as settle } from 'node:timers/promises';
import { mockLogger } from '../__testUtils__/mockLogger';
import { KubeError } from '../errors';
import { resourceTypes } from '../resourceTypes';
import { WatchCache } from './WatchCache';
import { matchesSelector } from './matchesSelector';

// Races between writes, lists and events, in orders that a real server cannot be made to give.
let stop: AbortController;
afterEach(() => stop?.abort());

function object(name, version, extra = {}) {
  return {
    metadata: {
      namespace: 'ns',
      name,
      uid: name,
      resourceVersion: String(version),
      ...extra,
    },
  };
}

function startCache(options = {}) {
  const server = new EventEmitter();
  let answerList;
  const client = {
    list: () => new Promise(resolve => (answerList = resolve)),
    async *events(signal) {
      for await (const [event] of on(server, 'event', { signal })) yield event;
    },
    watch: async (_, { signal }) => client.events(signal),
  };
  const logger = mockLogger();
  const backoff = { initialMs: 0, maxMs: 0 };
  const cache = new WatchCache({
    client,
    logger,
    backoff,
    type: resourceTypes.pod,
    namespace: 'ns',
    ...options,
  });
  stop = new AbortController();
  cache.run(stop.signal);
  return {
    cache,
    logger,
    versions: () =>
      cache
        .list()
        .map(({ metadata }) => `${metadata.name}@${metadata.resourceVersion}`)
        .sort(),
    async list(version, ...items) {
      while (!answerList) await settle();
      answerList({ items, resourceVersion: String(version) });
      answerList = undefined;
      await settle();
    },
    async send(type, changed) {
      server.emit('event', { type, object: changed });
      await settle();
    },
    expire: () => server.emit('error', new KubeError({ code: 410 })),
  };
}

describe('WatchCache', () => {
  it('keeps a remembered write while older events catch up, and notifies once', async () => {
    const { cache, list, send, versions } = startCache();
    await list(8, object('a', 8));
    const changed = jest.fn();
    cache.onChange(changed);
    cache.remember(object('a', 10));
    await send('MODIFIED', object('a', 9));
    expect(versions()).toEqual(['a@10']);
    await send('MODIFIED', object('a', 10));
    expect(changed.mock.calls).toEqual([
      [{ before: object('a', 8), after: object('a', 10), initial: false }],
    ]);
  });

  it('does not bring back a deleted object, nor drop its remembered successor', async () => {
    const { cache, list, send, versions } = startCache();
    await list(1, object('a', 1), object('b', 1));
    await send('DELETED', object('a', 3));
    cache.remember(object('a', 2));
    cache.remember(object('b', 5, { uid: 'second' }));
    await send('DELETED', object('b', 4));
    expect(versions()).toEqual(['b@5']);
  });

  it('keeps only the writes that overtook a list', async () => {
    const { cache, list, versions } = startCache();
    cache.remember(object('deleted-since', 4));
    cache.remember(object('updated', 6));
    cache.remember(object('created', 7));
    await list(5, object('updated', 3));
    expect(versions()).toEqual(['created@7', 'updated@6']);
  });

  it('follows a cluster that was restored to lower versions', async () => {
    const { list, expire, versions } = startCache();
    await list(100, object('a', 90), object('b', 95));
    expire();
    await list(50, object('a', 40));
    expect(versions()).toEqual(['a@40']);
  });

  it('does not remember what its watch would never delete', async () => {
    const { cache, list, versions } = startCache({ labelSelector: 'mine' });
    await list(1);
    cache.remember(object('unlabelled', 2));
    cache.remember(
      object('elsewhere', 3, { namespace: 'other', labels: { mine: '' } }),
    );
    cache.remember(object('watched', 4, { labels: { mine: '' } }));
    expect(versions()).toEqual(['watched@4']);
  });

  it('survives a bad object and failing handlers', async () => {
    const { cache, list, versions, logger } = startCache({
      indexes: { team: ({ metadata }) => [metadata.labels.team] },
    });
    const changed = jest.fn();
    cache.onChange(() => JSON.parse('{'));
    cache.onChange(() => Promise.reject(new Error('later')));
    cache.onChange(changed);
    await list(
      2,
      object('bad', 1),
      object('good', 2, { labels: { team: 'x' } }),
    );
    expect(versions()).toEqual(['good@2']);
    expect(changed).toHaveBeenCalledTimes(1);
    expect(logger.error).toHaveBeenCalledTimes(2);
    expect(logger.warn).toHaveBeenCalledWith(
      expect.stringContaining('Ignoring Pod ns/bad'),
    );
  });
});

describe('matchesSelector', () => {
  it.each([
    ['', true],
    ['a.dev/x', true],
    ['!a.dev/x', false],
    ['constructor', false],
    ['a.dev/x=1,tier==web', true],
    ['a.dev/x=1,tier=db', false],
    ['tier!=web', false],
    ['other!=web', true],
    ['tier in (db, web), !other', true],
    ['tier notin (db,web)', false],
  ])('%j is %s', (selector, expected) => {
    expect(matchesSelector(selector, { 'a.dev/x': '1', tier: 'web' })).toBe(
      expected,
    );
  });
});
