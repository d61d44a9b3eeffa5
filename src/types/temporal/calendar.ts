/** The proleptic Gregorian calendar, over days since 1970-01-01. */

export const NANOS_PER_SECOND = 1_000_000_000n;
export const NANOS_PER_MINUTE = 60n * NANOS_PER_SECOND;
export const NANOS_PER_DAY = 86_400n * NANOS_PER_SECOND;

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');

export const DAY_NAMES = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

/** The calendar repeats every 400 years. */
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

/** Counted from March, a year ends with its leap day, and every five months have 153 days. */
const daysBeforeMonth = (month: number): number => ((153 * month + 2) / 5) | 0;
const daysBeforeYear = (year: number): number => 365 * year + (year >> 2) - ((year / 100) | 0) + ((year / 400) | 0);

/** From 1 March of year 0 to 1970. */
const EPOCH_DAYS = 719_468;

export function civilFromDays(days: number): CivilDate {
  const cycles = Math.floor((days + EPOCH_DAYS) / DAYS_PER_CYCLE);
  const ofCycle = (days + EPOCH_DAYS - cycles * DAYS_PER_CYCLE) | 0;
  let year = (ofCycle / 365) | 0;
  if (daysBeforeYear(year) > ofCycle) year--;
  const ofYear = ofCycle - daysBeforeYear(year);
  const month = ((5 * ofYear + 2) / 153) | 0;
  return {
    year: cycles * YEARS_PER_CYCLE + year + (month < 10 ? 0 : 1),
    month: ((month + 2) % 12) + 1,
    day: ofYear - daysBeforeMonth(month) + 1,
  };
}

/** A month or day outside its range carries into the next larger field. */
export function daysFromCivil(year: number, month: number, day: number): number {
  const months = year * 12 + month - 3;
  const cycles = Math.floor(months / (YEARS_PER_CYCLE * 12));
  const ofCycle = (months - cycles * YEARS_PER_CYCLE * 12) | 0;
  const before = daysBeforeYear((ofCycle / 12) | 0) + daysBeforeMonth(ofCycle % 12);
  return cycles * DAYS_PER_CYCLE + before + day - 1 - EPOCH_DAYS;
}

export const daysInMonth = (year: number, month: number): number =>
  daysFromCivil(year, month + 1, 1) - daysFromCivil(year, month, 1);

/** 0 for Monday to 6 for Sunday. */
export const weekdayOf = (days: number): number => (((days + 3) % 7) + 7) % 7;

/** Drops the digits of a second beyond `scale`. */
export const truncateNanos = (nanos: bigint, scale: number): bigint =>
  scale === 9 ? nanos : nanos - floorMod(nanos, 10n ** BigInt(9 - scale));
