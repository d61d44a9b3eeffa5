/** Adding to dates and times, and counting the units between two. */

import { incompatibleTypes } from '../../../errors/conversion.js';
import { invalidDatePart } from '../../../errors/temporal.js';
import {
  DATE,
  type DataType,
  isTemporal,
  isTimestamp,
  type NumberType,
  numberType,
  TIMESTAMP_KINDS,
  TIMESTAMP_NTZ,
  typeName,
} from '../../../types/data-type.js';
import { DAY_TO_SECOND } from '../../../types/interval.js';
import { cast } from '../../values/cast.js';
import { once } from '../../values/once.js';
import {
  addDays,
  addMonths,
  DAY,
  dateField,
  dayOf,
  endOfPeriod,
  MONTHS_IN,
  midnight,
  monthOf,
  weekOf,
  weekStartOf,
} from '../../values/temporal/calendar.js';
import {
  choose,
  type Int,
  intOf,
  minus,
  plus,
  quotient,
  remainder,
  shared,
  times,
  truncated,
} from '../../values/temporal/integers.js';
import { intervalResult } from '../../values/temporal/intervals.js';
import {
  atWallClock,
  dateOf,
  hasZone,
  type Moment,
  momentOf,
  nanosSinceEpoch,
  numberResult,
  onDay,
  temporalResult,
  wallClockOf,
} from '../../values/temporal/moment.js';
import { isClockUnit, isPeriod, MICROS_IN, partAmong, UNITS, type Unit } from '../../values/temporal/parts.js';
import { addUnits, fullPrecision } from '../../values/temporal/shift.js';
import type { Typed } from '../../values/typed.js';
import { type CallSite, scalar } from '../entry.js';
import { integer, keyword, param } from '../params.js';
import { DATED_KINDS, dated, dateFunction, requireKind, temporal, unconverted, wordOf } from './arguments.js';

const dateAdd = dateFunction({
  names: ['DATEADD', 'TIMEADD', 'TIMESTAMPADD'],
  params: [keyword, integer, temporal],
  bind([part, count, value], site) {
    const unit = partAmong(UNITS, wordOf(part), site.name, site.span);
    if (value.type.kind === 'time' && !isClockUnit(unit)) {
      throw invalidDatePart(`'${wordOf(part)}'`, site.name, site.span, typeName(value.type));
    }
    return addUnits(value, unit, count, site);
  },
});

const isLastOfMonth = (days: Int): Int => choose(days, '=', endOfPeriod('month', days), 1n, 0n);

/** Unlike DATEADD, this takes the last day of a month to the last day of another. */
const addMonthsKeepingEnd = dateFunction({
  names: ['ADD_MONTHS'],
  params: [dated, integer],
  bind: ([value, count], site) =>
    temporalResult([value, count], fullPrecision(value.type), () => {
      const moment = momentOf(value, site);
      const wall = wallClockOf(moment);
      const moved = shared(addMonths(wall, intOf(count)), (plain) => {
        const atEnd = plus(midnight(endOfPeriod('month', dayOf(plain))), remainder(wall, DAY));
        return choose(isLastOfMonth(dayOf(wall)), '=', 1n, atEnd, plain);
      });
      return atWallClock(moment, moved);
    }),
});

/** Two operands as one family of type. Timestamps that have a zone keep their own. */
function alike(first: Typed, second: Typed, site: CallSite): [Typed, Typed] {
  const types = [first.type, second.type].filter(isTemporal);
  const clocks = types.filter(({ kind }) => kind === 'time').length;
  if (clocks === 1 && types.length === 2)
    throw incompatibleTypes(typeName(first.type), typeName(second.type), site.span);
  const zoned = types.find(hasZone);
  const common = fullPrecision(zoned ?? types.find(isTimestamp) ?? types[0] ?? TIMESTAMP_NTZ);
  const convert = (value: Typed): Typed =>
    (zoned ? hasZone : isTemporal)(value.type) ? value : cast(value, common, site);
  return [convert(first), convert(second)];
}

function differenceType(unit: Unit, from: DataType, to: DataType): NumberType {
  const fine = unit === 'microsecond' || unit === 'nanosecond';
  if (from.kind === 'time') return numberType(fine ? 18 : 9);
  if (!isClockUnit(unit)) return numberType(9);
  if (from.kind === 'date' && to.kind === 'date') return numberType(fine ? 38 : 18);
  if (unit === 'hour') return numberType(9);
  return numberType(unit === 'minute' || unit === 'second' ? 18 : 38);
}

/** Numbers the unit that holds a moment: on the wall clock for days and longer, and in UTC for the rest. */
function ordinal(moment: Moment, unit: Unit, site: CallSite): Int {
  if (unit === 'nanosecond') return nanosSinceEpoch(moment);
  if (isClockUnit(unit)) return quotient(moment.micros, MICROS_IN[unit]);
  const days = dateOf(moment);
  if (unit === 'year') return dateField('year', days);
  if (isPeriod(unit)) return quotient(monthOf(days), MONTHS_IN[unit]);
  return unit === 'week' ? weekOf(days, weekStartOf(site.env.parameters)) : days;
}

/** Counts the boundaries crossed, not the whole units elapsed. */
function difference(unit: Unit, from: Typed, to: Typed, site: CallSite): Typed {
  const position = (value: Typed): Int => ordinal(momentOf(value, site), unit, site);
  return numberResult([from, to], differenceType(unit, from.type, to.type), () => minus(position(to), position(from)));
}

const dateDiff = dateFunction({
  names: ['DATEDIFF', 'TIMEDIFF', 'TIMESTAMPDIFF'],
  params: [keyword, unconverted(temporal), unconverted(temporal)],
  bind([part, first, second], site) {
    const unit = partAmong(UNITS, wordOf(part), site.name, site.span);
    return once(alike(first, second, site), ([from, to]) => {
      if (from.type.kind === 'time' && !isClockUnit(unit)) {
        throw invalidDatePart(unit.toUpperCase(), site.name, site.span, 'TIME');
      }
      return difference(unit, from, to, site);
    });
  },
});

/** The fraction counts in months of 31 days; this is a millionth of one. */
const MONTH_MILLIONTH = (31n * DAY) / 1_000_000n;

function millionthsOfMonths(later: Int, earlier: Int): Int {
  const [a, b] = [dayOf(later), dayOf(earlier)];
  const whole = times(minus(monthOf(a), monthOf(b)), 1_000_000n);
  const days = minus(dateField('day', a), dateField('day', b));
  const rest = plus(times(days, DAY), minus(remainder(later, DAY), remainder(earlier, DAY)));
  const rounded = shared(plus(times(whole, MONTH_MILLIONTH), rest), (micros) => {
    const half = choose(micros, '<', 0n, -MONTH_MILLIONTH / 2n, MONTH_MILLIONTH / 2n);
    return truncated(plus(micros, half), MONTH_MILLIONTH);
  });
  return choose(days, '=', 0n, whole, choose(plus(isLastOfMonth(a), isLastOfMonth(b)), '=', 2n, whole, rounded));
}

const monthsBetween = scalar({
  names: ['MONTHS_BETWEEN'],
  params: [unconverted(dated), unconverted(dated)],
  bind([later, earlier], site) {
    for (const value of [later, earlier]) requireKind(value, DATED_KINDS, 'EXTRACT', site);
    const wall = (value: Typed): Int => wallClockOf(momentOf(value, site));
    return numberResult([later, earlier], numberType(27, 6), () =>
      shared(wall(later), (a) => shared(wall(earlier), (b) => millionthsOfMonths(a, b))),
    );
  },
});

const onlyDate = param('DATE', ['date'], [], DATE);
const dayCount = { ...integer, coerces: [] };

const shiftDate = (date: Typed, count: Typed, sign: bigint, site: CallSite): Typed =>
  temporalResult([date, count], DATE, () => onDay(addDays(dateOf(momentOf(date, site)), times(intOf(count), sign))));

const onlyTimestamp = param('TIMESTAMP', TIMESTAMP_KINDS, [], TIMESTAMP_NTZ);

const spanBetween = (from: Typed, to: Typed, site: CallSite): Int =>
  minus(nanosSinceEpoch(momentOf(to, site)), nanosSinceEpoch(momentOf(from, site)));

const operators = [
  scalar({ names: ['+'], params: [onlyDate, dayCount], bind: ([date, n], site) => shiftDate(date, n, 1n, site) }),
  scalar({ names: ['+'], params: [dayCount, onlyDate], bind: ([n, date], site) => shiftDate(date, n, 1n, site) }),
  scalar({ names: ['-'], params: [onlyDate, dayCount], bind: ([date, n], site) => shiftDate(date, n, -1n, site) }),
  scalar({ names: ['-'], params: [onlyDate, onlyDate], bind: ([to, from], site) => difference('day', from, to, site) }),
  scalar({
    names: ['-'],
    params: [onlyTimestamp, onlyTimestamp],
    bind: ([later, earlier], site) =>
      once(alike(later, earlier, site), ([to, from]) =>
        intervalResult([to, from], DAY_TO_SECOND, () => spanBetween(from, to, site)),
      ),
  }),
];

export const arithmeticFunctions = [dateAdd, addMonthsKeepingEnd, dateDiff, monthsBetween, ...operators];
