/** The calendar and time zones, over days and microseconds since 1970 that may or may not be known yet. */

import { quote, raw, type Sql, sql } from '../../../engine/sql.js';
import type { SessionParameters } from '../../../types/parameters.js';
import { civilFromDays, daysFromCivil, daysInMonth } from '../../../types/temporal/calendar.js';
import type { Zone } from '../../../types/temporal/zone.js';
import { asBigint, choose, type Int, isKnown, minus, plus, quotient, remainder, shared, times } from './integers.js';

export const SECOND = 1_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

const EPOCH = raw("DATE '1970-01-01'");

export const fromDate = (date: Sql): Int => ({ sql: sql`(${date} - ${EPOCH})`, date });
export const fromTimestamp = (timestamp: Sql): Int => ({ sql: sql`epoch_us(${timestamp})`, timestamp });

const shiftedDate = (date: Sql, days: Int): Sql => sql`(${date} + CAST(${days} AS INTEGER))`;

export const dateSql = (days: Int): Sql => (!isKnown(days) && days.date) || shiftedDate(EPOCH, days);

export const timestampSql = (micros: Int): Sql =>
  (!isKnown(micros) && micros.timestamp) || sql`make_timestamp(${asBigint(sql`${micros}`)})`;

export function dayOf(micros: Int): Int {
  if (isKnown(micros)) return quotient(micros, DAY);
  return micros.days ?? fromDate(sql`CAST(${timestampSql(micros)} AS DATE)`);
}

export function midnight(days: Int): Int {
  if (isKnown(days)) return days * DAY;
  const timestamp = sql`CAST(${dateSql(days)} AS TIMESTAMP)`;
  return { sql: sql`${times(days, DAY)}`, timestamp, days };
}

export const addDays = (days: Int, count: Int): Int =>
  isKnown(days) ? plus(days, count) : fromDate(shiftedDate(dateSql(days), count));

export const dateField = (field: 'year' | 'month' | 'day', days: Int): Int =>
  isKnown(days) ? BigInt(civilFromDays(Number(days))[field]) : { sql: sql`${raw(field)}(${dateSql(days)})` };

const CLOCK_FIELDS = { hour: [HOUR, DAY], minute: [MINUTE, HOUR], second: [SECOND, MINUTE] } as const;

export type ClockField = keyof typeof CLOCK_FIELDS;

export function clockField(field: ClockField, micros: Int): Int {
  if (!isKnown(micros)) return { sql: sql`${raw(field)}(${timestampSql(micros)})` };
  const [unit, within] = CLOCK_FIELDS[field];
  return quotient(remainder(micros, within), unit);
}

/** Months since January 1970. */
export const monthOf = (days: Int): Int =>
  plus(times(dateField('year', days), 12n), dateField('month', days), -1970n * 12n - 1n);

/** A day that the new month lacks becomes its last. */
export function addMonths(micros: Int, count: Int): Int {
  if (!isKnown(micros) || !isKnown(count)) {
    return fromTimestamp(sql`(${timestampSql(micros)} + to_months(CAST(${count} AS INTEGER)))`);
  }
  const { year, month, day } = civilFromDays(Number(dayOf(micros)));
  const target = month + Number(count);
  const days = daysFromCivil(year, target, Math.min(day, daysInMonth(year, target)));
  return plus(midnight(BigInt(days)), remainder(micros, DAY));
}

/** The day that starts a month, counted from January 1970. */
export const firstDayOf = (month: Int): Int => dayOf(addMonths(0n, month));

export const MONTHS_IN = { year: 12n, quarter: 3n, month: 1n };

export type Period = keyof typeof MONTHS_IN;

export function startOfPeriod(period: Period, days: Int): Int {
  if (!isKnown(days)) return dayOf(fromTimestamp(sql`date_trunc(${quote(period)}, ${dateSql(days)})`));
  return firstDayOf(times(quotient(monthOf(days), MONTHS_IN[period]), MONTHS_IN[period]));
}

export function endOfPeriod(period: Period, days: Int): Int {
  if (period === 'month' && !isKnown(days)) return fromDate(sql`last_day(${dateSql(days)})`);
  return addDays(dayOf(addMonths(midnight(startOfPeriod(period, days)), MONTHS_IN[period])), -1n);
}

export const dayOfYear = (days: Int): Int =>
  isKnown(days) ? minus(days + 1n, startOfPeriod('year', days)) : { sql: sql`dayofyear(${dateSql(days)})` };

/** The day that weeks start on: 1 for Monday to 7 for Sunday. */
export type WeekStart = number;

export const MONDAY: WeekStart = 1;

export const weekStartOf = (parameters: SessionParameters): WeekStart => parameters.WEEK_START || MONDAY;

/** How far into its week 1970-01-01, a Thursday, falls. */
const epochWeekday = (start: WeekStart): bigint => BigInt((11 - start) % 7);

/** 0 for the day that starts the week, to 6. */
export const dayOfWeek = (days: Int, start: WeekStart): Int => remainder(plus(days, epochWeekday(start)), 7n);

/** Weeks since the one that holds 1970-01-01. */
export const weekOf = (days: Int, start: WeekStart): Int => quotient(plus(days, epochWeekday(start)), 7n);

export const firstDayOfWeek = (week: Int, start: WeekStart): Int => minus(times(week, 7n), epochWeekday(start));

export const startOfWeek = (days: Int, start: WeekStart): Int => firstDayOfWeek(weekOf(days, start), start);

/** A week belongs to the year that holds its fourth day. */
export const middleOfWeek = (days: Int, start: WeekStart): Int => plus(startOfWeek(days, start), 3n);

export function wallClockIn(zone: Zone, instant: Int): Int {
  if (zone.name === 'UTC') return instant;
  if (isKnown(instant)) return instant + zone.offsetAt(instant * 1000n) / 1000n;
  return fromTimestamp(sql`timezone(${quote(zone.name)}, make_timestamptz(${instant}))`);
}

export const offsetIn = (zone: Zone, instant: Int): Int => shared(instant, (at) => minus(wallClockIn(zone, at), at));

export function instantIn(zone: Zone, wallClock: Int): Int {
  if (zone.name === 'UTC') return wallClock;
  if (isKnown(wallClock)) return zone.instantOf(wallClock * 1000n) / 1000n;
  const resolve = (wall: Int): Int => ({ sql: sql`epoch_us(timezone(${quote(zone.name)}, ${timestampSql(wall)}))` });
  // DuckDB takes the later of a repeated time and Snowflake the earlier, so the previous day's offset is tried first.
  return shared(wallClock, (wall) =>
    shared(plus(resolve(minus(wall, DAY)), DAY), (early) =>
      choose(wallClockIn(zone, early), '=', wall, early, resolve(wall)),
    ),
  );
}
