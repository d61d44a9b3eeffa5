/** The warehouse's one source of time, in milliseconds since 1970. It never runs backwards. */

export class Clock {
  private latest = 0;

  constructor(private readonly source: () => number = Date.now) {}

  now(): number {
    this.latest = Math.max(this.source(), this.latest);
    return this.latest;
  }

  /** Keeps the clock from falling behind a time that was stored, should the system's have been set back. */
  advanceTo(time: number): void {
    this.latest = Math.max(time, this.latest);
  }

  /** A time later than any given so far, so that Time Travel to a moment seen before a commit leaves the commit out. */
  tick(): number {
    this.latest = Math.max(this.source(), this.latest + 1);
    return this.latest;
  }
}

export const nanosOf = (milliseconds: number): bigint => BigInt(milliseconds) * 1_000_000n;
