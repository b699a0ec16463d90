import type { LogLine } from '@slipway/backstage-plugin-slipway-common';
import { sleep } from '@slipway/kube-runtime';
import { setImmediate } from 'node:timers/promises';

const MAX_BATCH_LENGTH = 128 * 1024;
const MAX_DELAY_MS = 50;

/** Joins small reads, so that a chatty step does not cost a database write for each line. */
export async function* batchLines(
  reads: AsyncIterable<LogLine[]>,
): AsyncIterable<LogLine[]> {
  const iterator = reads[Symbol.asyncIterator]();
  let batch: LogLine[] = [];
  let length = 0;
  let due: Promise<void> | undefined;
  let next = iterator.next();
  try {
    for (;;) {
      const read = await (due ? Promise.race([due, next]) : next);
      if (read?.done) break;
      if (read) {
        for (const line of read.value) {
          batch.push(line);
          length += line.at.length + line.text.length;
        }
        due ??= sleep(MAX_DELAY_MS);
        next = iterator.next();
        // It may fail while the consumer is busy; the loop sees that afterwards.
        next.catch(() => undefined);
      }
      if (!read || length >= MAX_BATCH_LENGTH) {
        yield batch;
        [batch, length, due] = [[], 0, undefined];
        // With a backlog to read, and SQLite's synchronous writes, nothing else would get a turn.
        await setImmediate();
      }
    }
  } catch (error) {
    // What arrived before the stream broke may be the last that the pod ever gives.
    yield batch;
    throw error;
  }
  yield batch;
}
