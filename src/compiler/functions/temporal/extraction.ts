/** DATE_PART and its shorthands, and the names of days and months. */

import { fail } from '../../../errors/sql-error.js';
import { invalidTemporalArgument } from '../../../errors/temporal.js';
import { numberType, TIMESTAMP_KINDS, type TypeKind, textType } from '../../../types/data-type.js';
import { FIELD_SIZES, fieldsOf, widestLike } from '../../../types/interval.js';
import type { SessionParameters } from '../../../types/parameters.js';
import {
  type ClockField,
  clockField,
  dateField,
  dayOfWeek,
  dayOfYear,
  MONDAY,
  middleOfWeek,
  SECOND,
  startOfPeriod,
  type WeekStart,
  weekOf,
  weekStartOf,
} from '../../values/temporal/calendar.js';
import { type Int, minus, plus, quotient, truncated, truncatedRest } from '../../values/temporal/integers.js';
import { intervalOf, spanOf } from '../../values/temporal/intervals.js';
import {
  dateOf,
  type Moment,
  momentOf,
  nanosOfSecond,
  nanosSinceEpoch,
  numberResult,
  offsetOf,
  wallClockOf,
} from '../../values/temporal/moment.js';
import { findPart, type Part } from '../../values/temporal/parts.js';
import { temporalToText } from '../../values/temporal/to-text.js';
import { type Typed, textConstant } from '../../values/typed.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { keyword } from '../params.js';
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

interface Extraction {
  readonly digits: number;
  readonly kinds: readonly TypeKind[];
  of(moment: Moment, parameters: SessionParameters): Int;
}

const ofDate = (digits: number, of: (days: Int, parameters: SessionParameters) => Int): Extraction => ({
  digits,
  kinds: DATED_KINDS,
  of: (moment, parameters) => of(dateOf(moment), parameters),
});

const CLOCK_KINDS: readonly TypeKind[] = ['time', ...TIMESTAMP_KINDS];

const ofClock = (field: ClockField): Extraction => ({
  digits: 2,
  kinds: CLOCK_KINDS,
  of: (moment) => clockField(field, wallClockOf(moment)),
});

const sinceEpoch = (digits: number, unit: bigint): Extraction => ({
  digits,
  kinds: DATED_KINDS,
  of: ({ micros }) => quotient(micros, unit),
});

const fullWeek = (days: Int, start: WeekStart): Int => truncated(plus(dayOfYear(middleOfWeek(days, start)), 6n), 7n);

const week = ofDate(2, (days, parameters) => {
  const start = weekStartOf(parameters);
  if (parameters.WEEK_OF_YEAR_POLICY === 0) return fullWeek(days, start);
  return plus(minus(weekOf(days, start), weekOf(startOfPeriod('year', days), start)), 1n);
});

const EXTRACTIONS: Readonly<Partial<Record<Part, Extraction>>> = {
  year: ofDate(4, (days) => dateField('year', days)),
  quarter: ofDate(2, (days) => truncated(plus(dateField('month', days), 2n), 3n)),
  month: ofDate(2, (days) => dateField('month', days)),
  day: ofDate(2, (days) => dateField('day', days)),
  dayofyear: ofDate(4, dayOfYear),
  // With the default WEEK_START, days count from 0 on Sunday though weeks start on Monday.
  dayofweek: ofDate(2, (days, { WEEK_START }) => plus(dayOfWeek(days, WEEK_START || 7), WEEK_START ? 1n : 0n)),
  dayofweekiso: ofDate(2, (days) => plus(dayOfWeek(days, MONDAY), 1n)),
  week,
  weekofyear: week,
  weekiso: ofDate(2, (days) => fullWeek(days, MONDAY)),
  yearofweek: ofDate(4, (days, parameters) =>
    dateField('year', parameters.WEEK_OF_YEAR_POLICY === 0 ? middleOfWeek(days, weekStartOf(parameters)) : days),
  ),
  yearofweekiso: ofDate(4, (days) => dateField('year', middleOfWeek(days, MONDAY))),
  hour: ofClock('hour'),
  minute: ofClock('minute'),
  second: ofClock('second'),
  nanosecond: { digits: 9, kinds: CLOCK_KINDS, of: nanosOfSecond },
  epoch_second: sinceEpoch(18, SECOND),
  epoch_millisecond: sinceEpoch(38, 1000n),
  epoch_microsecond: sinceEpoch(38, 1n),
  epoch_nanosecond: { digits: 38, kinds: DATED_KINDS, of: nanosSinceEpoch },
  timezone_hour: { digits: 2, kinds: TIMESTAMP_KINDS, of: (moment) => truncated(offsetOf(moment), 60n) },
  timezone_minute: { digits: 2, kinds: TIMESTAMP_KINDS, of: (moment) => truncatedRest(offsetOf(moment), 60n) },
};

/** Every part has the sign of the whole. */
function extractFromInterval(word: string, value: Typed, site: CallSite): Typed {
  const fields = fieldsOf(widestLike(intervalOf(value)));
  const sizes = new Map(fields.map((field) => [field.toLowerCase(), FIELD_SIZES[field]]));
  if (fields.includes('SECOND')) sizes.set('nanosecond', 1n);
  const size =
    sizes.get(findPart(word) ?? '') ?? fail(invalidTemporalArgument(word, `${site.name} date/time part`, site.span));
  const larger = [...sizes.values()].findLast((other) => other > size);
  return numberResult([value], numberType(9), () =>
    truncated(larger ? truncatedRest(spanOf(value), larger) : spanOf(value), size),
  );
}

function extract(word: string, value: Typed, site: CallSite): Typed {
  if (value.type.kind === 'interval') return extractFromInterval(word, value, site);
  requireKind(value, TEMPORAL_KINDS, 'EXTRACT', site);
  const part = findPart(word);
  const extraction = part && EXTRACTIONS[part];
  if (!extraction?.kinds.includes(value.type.kind)) {
    throw invalidTemporalArgument(word, `${site.name} date/time part`, site.span);
  }
  const of = (): Int => extraction.of(momentOf(value, site), site.env.parameters);
  return numberResult([value], numberType(extraction.digits), of);
}

const source = unconverted({
  ...temporal,
  label: `${temporal.label} | INTERVAL`,
  exact: [...TEMPORAL_KINDS, 'interval'],
});

const datePart = dateFunction({
  names: ['DATE_PART', 'EXTRACT'],
  params: [keyword, source],
  bind: ([part, value], site) => extract(wordOf(part), value, site),
});

const shorthands = dateFunction({
  names: [
    ...['YEAR', 'QUARTER', 'MONTH', 'DAY', 'DAYOFMONTH', 'DAYOFYEAR', 'DAYOFWEEK', 'DAYOFWEEKISO'],
    ...['WEEK', 'WEEKOFYEAR', 'WEEKISO', 'YEAROFWEEK', 'YEAROFWEEKISO', 'HOUR', 'MINUTE', 'SECOND'],
  ],
  params: [source],
  bind: ([value], site) => extract(site.name, value, site),
});

const nameBy = (name: string, format: string): Entry =>
  scalar({
    names: [name],
    params: [dated],
    bind: ([value], site) => temporalToText(value, textType(3), site, textConstant(format)),
  });

export const extractionFunctions = [datePart, shorthands, nameBy('DAYNAME', 'DY'), nameBy('MONTHNAME', 'MON')];
