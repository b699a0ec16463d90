import { randomUUID } from 'node:crypto';
import type { Logger } from './Logger';
import type { KubeClient } from './client/KubeClient';
import { isNotFound, toError } from './errors';
import { type KubeObject, type ObjectKey, formatKey } from './objects';
import { resourceTypes } from './resourceTypes';

const BURST = 25;
const REFILL_MS = 300_000;
const MAX_OBJECTS = 4096;
const MAX_PENDING = 1000;
const MAX_MESSAGE_LENGTH = 1024;

export interface EventRecorderOptions {
  client: KubeClient;
  /** Shown as the source of each Event. */
  component: string;
  logger: Logger;
}

interface Notice {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

interface History {
  tokens: number;
  refilledAt: number;
  last?: Notice & { key: ObjectKey; count: number };
}

/**
 * Writes Events in the background, one at a time and at best effort: a burst of
 * 25 for an object, then one every five minutes. A repeat raises the count.
 */
export class EventRecorder {
  private readonly histories = new Map<string, History>();
  private writes = Promise.resolve();
  private pending = 0;
  private lastFailure?: string;

  constructor(private readonly options: EventRecorderOptions) {}

  warn(object: KubeObject, reason: string, message: string): void {
    this.record(object, { type: 'Warning', reason, message });
  }

  normal(object: KubeObject, reason: string, message: string): void {
    this.record(object, { type: 'Normal', reason, message });
  }

  private record(object: KubeObject, { type, reason, message }: Notice): void {
    const history = this.historyOf(object);
    if (history.tokens < 1 || this.pending >= MAX_PENDING) return;
    history.tokens--;
    this.pending++;
    const notice = {
      type,
      reason,
      message: message.slice(0, MAX_MESSAGE_LENGTH),
    };
    this.writes = this.writes
      .then(() => this.write(object, notice, history))
      .catch(error => this.report(error))
      .finally(() => this.pending--);
  }

  /** Resolves once the Events so far have been written or given up on. */
  flush(): Promise<void> {
    return this.writes;
  }

  private historyOf({ kind, metadata }: KubeObject): History {
    const id = metadata.uid ?? `${kind}/${formatKey(metadata)}`;
    const now = performance.now();
    const history = this.histories.get(id) ?? {
      tokens: BURST,
      refilledAt: now,
    };
    history.tokens = Math.min(
      BURST,
      history.tokens + (now - history.refilledAt) / REFILL_MS,
    );
    history.refilledAt = now;

    // A Map keeps insertion order, so its first key is the least recently used.
    this.histories.delete(id);
    this.histories.set(id, history);
    if (this.histories.size > MAX_OBJECTS)
      this.histories.delete(this.histories.keys().next().value!);
    return history;
  }

  private async write(
    object: KubeObject,
    notice: Notice,
    history: History,
  ): Promise<void> {
    const { client, component } = this.options;
    const now = new Date().toISOString();
    const { last } = history;
    if (last?.reason === notice.reason && last.message === notice.message) {
      try {
        await client.patch(resourceTypes.event, last.key, {
          count: ++last.count,
          lastTimestamp: now,
        });
        return;
      } catch (error) {
        // Events expire after an hour.
        if (!isNotFound(error)) throw error;
      }
    }
    const { apiVersion, kind, metadata } = object;
    const { namespace, name, uid } = metadata;
    const prefix = name.slice(0, 200).replace(/[.-]+$/, '');
    const key = {
      namespace: namespace ?? 'default',
      name: `${prefix}.${randomUUID()}`,
    };
    await client.create(resourceTypes.event, {
      metadata: key,
      involvedObject: { apiVersion, kind, namespace, name, uid },
      ...notice,
      source: { component },
      reportingComponent: component,
      count: 1,
      firstTimestamp: now,
      lastTimestamp: now,
    });
    history.last = { ...notice, key, count: 1 };
  }

  private report(error: unknown): void {
    const { message } = toError(error);
    const level = message === this.lastFailure ? 'debug' : 'warn';
    this.lastFailure = message;
    this.options.logger[level](`Cannot record an Event: ${message}`);
  }
}
