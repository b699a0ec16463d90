import type { Logger } from '../Logger';
import type { KubeClient } from '../client/KubeClient';
import { toError } from '../errors';
import { formatKey } from '../objects';
import { forwardAbort, jitter, sleep, whenAborted } from '../waiting';
import { LeaseLock } from './LeaseLock';

export interface ElectionTimings {
  /** How long a candidate waits for an unchanged Lease. Default: 15 s. */
  leaseDurationMs: number;
  /** How long the leader goes on without a renewal. Default: 10 s. */
  renewDeadlineMs: number;
  /** Between attempts. Default: 2 s. */
  retryPeriodMs: number;
}

export interface LeaderElectorOptions {
  client: KubeClient;
  namespace: string;
  name: string;
  /** Must differ between candidates. */
  identity: string;
  logger: Logger;
  timings?: Partial<ElectionTimings>;
}

type Lead = (leading: AbortSignal) => Promise<void>;

/**
 * Chooses one leader by a Lease. It does not fence: a leader that is paused, or
 * slow to stop, can overlap the next, so its writes must be safe to repeat.
 */
export class LeaderElector {
  private readonly timings: ElectionTimings;
  private readonly lock: LeaseLock;
  private readonly leaseName: string;
  private term?: AbortController;
  private lastFailure?: string;

  constructor(private readonly options: LeaderElectorOptions) {
    this.timings = {
      leaseDurationMs: 15_000,
      renewDeadlineMs: 10_000,
      retryPeriodMs: 2000,
      ...options.timings,
    };
    const { leaseDurationMs, renewDeadlineMs, retryPeriodMs } = this.timings;
    if (!(
      retryPeriodMs < renewDeadlineMs && renewDeadlineMs < leaseDurationMs
    )) {
      throw new Error(
        'Timings must keep retryPeriodMs < renewDeadlineMs < leaseDurationMs',
      );
    }
    const requestTimeoutMs = Math.ceil(renewDeadlineMs / 2);
    this.lock = new LeaseLock({
      ...options,
      leaseDurationMs,
      requestTimeoutMs,
    });
    this.leaseName = formatKey(options);
  }

  get isLeader(): boolean {
    return this.term?.signal.aborted === false;
  }

  /** Why the last attempt to read or renew the Lease failed, if it did. */
  get problem(): string | undefined {
    return this.lastFailure;
  }

  /** The identity last seen to hold the Lease, unless that has run out. */
  get leader(): string | undefined {
    return this.lock.holder;
  }

  /**
   * Campaigns until aborted, and calls `lead` for each term won. `lead` must stop
   * when its signal aborts; if it rejects, the term ends. Never rejects.
   */
  async run(signal: AbortSignal, lead: Lead): Promise<void> {
    while (!signal.aborted) {
      const heldSince = await this.tryHold();
      if (heldSince !== undefined)
        await this.serveTerm(heldSince, signal, lead);
      // Sooner than a renewal, so that a Lease that was given up is not left lying.
      await sleep(jitter(this.timings.retryPeriodMs / 2, 0.5), signal);
    }
  }

  private async serveTerm(
    heldSince: number,
    signal: AbortSignal,
    lead: Lead,
  ): Promise<void> {
    const { logger, identity } = this.options;
    const term = new AbortController();
    const stopForwarding = forwardAbort(signal, term);
    const workEnded = new AbortController();
    this.term = term;
    logger.info(`${identity} now leads ${this.leaseName}`);

    // Renewals go on while the work winds down, so that no successor overlaps it.
    const renewing = this.keepRenewing(heldSince, term, workEnded.signal);
    try {
      if (!term.signal.aborted) await lead(term.signal);
      await whenAborted(term.signal);
    } catch (error) {
      logger.error(
        `The leader of ${this.leaseName} failed: ${toError(error).message}`,
      );
    }
    term.abort();
    stopForwarding();
    workEnded.abort();
    await renewing;
    await this.lock.release().catch(error => this.report(error));
  }

  private async keepRenewing(
    heldSince: number,
    term: AbortController,
    workEnded: AbortSignal,
  ): Promise<void> {
    const { logger, identity } = this.options;
    const lost = new AbortController();
    lost.signal.addEventListener('abort', () => {
      logger.warn(
        `${identity} no longer leads ${this.leaseName}: ${lost.signal.reason}`,
      );
      term.abort();
    });
    const deadlineFrom = (renewedAt: number): NodeJS.Timeout =>
      setTimeout(
        () => lost.abort('the Lease was not renewed in time'),
        Math.max(
          0,
          renewedAt + this.timings.renewDeadlineMs - performance.now(),
        ),
      );

    let deadline = deadlineFrom(heldSince);
    for (;;) {
      await sleep(this.timings.retryPeriodMs, workEnded);
      if (workEnded.aborted || lost.signal.aborted) break;
      const renewedAt = await this.tryHold();
      if (renewedAt !== undefined) {
        clearTimeout(deadline);
        deadline = deadlineFrom(renewedAt);
      } else if (this.leader && this.leader !== identity) {
        lost.abort(`${this.leader} holds the Lease`);
      }
    }
    clearTimeout(deadline);
  }

  /** On success, the time before the request: others may count from any moment after it. */
  private async tryHold(): Promise<number | undefined> {
    const startedAt = performance.now();
    try {
      const held = await this.lock.tryHold();
      this.lastFailure = undefined;
      return held ? startedAt : undefined;
    } catch (error) {
      this.report(error);
      return undefined;
    }
  }

  private report(error: unknown): void {
    const { message } = toError(error);
    if (message === this.lastFailure) return;
    this.lastFailure = message;
    this.options.logger.warn(
      `Cannot use the Lease ${this.leaseName}: ${message}`,
    );
  }
}
