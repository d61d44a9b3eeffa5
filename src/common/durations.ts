/** Lengths of time in milliseconds, the unit of `Date` and of the warehouse's clock. */

export const SECOND = 1000;
export const MINUTE = 60_000;
export const HOUR = 3_600_000;
export const DAY = 86_400_000;

export const NANOS_PER_MILLISECOND = 1_000_000n;

export const nanosFromMillis = (milliseconds: number): bigint => BigInt(milliseconds) * NANOS_PER_MILLISECOND;

/** Rounds towards zero. */
export const millisFromNanos = (nanos: bigint): number => Number(nanos / NANOS_PER_MILLISECOND);
