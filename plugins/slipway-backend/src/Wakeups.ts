/** Lets tasks sleep until something happens to a topic. */
export class Wakeups {
  private readonly sleepers = new Map<string, Set<() => void>>();

  /** Resolves at the next `wake`, after `ms`, or on abort. Never rejects. */
  wait(topic: string, ms: number, signal?: AbortSignal): Promise<void> {
    if (signal?.aborted) return Promise.resolve();
    const sleepers = this.sleepers.get(topic) ?? new Set();
    this.sleepers.set(topic, sleepers);
    return new Promise(resolve => {
      const finish = (): void => {
        // eslint-disable-next-line @typescript-eslint/no-use-before-define
        clearTimeout(timer);
        signal?.removeEventListener('abort', finish);
        sleepers.delete(finish);
        if (sleepers.size === 0) this.sleepers.delete(topic);
        resolve();
      };
      const timer = setTimeout(finish, ms);
      signal?.addEventListener('abort', finish);
      sleepers.add(finish);
    });
  }

  wake(topic: string): void {
    for (const finish of [...(this.sleepers.get(topic) ?? [])]) finish();
  }
}
