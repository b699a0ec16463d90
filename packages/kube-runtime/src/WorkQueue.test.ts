import * as fc from 'fast-check';
import { WorkQueue } from './WorkQueue';
import { mockLogger } from './__testUtils__/mockLogger';
import { KubeError, TerminalError } from './errors';
import { sleep } from './waiting';

const advance = ms => jest.advanceTimersByTimeAsync(ms);

function startQueue(
  work = async (_key): Promise<unknown> => undefined,
  workers = 1,
) {
  const process = jest.fn(work);
  const logger = mockLogger();
  const queue = new WorkQueue({ name: 'test', logger, workers, process });
  const stop = new AbortController();
  const running = queue.run(stop.signal);
  const passes = () => process.mock.calls.map(([key]) => key);
  return { queue, process, passes, logger, stop, running };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

describe('WorkQueue', () => {
  it('never overlaps a key, exceeds its workers or loses an add, in any order of adds', async () => {
    const add = fc.record({
      key: fc.constantFrom('a', 'b', 'c', 'd'),
      afterMs: fc.nat(15),
      delayMs: fc.nat(20),
      lowPriority: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.array(add),
        fc.integer({ min: 1, max: 3 }),
        async (adds, workers) => {
          const active: string[] = [];
          const owed = new Set<string>();
          let violated = false;
          const { queue, stop, passes } = startQueue(async key => {
            violated ||= active.includes(key) || active.length >= workers;
            owed.delete(key);
            active.push(key);
            await sleep(10);
            active.splice(active.indexOf(key), 1);
          }, workers);
          for (const { key, afterMs, ...options } of adds) {
            await advance(afterMs);
            owed.add(key);
            queue.add(key, options);
          }
          await advance(1000);
          stop.abort();
          expect({ violated, owed: [...owed] }).toEqual({
            violated: false,
            owed: [],
          });
          expect(passes().length).toBeLessThanOrEqual(adds.length);
        },
      ),
      { seed: 1, numRuns: 40 },
    );
  }, 60_000);

  it('collapses adds, and makes one more pass for those during a pass', async () => {
    const { queue, passes } = startQueue(() => sleep(100), 4);
    queue.add('a');
    queue.add('a');
    await advance(50);
    queue.add('a');
    queue.add('a');
    await advance(1000);
    expect(passes()).toEqual(['a', 'a']);
  });

  it('takes low priority last, and keeps the higher priority of two adds', async () => {
    const { queue, passes } = startQueue();
    queue.add('unchanged', { lowPriority: true });
    queue.add('raised', { lowPriority: true });
    queue.add('changed');
    queue.add('changed', { lowPriority: true });
    queue.add('raised');
    await advance(10);
    expect(passes()).toEqual(['changed', 'raised', 'unchanged']);
  });

  it('backs off from 5 ms to 1,000 s, warns once, and starts afresh after a success', async () => {
    const { queue, process, logger } = startQueue(() =>
      Promise.reject(new Error('down')),
    );
    queue.add('a');
    await advance(3_000_000);
    const delays = [...logger.warn.mock.calls, ...logger.debug.mock.calls].map(
      ([, meta]) => meta.retryMs,
    );
    expect(delays.slice(0, 4)).toEqual([5, 10, 20, 40]);
    expect(delays.slice(17)).toEqual([655_360, 1_000_000, 1_000_000]);
    expect(logger.warn).toHaveBeenCalledTimes(1);

    process.mockResolvedValueOnce(undefined);
    queue.add('a');
    await advance(1);
    queue.add('a');
    await advance(2);
    expect(logger.warn).toHaveBeenCalledTimes(2);
    expect(logger.warn).toHaveBeenLastCalledWith(
      'test: will retry a: down',
      expect.objectContaining({ retryMs: 5 }),
    );
  });

  it('retries a conflict without a warning, and a terminal error not at all', async () => {
    const { queue, process, passes, logger } = startQueue();
    process
      .mockRejectedValueOnce(new KubeError({ code: 409, reason: 'Conflict' }))
      .mockImplementationOnce(() => {
        throw new TerminalError('bad spec');
      });
    queue.add('a');
    await advance(10_000);
    expect(passes()).toEqual(['a', 'a']);
    expect(logger.warn).not.toHaveBeenCalled();
    expect(logger.error).toHaveBeenCalledWith(
      'test: gave up on a: bad spec',
      expect.anything(),
    );
  });

  it('keeps the earliest delayed add through an earlier pass and its retry', async () => {
    const { queue, process, passes } = startQueue();
    process.mockRejectedValueOnce(new Error('once'));
    for (const delayMs of [5000, 1000, 3000]) queue.add('a', { delayMs });
    queue.add('a');
    await advance(990);
    expect(passes()).toHaveLength(2);
    await advance(20);
    expect(passes()).toHaveLength(3);
    await advance(10_000);
    expect(passes()).toHaveLength(3);
  });

  it('requeues when asked, and does not fire a very long delay at once', async () => {
    const { queue, process, passes } = startQueue();
    process
      .mockResolvedValueOnce({ requeueAfterMs: 100 })
      .mockResolvedValueOnce({ requeueAfterMs: 2 ** 40 });
    queue.add('a');
    await advance(90);
    expect(passes()).toHaveLength(1);
    await advance(100_000);
    expect(passes()).toHaveLength(2);
  });

  it('stops after the work in flight, starts no more, and leaves no timer', async () => {
    const { queue, passes, stop, running } = startQueue(() => sleep(100));
    const stopped = jest.fn();
    running.then(stopped);
    queue.add('a');
    queue.add('b');
    queue.add('c', { delayMs: 5000 });
    await advance(10);
    stop.abort();
    await advance(50);
    expect(stopped).not.toHaveBeenCalled();
    await advance(100);
    expect(stopped).toHaveBeenCalled();
    expect(passes()).toEqual(['a']);
    expect(jest.getTimerCount()).toBe(0);
  });
});
