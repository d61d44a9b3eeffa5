/** The Date that a result set gives for a timestamp. It keeps the nanoseconds and the offset. */

import type { Moment } from '../bridge.js';

const NANOS_PER_SECOND = 1_000_000_000n;

export class SfDate extends Date {
  readonly #moment: Moment;

  constructor(milliseconds: number, moment: Moment) {
    super(milliseconds);
    this.#moment = moment;
  }

  static momentOf(value: unknown): Moment | undefined {
    return value instanceof SfDate ? value.#moment : undefined;
  }

  getEpochSeconds(): number {
    return Number((this.#moment.nanos - BigInt(this.getNanoSeconds())) / NANOS_PER_SECOND);
  }

  getNanoSeconds(): number {
    return Number(((this.#moment.nanos % NANOS_PER_SECOND) + NANOS_PER_SECOND) % NANOS_PER_SECOND);
  }

  getScale(): number {
    return this.#moment.scale;
  }

  getTimezone(): number {
    return this.#moment.kind === 'timestamp_ltz' ? 0 - this.getTimezoneOffset() : this.#moment.offset;
  }
}
