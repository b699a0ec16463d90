import { mockLogger } from '../__testUtils__/mockLogger';
import { KubeError } from '../errors';
import { sleep, whenAborted } from '../waiting';
import { LeaderElector } from './LeaderElector';

// Timing needs a clock that the test owns, so this file keeps the Lease in memory.
let lease;
let history: string[];
const advance = ms => jest.advanceTimersByTimeAsync(ms);

function storeLease(spec) {
  const resourceVersion = Number(lease?.metadata.resourceVersion ?? 0) + 1;
  lease = { metadata: { name: 'lock', resourceVersion }, spec };
  return lease;
}

function campaign(identity, { windDownMs = 0, work = whenAborted } = {}) {
  const network = { delay: async () => {} };
  const client = {
    get: () => network.delay().then(() => lease),
    async create(_, { spec }) {
      await network.delay();
      if (lease) throw new KubeError({ code: 409, reason: 'AlreadyExists' });
      return storeLease(spec);
    },
    async update(_, { metadata, spec }) {
      await network.delay();
      if (!lease) throw new KubeError({ code: 404 });
      if (metadata.resourceVersion !== lease.metadata.resourceVersion)
        throw new KubeError({ code: 409 });
      return storeLease(spec);
    },
  };
  const logger = mockLogger();
  const elector = new LeaderElector({
    client,
    namespace: 'ns',
    name: 'lock',
    identity,
    logger,
  });
  const stop = new AbortController();
  const running = elector.run(stop.signal, async leading => {
    history.push(`${identity} starts`);
    await work(leading);
    await sleep(windDownMs);
    history.push(`${identity} ends`);
  });
  return { elector, network, logger, stop, running };
}

beforeEach(() => {
  jest.useFakeTimers();
  lease = undefined;
  history = [];
});
afterEach(() => jest.useRealTimers());

describe('LeaderElector', () => {
  it('holds the Lease until its work has ended, then hands over without a wait', async () => {
    const a = campaign('a', { windDownMs: 60_000 });
    const b = campaign('b');
    await advance(60_000);
    expect([a.elector.isLeader, b.elector.isLeader, b.elector.leader]).toEqual([
      true,
      false,
      'a',
    ]);

    a.stop.abort();
    await advance(65_000);
    await a.running;
    expect(history).toEqual(['a starts', 'a ends', 'b starts']);
    expect(lease.spec).toMatchObject({
      holderIdentity: 'b',
      leaseTransitions: 1,
    });
  });

  it.each([
    ['fail', () => Promise.reject(new Error('unreachable'))],
    ['hang', () => sleep(40_000)],
  ])(
    'stops before its successor starts when requests %s, and campaigns again',
    async (_, delay) => {
      const a = campaign('a');
      const b = campaign('b');
      await advance(5000);
      a.network.delay = delay;
      await advance(10_000);
      expect(history).toEqual(['a starts', 'a ends']);
      await advance(20_000);
      expect(history).toEqual(['a starts', 'a ends', 'b starts']);

      a.network.delay = async () => {};
      await advance(60_000);
      expect([a.elector.isLeader, a.elector.leader]).toEqual([false, 'b']);
      b.stop.abort();
      await advance(5000);
      expect(history.slice(3)).toEqual(['b ends', 'a starts']);
    },
  );

  it('outlasts a short outage, and logs it once', async () => {
    const a = campaign('a');
    await advance(100);
    a.network.delay = () => Promise.reject(new Error('unreachable'));
    await advance(7000);
    a.network.delay = async () => {};
    await advance(60_000);
    expect(history).toEqual(['a starts']);
    expect(a.logger.warn).toHaveBeenCalledTimes(1);
  });

  it.each(['1999', '2999'])(
    "goes by its own clock when the holder's says %s",
    async year => {
      storeLease({
        holderIdentity: 'other',
        leaseDurationSeconds: 30,
        renewTime: `${year}-01-01T00:00:00.000000Z`,
      });
      campaign('a');
      await advance(29_000);
      expect(history).toEqual([]);
      await advance(6000);
      expect(history).toEqual(['a starts']);
    },
  );

  it('steps down as soon as it sees another holder, and leaves that Lease alone', async () => {
    campaign('a');
    await advance(100);
    storeLease({ holderIdentity: 'other', leaseDurationSeconds: 15 });
    await advance(2100);
    expect(history).toEqual(['a starts', 'a ends']);
    expect(lease.spec.holderIdentity).toBe('other');
  });

  it('keeps its leader when the Lease is deleted', async () => {
    campaign('a');
    campaign('b');
    await advance(5000);
    for (let round = 0; round < 20; round++) {
      lease = undefined;
      await advance(6100);
    }
    expect(history).toEqual(['a starts']);
    expect(lease.spec.holderIdentity).toBe('a');
  });

  it('ends a term whose work fails, and tries again', async () => {
    const work = jest
      .fn(whenAborted)
      .mockRejectedValueOnce(new Error('broken'));
    const a = campaign('a', { work });
    await advance(100);
    expect([a.elector.isLeader, lease.spec.holderIdentity]).toEqual([
      false,
      '',
    ]);
    expect(a.logger.error).toHaveBeenCalledWith(
      'The leader of ns/lock failed: broken',
    );
    await advance(5000);
    expect(a.elector.isLeader).toBe(true);
  });
});
