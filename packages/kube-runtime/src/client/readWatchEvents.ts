import { KubeError, toError } from '../errors';
import type { WatchEvent } from './KubeClient';

// Far above any object that etcd would store.
const MAX_EVENT_LENGTH = 32 * 1024 * 1024;

/** Parses a watch's body. An `ERROR` event is thrown as a `KubeError`. */
export async function* readWatchEvents<T>(
  body: AsyncIterable<Uint8Array>,
): AsyncGenerator<WatchEvent<T>> {
  const decoder = new TextDecoder();
  let partial = '';
  try {
    for await (const chunk of body) {
      const lines = decoder.decode(chunk, { stream: true }).split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop()!;
      if (partial.length > MAX_EVENT_LENGTH)
        throw new Error('A watch event is too large');
      for (const line of lines.filter(Boolean)) {
        const event = JSON.parse(line);
        if (event.type === 'ERROR') throw new KubeError(event.object);
        yield event;
      }
    }
  } catch (error) {
    // A quiet watch looks just like a dead one; only a new request tells them apart.
    if (toError(error).code !== 'UND_ERR_BODY_TIMEOUT') throw error;
  }
}
