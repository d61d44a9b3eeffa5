/** The warehouse's one source of time, in milliseconds since 1970. It never runs backwards. */

export interface TimeSource {
  /** Whole milliseconds since 1970. */
  now(): number;
}

export class Clock {
  /** The latest time that has been given out. */
  latest = 0;

  constructor(private readonly source: TimeSource) {}

  now(): number {
    this.latest = Math.max(this.source.now(), this.latest);
    return this.latest;
  }

  /** Keeps the clock from falling behind a time that was stored, should the system's have been set back. */
  advanceTo(time: number): void {
    this.latest = Math.max(time, this.latest);
  }

  /** A time later than any given so far, so that Time Travel to a moment seen before a commit leaves the commit out. */
  tick(): number {
    this.latest = Math.max(this.source.now(), this.latest + 1);
    return this.latest;
  }
}
