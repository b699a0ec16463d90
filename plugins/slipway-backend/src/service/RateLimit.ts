const MINUTE_MS = 60_000;

/** Counts each caller's requests in windows of a minute. */
export class RateLimit {
  private counts = new Map<string, number>();
  private windowEnd = 0;

  constructor(private readonly perMinute: number) {}

  /** Throws a 429 once the caller is past the limit. */
  take(caller: string): void {
    const now = performance.now();
    if (now >= this.windowEnd)
      [this.counts, this.windowEnd] = [new Map(), now + MINUTE_MS];
    const count = (this.counts.get(caller) ?? 0) + 1;
    this.counts.set(caller, count);
    if (count <= this.perMinute) return;
    const message = `${caller} may start runs ${this.perMinute} times a minute. Try again in ${Math.ceil((this.windowEnd - now) / 1000)} s.`;
    throw Object.assign(new Error(message), {
      name: 'TooManyRequestsError',
      statusCode: 429,
    });
  }
}
