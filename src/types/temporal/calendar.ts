/** The proleptic Gregorian calendar, over days since 1970-01-01. */

import { DAY } from '../../common/durations.js';

export const NANOS_PER_SECOND = 1_000_000_000n;
export const NANOS_PER_MINUTE = 60n * NANOS_PER_SECOND;
export const NANOS_PER_DAY = 86_400n * NANOS_PER_SECOND;

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');

export const DAY_NAMES = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

/** The calendar repeats every 400 years, so any date has a twin inside the range that `Date` handles. */
const DAYS_PER_CYCLE = 146_097;
const YEARS_PER_CYCLE = 400;

export interface CivilDate {
  readonly year: number;
  /** 1 to 12. */
  readonly month: number;
  readonly day: number;
}

/** The remainder that is never negative. */
export function floorMod(value: bigint, divisor: bigint): bigint {
  const remainder = value % divisor;
  return remainder < 0n ? remainder + divisor : remainder;
}

export const floorDiv = (value: bigint, divisor: bigint): bigint => (value - floorMod(value, divisor)) / divisor;

export function civilFromDays(days: number): CivilDate {
  const cycles = Math.floor(days / DAYS_PER_CYCLE);
  const twin = new Date((days - cycles * DAYS_PER_CYCLE) * DAY);
  return {
    year: twin.getUTCFullYear() + cycles * YEARS_PER_CYCLE,
    month: twin.getUTCMonth() + 1,
    day: twin.getUTCDate(),
  };
}

/** A month or day outside its range carries into the next larger field. */
export function daysFromCivil(year: number, month: number, day: number): number {
  const months = (year - 2000) * 12 + month - 1;
  const cycles = Math.floor(months / (YEARS_PER_CYCLE * 12));
  const twin = Date.UTC(2000, months - cycles * YEARS_PER_CYCLE * 12);
  return twin / DAY + cycles * DAYS_PER_CYCLE + day - 1;
}

export const daysInMonth = (year: number, month: number): number =>
  daysFromCivil(year, month + 1, 1) - daysFromCivil(year, month, 1);

/** 0 for Monday to 6 for Sunday. */
export const weekdayOf = (days: number): number => (((days + 3) % 7) + 7) % 7;

/** Drops the digits of a second beyond `scale`. */
export const truncateNanos = (nanos: bigint, scale: number): bigint =>
  scale === 9 ? nanos : nanos - floorMod(nanos, 10n ** BigInt(9 - scale));
