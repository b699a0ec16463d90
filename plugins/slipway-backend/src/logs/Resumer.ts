import type { LogLine } from '@slipway/backstage-plugin-slipway-common';

/** A line, and how many lines up to it have its timestamp. Together they identify it. */
export interface CountedLine extends LogLine {
  nth: number;
}

export interface Resumed {
  lines: CountedLine[];
  /** The last stored line never came, so some between it and these may be gone. */
  hasGap: boolean;
}

// Timestamps run backwards by a few milliseconds, never by this much.
const DISORDER_MS = 500;
const MAX_HELD_LENGTH = 8 << 20;

/**
 * Drops what an earlier connection already stored. The kubelet resumes only at
 * whole seconds, so the stream is asked to overlap, and is skipped up to the last stored line.
 */
export class Resumer {
  private readonly countsBySecond = new Map<number, Map<string, number>>();
  private readonly lastStoredMs: number;
  private held: CountedLine[] = [];
  private heldLength = 0;

  constructor(private lastStored?: { at: string; nth: number }) {
    this.lastStoredMs = Date.parse(lastStored?.at ?? '');
  }

  get sinceTime(): string | undefined {
    if (!this.lastStored) return undefined;
    const second = Math.floor(this.lastStoredMs / 1000) - 1;
    return new Date(second * 1000).toISOString().replace('.000', '');
  }

  take(lines: LogLine[]): Resumed {
    const result: Resumed = { lines: [], hasGap: false };
    for (const line of lines) {
      const ms = Date.parse(line.at);
      const counted = { ...line, nth: this.count(line.at, ms) };
      if (!this.lastStored) {
        result.lines.push(counted);
      } else if (
        counted.at === this.lastStored.at &&
        counted.nth === this.lastStored.nth
      ) {
        this.lastStored = undefined;
        this.held = [];
      } else if (ms >= this.lastStoredMs && this.hold(counted, ms)) {
        Object.assign(result, this.finish());
      }
    }
    return result;
  }

  /** Call it when the whole log has been read. */
  finish(): Resumed {
    const result = { lines: this.held, hasGap: Boolean(this.lastStored) };
    this.lastStored = undefined;
    this.held = [];
    return result;
  }

  /** Keeps a line that is new if the last stored one is gone. True once that is certain. */
  private hold(line: CountedLine, ms: number): boolean {
    this.held.push(line);
    this.heldLength += line.at.length + line.text.length;
    return (
      ms > this.lastStoredMs + DISORDER_MS || this.heldLength > MAX_HELD_LENGTH
    );
  }

  private count(at: string, ms: number): number {
    const second = Math.floor(ms / 1000);
    let counts = this.countsBySecond.get(second);
    if (!counts) {
      counts = new Map();
      for (const other of this.countsBySecond.keys()) {
        if (Math.abs(other - second) > 1) this.countsBySecond.delete(other);
      }
      this.countsBySecond.set(second, counts);
    }
    const nth = (counts.get(at) ?? 0) + 1;
    counts.set(at, nth);
    return nth;
  }
}
