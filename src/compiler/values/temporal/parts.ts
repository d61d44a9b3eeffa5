/** The names of date and time parts. */

import { fail, type Span } from '../../../errors/sql-error.js';
import { invalidDatePart } from '../../../errors/temporal.js';
import { DAY, HOUR, MINUTE, MONTHS_IN, type Period, SECOND } from './calendar.js';

const UNIT_ALIASES = {
  year: 'y yy yyy yyyy yr years yrs',
  quarter: 'q qtr qtrs quarters',
  month: 'mm mon mons months',
  week: 'w wk weeks',
  day: 'd dd days dayofmonth',
  hour: 'h hh hr hours hrs',
  minute: 'm mi min minutes mins',
  second: 's sec seconds secs',
  millisecond: 'ms msec milliseconds',
  microsecond: 'us usec microseconds',
  nanosecond: 'ns nsec nanosec nsecond nanoseconds nanosecs nseconds',
};

const FIELD_ALIASES = {
  weekofyear: 'woy wy',
  weekiso: 'week_iso weekofyeariso weekofyear_iso',
  dayofweek: 'weekday dow dw',
  dayofweekiso: 'dayofweek_iso weekday_iso dow_iso dw_iso',
  dayofyear: 'yearday doy dy',
  yearofweek: '',
  yearofweekiso: '',
  epoch_second: 'epoch epoch_seconds',
  epoch_millisecond: 'epoch_milliseconds',
  epoch_microsecond: 'epoch_microseconds',
  epoch_nanosecond: 'epoch_nanoseconds',
  timezone_hour: 'tzh',
  timezone_minute: 'tzm',
};

/** A length of time, which can be added and counted. */
export type Unit = keyof typeof UNIT_ALIASES;
export type Part = Unit | keyof typeof FIELD_ALIASES;

export const UNITS = Object.keys(UNIT_ALIASES) as readonly Unit[];

const PARTS = new Map(
  Object.entries({ ...UNIT_ALIASES, ...FIELD_ALIASES }).flatMap(([part, aliases]) =>
    `${part} ${aliases}`
      .trim()
      .split(' ')
      .map((name) => [name, part as Part]),
  ),
);

export const findPart = (word: string): Part | undefined => PARTS.get(word.toLowerCase());

/** The part that a word names, if the function takes it. */
export const partAmong = <P extends Part>(allowed: readonly P[], word: string, functionName: string, span: Span): P =>
  allowed.find((part) => part === findPart(word)) ?? fail(invalidDatePart(`'${word}'`, functionName, span));

export const MICROS_IN = {
  week: 7n * DAY,
  day: DAY,
  hour: HOUR,
  minute: MINUTE,
  second: SECOND,
  millisecond: 1000n,
  microsecond: 1n,
};

export type ClockUnit = Exclude<Unit, Period | 'week' | 'day'>;

export const isPeriod = (part: Part): part is Period => part in MONTHS_IN;

export const isClockUnit = (part: Part): part is ClockUnit => UNITS.indexOf(part as Unit) > UNITS.indexOf('day');
