/** Resolves after `ms`, or as soon as the signal aborts. Never rejects. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise(resolve => {
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    }
  });
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise(resolve => {
    signal.addEventListener('abort', () => resolve(), { once: true });
  });
}

/** Aborts `follower` when `signal` does, until the returned function is called. */
export function forwardAbort(
  signal: AbortSignal | undefined,
  follower: AbortController,
): () => void {
  const abort = (): void => follower.abort(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  return () => signal?.removeEventListener('abort', abort);
}

/** A random time from `ms` to `ms * (1 + factor)`, so that replicas drift apart. */
export function jitter(ms: number, factor: number): number {
  return ms * (1 + Math.random() * factor);
}
