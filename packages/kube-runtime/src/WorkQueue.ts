import type { Logger } from './Logger';
import { isConflict, toError } from './errors';
import { whenAborted } from './waiting';

const FIRST_RETRY_MS = 5;
const MAX_RETRY_MS = 1_000_000;
// The synchronous parts of passes that start together add up.
const STARTS_PER_TURN = 4;
// Node fires a longer timer at once.
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface WorkQueueOptions {
  name: string;
  logger: Logger;
  /** How many keys are processed at once. Default: 1. */
  workers?: number;
  /** The longest pause before a retry. Default: 1,000 s. */
  maxRetryMs?: number;
  /** A rejection is retried with backoff, unless it is a `TerminalError`. */
  process: (key: string) => Promise<{ requeueAfterMs?: number } | void>;
}

export interface AddOptions {
  /** Of several delays pending for one key, only the earliest is kept. */
  delayMs?: number;
  /** Waits behind all other keys: for objects that have not changed. */
  lowPriority?: boolean;
}

interface Delay {
  dueAt: number;
  lowPriority: boolean;
  timer: NodeJS.Timeout;
}

interface Failure {
  count: number;
  message: string;
  retry: NodeJS.Timeout;
}

/**
 * A key is never processed twice at once, repeated adds collapse, and an add
 * during a pass causes one more pass.
 */
export class WorkQueue {
  private readonly urgent = new Set<string>();
  private readonly background = new Set<string>();
  private readonly active = new Map<string, Promise<void>>();
  private readonly delays = new Map<string, Delay>();
  private readonly failures = new Map<string, Failure>();
  private signal?: AbortSignal;
  private dispatchScheduled = false;
  private passCount = 0;

  constructor(private readonly options: WorkQueueOptions) {}

  add(
    key: string,
    { delayMs = 0, lowPriority = false }: AddOptions = {},
  ): void {
    if (delayMs > 0) {
      this.addLater(key, Math.min(delayMs, MAX_TIMER_MS), lowPriority);
      return;
    }
    if (!lowPriority) {
      this.background.delete(key);
      this.urgent.add(key);
    } else if (!this.urgent.has(key)) {
      this.background.add(key);
    }
    this.scheduleDispatch();
  }

  /** Works until aborted, waits for the passes in flight, and drops what is left. */
  async run(signal: AbortSignal): Promise<void> {
    this.signal = signal;
    this.scheduleDispatch();
    await whenAborted(signal);
    await Promise.all(this.active.values());
    for (const { timer } of this.delays.values()) clearTimeout(timer);
    for (const { retry } of this.failures.values()) clearTimeout(retry);
    for (const pending of [
      this.urgent,
      this.background,
      this.delays,
      this.failures,
    ]) {
      pending.clear();
    }
  }

  private addLater(key: string, delayMs: number, lowPriority: boolean): void {
    const dueAt = performance.now() + delayMs;
    const pending = this.delays.get(key);
    if (pending && pending.dueAt <= dueAt) {
      pending.lowPriority &&= lowPriority;
      return;
    }
    clearTimeout(pending?.timer);
    const delay: Delay = {
      dueAt,
      lowPriority: lowPriority && (pending?.lowPriority ?? true),
      timer: setTimeout(() => {
        this.delays.delete(key);
        this.add(key, { lowPriority: delay.lowPriority });
      }, delayMs).unref(),
    };
    this.delays.set(key, delay);
  }

  /** Goes through the event loop, so that a long queue never starves the process. */
  private scheduleDispatch(): void {
    if (this.dispatchScheduled) return;
    this.dispatchScheduled = true;
    setImmediate(() => {
      this.dispatchScheduled = false;
      if (this.signal && !this.signal.aborted) this.dispatch();
    });
  }

  private dispatch(): void {
    const { workers = 1 } = this.options;
    let started = 0;
    for (const waiting of [this.urgent, this.background]) {
      for (const key of waiting) {
        if (this.active.size >= workers) return;
        if (this.active.has(key)) continue;
        if (started++ === STARTS_PER_TURN) {
          this.scheduleDispatch();
          return;
        }
        waiting.delete(key);
        const pass = this.pass(key).finally(() => {
          this.active.delete(key);
          this.scheduleDispatch();
        });
        this.active.set(key, pass);
      }
    }
  }

  private async pass(key: string): Promise<void> {
    const pass = ++this.passCount;
    clearTimeout(this.failures.get(key)?.retry);
    try {
      // Start only once the key is marked active: `process` may add it again.
      await Promise.resolve();
      const result = await this.options.process(key);
      this.failures.delete(key);
      if (result?.requeueAfterMs !== undefined)
        this.add(key, { delayMs: result.requeueAfterMs });
    } catch (error) {
      this.handleFailure(key, pass, toError(error));
    }
  }

  private handleFailure(key: string, pass: number, error: Error): void {
    const { name: queue, logger } = this.options;
    const { message, stack } = error;
    if (error.name === 'TerminalError') {
      this.failures.delete(key);
      logger.error(`${queue}: gave up on ${key}: ${message}`, {
        queue,
        key,
        pass,
      });
      return;
    }
    const previous = this.failures.get(key);
    const count = previous?.count ?? 0;
    const retryMs = Math.min(
      FIRST_RETRY_MS * 2 ** count,
      this.options.maxRetryMs ?? MAX_RETRY_MS,
    );
    const retry = setTimeout(() => this.add(key), retryMs).unref();
    this.failures.set(key, { count: count + 1, message, retry });

    const routine =
      isConflict(error) ||
      message === previous?.message ||
      this.signal?.aborted;
    logger[routine ? 'debug' : 'warn'](
      `${queue}: will retry ${key}: ${message}`,
      {
        queue,
        key,
        pass,
        retryMs,
        stack: error.name === 'KubeError' ? undefined : stack,
      },
    );
  }
}
