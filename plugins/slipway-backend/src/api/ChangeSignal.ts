import type { LoggerService } from '@backstage/backend-plugin-api';
import type { SignalsService } from '@backstage/plugin-signals-node';
import { SIGNAL_CHANNEL } from '@slipway/backstage-plugin-slipway-common';

const INTERVAL_MS = 200;

/** Tells browsers that something changed, and never what: any of them may listen. */
export class ChangeSignal {
  private pause?: NodeJS.Timeout;
  private isPending = false;

  constructor(
    private readonly signals: SignalsService,
    private readonly logger: LoggerService,
  ) {}

  /** The first change is sent at once, and those soon after it as one. */
  notify(): void {
    this.isPending = Boolean(this.pause);
    if (this.pause) return;
    this.pause = setTimeout(() => {
      this.pause = undefined;
      if (this.isPending) this.notify();
    }, INTERVAL_MS).unref();
    this.signals
      .publish({
        recipients: { type: 'broadcast' },
        channel: SIGNAL_CHANNEL,
        message: {},
      })
      .catch(error => this.logger.debug(`Cannot send a signal: ${error}`));
  }

  stop(): void {
    clearTimeout(this.pause);
  }
}
