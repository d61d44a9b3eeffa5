/** Functions that move a date or time to the edge of a unit, or to a day of the week. */

import { fail } from '../../../errors/sql-error.js';
import { invalidDatePart, invalidTemporalArgument, unknownDayOfWeek } from '../../../errors/temporal.js';
import { DATE, numberType, TIMESTAMP_NTZ, typeName } from '../../../types/data-type.js';
import { DAY_NAMES } from '../../../types/temporal/calendar.js';
import { once } from '../../values/once.js';
import {
  addDays,
  dayOfWeek,
  endOfPeriod,
  firstDayOf,
  firstDayOfWeek,
  MONDAY,
  MONTHS_IN,
  middleOfWeek,
  midnight,
  monthOf,
  startOfPeriod,
  startOfWeek,
  weekOf,
  weekStartOf,
} from '../../values/temporal/calendar.js';
import { type Int, intOf, minus, plus, remainder, roundDown, times } from '../../values/temporal/integers.js';
import {
  atWallClock,
  dateOf,
  type Moment,
  momentOf,
  onDay,
  temporalResult,
  wallClockOf,
} from '../../values/temporal/moment.js';
import { isClockUnit, isPeriod, MICROS_IN, partAmong, UNITS, type Unit } from '../../values/temporal/parts.js';
import { fullPrecision } from '../../values/temporal/shift.js';
import { computed, type Typed } from '../../values/typed.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { date, fixed, integer, keyword, optional, text } from '../params.js';
import {
  DATED_KINDS,
  dated,
  dateFunction,
  requireKind,
  TEMPORAL_KINDS,
  temporal,
  unconverted,
  wordOf,
} from './arguments.js';

const STRETCHES = ['year', 'quarter', 'month', 'week', 'weekiso', 'yearofweekiso'] as const;

/** A part that lasts longer than a day. */
type Stretch = (typeof STRETCHES)[number];

/** The first ISO week of a year is the one that holds 4 January. */
const startOfIsoYear = (daysInYear: Int): Int => startOfWeek(addDays(startOfPeriod('year', daysInYear), 3n), MONDAY);

function firstDay(stretch: Stretch, days: Int, site: CallSite): Int {
  if (isPeriod(stretch)) return startOfPeriod(stretch, days);
  if (stretch === 'yearofweekiso') return startOfIsoYear(middleOfWeek(days, MONDAY));
  return startOfWeek(days, stretch === 'week' ? weekStartOf(site.env.parameters) : MONDAY);
}

function lastDay(stretch: Stretch, days: Int, site: CallSite): Int {
  if (isPeriod(stretch)) return endOfPeriod(stretch, days);
  if (stretch !== 'yearofweekiso') return plus(firstDay(stretch, days, site), 6n);
  return minus(startOfIsoYear(addDays(endOfPeriod('year', middleOfWeek(days, MONDAY)), 1n)), 1n);
}

function truncate(moment: Moment, part: Unit | Stretch, site: CallSite): Moment {
  if (part === 'nanosecond') return moment;
  if (isClockUnit(part)) {
    // Stepping back from the instant keeps the two passes of a repeated hour apart.
    return { ...moment, micros: minus(moment.micros, remainder(wallClockOf(moment), MICROS_IN[part])), spare: 0n };
  }
  const days = dateOf(moment);
  return atWallClock(moment, midnight(part === 'day' ? days : firstDay(part, days, site)), 0n);
}

function bindTruncation(word: Typed, value: Typed, site: CallSite): Typed {
  const part = partAmong([...UNITS, ...STRETCHES], wordOf(word), site.name, site.span);
  requireKind(value, TEMPORAL_KINDS, site.name, site);
  if (value.type.kind === 'time' && !isClockUnit(part)) {
    throw invalidDatePart(part.toUpperCase(), site.name, site.span, 'TIME');
  }
  if (value.type.kind === 'date' && isClockUnit(part)) return value;
  return temporalResult([value], fullPrecision(value.type), () => truncate(momentOf(value, site), part, site));
}

const dateTrunc = dateFunction({
  names: ['DATE_TRUNC'],
  params: [keyword, unconverted(temporal)],
  bind: ([part, value], site) => bindTruncation(part, value, site),
});

const trunc = dateFunction({
  names: ['TRUNC', 'TRUNCATE'],
  // A bare word here stays a column, since the numeric function of the same name takes one.
  params: [
    { ...temporal, coerces: [] },
    { ...keyword, keyword: false },
  ],
  bind: ([value, part], site) => bindTruncation(part, value, site),
});

const lastDayOf = dateFunction({
  names: ['LAST_DAY'],
  params: [unconverted(dated), optional(keyword)],
  bind([value, part], site) {
    const stretch = part ? partAmong(STRETCHES, wordOf(part), site.name, site.span) : 'month';
    requireKind(value, DATED_KINDS, site.name, site);
    return temporalResult([value], DATE, () => onDay(lastDay(stretch, dateOf(momentOf(value, site)), site)));
  },
});

const SLICE_UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'] as const;

/** Slices are laid from the start of the unit that holds 1970-01-01. `ahead` is 1 for the start of the next. */
function sliceStart(
  moment: Moment,
  unit: (typeof SLICE_UNITS)[number],
  length: bigint,
  ahead: bigint,
  site: CallSite,
): Moment {
  const edge = (position: Int, size: bigint): Int => plus(roundDown(position, size), size * ahead);
  if (isPeriod(unit)) return onDay(firstDayOf(edge(monthOf(dateOf(moment)), length * MONTHS_IN[unit])));
  if (unit !== 'week') return { micros: edge(moment.micros, length * MICROS_IN[unit]), spare: 0n };
  const start = weekStartOf(site.env.parameters);
  return onDay(firstDayOfWeek(edge(weekOf(dateOf(moment), start), length), start));
}

const timeSlice = dateFunction({
  names: ['TIME_SLICE'],
  params: [unconverted(dated), fixed(integer), keyword, optional(keyword)],
  bind([value, size, part, side], site) {
    const unit = partAmong(SLICE_UNITS, wordOf(part), site.name, site.span);
    requireKind(value, ['date', 'timestamp_ntz'], site.name, site);
    if (value.type.kind === 'date' && isClockUnit(unit)) {
      throw invalidDatePart(`'${wordOf(part)}'`, site.name, site.span, typeName(value.type));
    }
    const length = size.constant as bigint;
    if (length < 1n) throw invalidTemporalArgument(String(length), 'TIME_SLICE slice length', site.span);
    const ahead = ['START', 'END'].indexOf(side ? wordOf(side).toUpperCase() : 'START');
    if (side && ahead < 0) throw invalidTemporalArgument(wordOf(side), 'TIME_SLICE start or end', site.span);
    return temporalResult([value, size], value.type.kind === 'date' ? DATE : TIMESTAMP_NTZ, () =>
      sliceStart(momentOf(value, site), unit, length, BigInt(ahead), site),
    );
  },
});

/** 0 for Monday. Only the first two letters count. */
function weekdayNamed(name: string): bigint {
  const letters = name.trimStart().slice(0, 2).toUpperCase();
  const index = DAY_NAMES.findIndex((day) => day.slice(0, 2).toUpperCase() === letters);
  return index < 0 ? fail(unknownDayOfWeek(name)) : BigInt(index);
}

const nearestWeekday = (name: string, direction: bigint): Entry =>
  scalar({
    names: [name],
    params: [date, text],
    bind: ([value, dayName], site) =>
      once([computed(site, [dayName], numberType(1), weekdayNamed)], ([weekday]) =>
        temporalResult([value, weekday], DATE, () => {
          const days = dateOf(momentOf(value, site));
          const gap = times(minus(intOf(weekday), dayOfWeek(days, MONDAY)), direction);
          return onDay(addDays(days, times(plus(remainder(minus(gap, 1n), 7n), 1n), direction)));
        }),
      ),
  });

export const roundingFunctions = [
  dateTrunc,
  trunc,
  lastDayOf,
  timeSlice,
  nearestWeekday('NEXT_DAY', 1n),
  nearestWeekday('PREVIOUS_DAY', -1n),
];
