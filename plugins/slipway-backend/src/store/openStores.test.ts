import { mockServices } from '@backstage/backend-test-utils';
import knex from 'knex';
import { openStores, type Stores } from './openStores';
import type { ObservedRun } from './RunStore';

let db: ReturnType<typeof knex>;
let stores: Stores;

beforeEach(async () => {
  db = knex({
    client: 'better-sqlite3',
    connection: { filename: ':memory:' },
    useNullAsDefault: true,
  });
  stores = await openStores(mockServices.database({ knex: db }));
});
afterEach(() => db.destroy());

function run(id: string, fields: Partial<ObservedRun> = {}): ObservedRun {
  return {
    id,
    name: id,
    cluster: 'local',
    namespace: 'demo',
    entityRef: 'component:default/app',
    build: { kind: 'Pipeline', name: 'app' },
    target: {},
    state: 'Running',
    parameters: {},
    createdAt: '2030-01-01T00:00:00Z',
    phases: [],
    outputs: { images: [], files: [] },
    ...fields,
  };
}

describe('runs', () => {
  const manual = { reason: 'Manual', by: 'user:default/owner' } as const;

  it('keep who started them, whichever write comes first', async () => {
    await stores.runs.save(run('a'));
    expect((await stores.runs.get('a'))?.trigger).toEqual({
      reason: 'External',
    });
    await stores.runs.recordCreated(run('a', { state: 'Queued' }), manual);
    await stores.runs.recordCreated(run('a'), { reason: 'Created' });
    expect(await stores.runs.get('a')).toMatchObject({
      state: 'Running',
      trigger: manual,
    });
  });

  it('keep their end and their entity', async () => {
    expect(await stores.runs.save(run('a'))).toBe(true);
    expect(await stores.runs.save(run('a'))).toBe(false);
    await stores.runs.save(
      run('a', { state: 'Failed', entityRef: 'component:default/other' }),
    );
    expect(await stores.runs.save(run('a'))).toBe(false);
    expect(await stores.runs.get('a')).toMatchObject({
      state: 'Failed',
      entityRef: 'component:default/app',
    });
  });

  it('page newest first, without repeats when more arrive', async () => {
    await stores.runs.save(run('late', { createdAt: '2030-01-01T00:00:01Z' }));
    for (const id of ['a', 'b', 'c']) await stores.runs.save(run(id));
    const first = await stores.runs.list({}, { limit: 2 });
    await stores.runs.save(run('new', { createdAt: '2030-01-02T00:00:00Z' }));
    const second = await stores.runs.list(
      {},
      { limit: 2, cursor: first.nextCursor },
    );

    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual([
      'late',
      'c',
      'b',
      'a',
    ]);
    expect(second.nextCursor).toBeUndefined();
    await expect(
      stores.runs.list({}, { limit: 2, cursor: 'x' }),
    ).rejects.toThrow('cursor');
  });

  it('are listed only in the given namespaces, even if those are none', async () => {
    await stores.runs.save(run('a'));
    await stores.runs.save(run('b', { namespace: 'other' }));
    const idsIn = async (...names: string[]) => {
      const namespaces = names.map(namespace => ({
        cluster: 'local',
        namespace,
      }));
      return (await stores.runs.list({ namespaces }, { limit: 9 })).items.map(
        ({ id }) => id,
      );
    };
    expect(await idsIn('other')).toEqual(['b']);
    expect(await idsIn()).toEqual([]);
  });
});

describe('logs', () => {
  const key = { runId: 'a', phase: 'run', step: 'only' };
  const lines = (...texts: string[]) =>
    texts.map(text => ({ at: '2030-01-01T00:00:00Z', text }));

  it('refuse a second writer that is behind', async () => {
    const end = await stores.logs.end(key);
    await stores.logs.append(key, end, { lines: lines('one') });
    await expect(
      stores.logs.append(key, end, { lines: lines('one', 'two') }),
    ).rejects.toMatchObject({
      code: 'SQLITE_CONSTRAINT_PRIMARYKEY',
    });
    expect((await stores.logs.read(key)).lines).toEqual(lines('one'));
  });

  it('come in bounded pages, the last of which is complete', async () => {
    let end = await stores.logs.end(key);
    for (let count = 0; count < 5; count++) {
      end = await stores.logs.append(key, end, {
        lines: lines('x'.repeat(600_000)),
      });
    }
    await stores.logs.append(key, end, { lines: [], isLast: true });

    const pages = [];
    for (const cursor of ['0', '2', '4', '5'])
      pages.push(await stores.logs.read(key, { cursor }));
    expect(
      pages.map(page => [page.lines.length, page.cursor, page.complete]),
    ).toEqual([
      [2, '2', false],
      [2, '4', false],
      [1, '5', true],
      [0, '5', true],
    ]);
    await expect(stores.logs.read(key, { cursor: '6' })).rejects.toThrow(
      'cursor',
    );
  });

  it('let a reader wait for more, or leave', async () => {
    const waiting = stores.logs.read(key, { waitMs: 600_000 });
    await stores.logs.append(key, await stores.logs.end(key), {
      lines: lines('a\0b'),
    });
    expect(await waiting).toEqual({
      lines: lines('a\0b'),
      cursor: '1',
      complete: false,
    });

    const left = await stores.logs.read(key, {
      cursor: '1',
      waitMs: 600_000,
      signal: AbortSignal.timeout(10),
    });
    expect(left).toEqual({ lines: [], cursor: '1', complete: false });
  });
});
