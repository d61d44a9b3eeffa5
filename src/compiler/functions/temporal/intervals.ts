/** The operators and functions that take or give values of the INTERVAL types. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidArgumentTypes } from '../../../errors/binding.js';
import { divisionByZero } from '../../../errors/conversion.js';
import { at, fail } from '../../../errors/sql-error.js';
import {
  INTEGER,
  isYearMonth,
  type NumberType,
  TIMESTAMP_NTZ,
  type TypeKind,
  typeName,
} from '../../../types/data-type.js';
import { powerOfTen, rescale } from '../../../types/decimal.js';
import { FIELDS, intervalType, widestLike } from '../../../types/interval.js';
import { minus, narrowed, plus, times } from '../../values/temporal/integers.js';
import { intervalFromSpan, intervalOf, intervalResult, spanAsNumber, spanOf } from '../../values/temporal/intervals.js';
import { momentOf, temporalResult } from '../../values/temporal/moment.js';
import { addNanos, fullPrecision, shifted } from '../../values/temporal/shift.js';
import { computed, type Typed, typed } from '../../values/typed.js';
import { aggregate, type CallSite, type Entry, scalar } from '../entry.js';
import { numeric, type Param } from '../params.js';
import { DATED_KINDS } from './arguments.js';

const exactly = (label: string, exact: readonly TypeKind[]): Param => ({
  label,
  exact,
  coerces: [],
  convert: (arg) => arg,
});

const interval = exactly('INTERVAL', ['interval']);
const dated = exactly('DATE | TIMESTAMP', DATED_KINDS);
const factor: Param = { ...numeric, exact: ['number'], coerces: [] };

function refuse(args: readonly Typed[], { name, span }: CallSite): never {
  const types = args.map(({ type }) => typeName(type));
  throw invalidArgumentTypes(name, types, span);
}

/** A bare NULL stands for no interval, and for nothing that is added to one. */
const operator = (
  name: string,
  params: readonly [Param, Param],
  apply: (a: Typed, b: Typed, site: CallSite) => Typed,
): Entry =>
  scalar({
    names: [name],
    params,
    bind: ([a, b], site) =>
      a.type.kind === 'null' || b.type.kind === 'null' ? refuse([a, b], site) : apply(a, b, site),
  });

/** Unlike `INTERVAL '1 day'`, a day here is 24 hours whatever the clocks do, and makes a timestamp of a DATE. */
function move(start: Typed, by: Typed, sign: bigint, site: CallSite): Typed {
  const inMonths = isYearMonth(intervalOf(by));
  const type = start.type.kind === 'date' && !inMonths ? TIMESTAMP_NTZ : fullPrecision(start.type);
  return temporalResult([start, by], type, () => {
    const [moment, span] = [momentOf(start, site), times(spanOf(by), sign)];
    return inMonths ? shifted(moment, 'month', narrowed(span), site) : addNanos(moment, span);
  });
}

/** The result has the fields of both, and one more digit. */
function combine(left: Typed, right: Typed, operation: typeof minus, site: CallSite): Typed {
  const [a, b] = [intervalOf(left), intervalOf(right)];
  if (isYearMonth(a) !== isYearMonth(b)) refuse([left, right], site);
  const ends = FIELDS.filter((field) => [a.leading, a.trailing, b.leading, b.trailing].includes(field));
  const digits = Math.max(a.precision, b.precision) + 1;
  const type = intervalType(at(ends, 0), at(ends, -1), digits, Math.max(a.scale, b.scale));
  return intervalResult([left, right], type, () => operation(spanOf(left), spanOf(right)));
}

/** A product is rounded to the nanosecond or the month, and a quotient is truncated. */
function scale(value: Typed, by: Typed, site: CallSite): Typed {
  const { leading, trailing, precision, scale: fraction } = intervalOf(value);
  const number = by.type as NumberType;
  const span = computed(site, [spanAsNumber(value), by], INTEGER, (count: bigint, digits: bigint) => {
    if (site.name === '*') return rescale(count * digits, number.scale, 0);
    return digits ? (count * powerOfTen(number.scale)) / digits : fail(divisionByZero());
  });
  return intervalFromSpan(span, intervalType(leading, trailing, precision + number.precision, fraction));
}

const total = aggregate({
  names: ['SUM', 'AVG'],
  params: [interval],
  modifiers: ['distinct'],
  bind([value], site) {
    const over = (name: string): Sql => site.run(name, [value], { distinct: site.distinct });
    const span = site.name === 'SUM' ? over('sum') : sql`(${over('sum')} // nullif(${over('count')}, 0))`;
    return intervalFromSpan(typed(stored(span, INTEGER), INTEGER), widestLike(intervalOf(value)));
  },
});

const negate = (value: Typed): Typed => intervalResult([value], intervalOf(value), () => times(spanOf(value), -1n));

export const intervalFunctions: readonly Entry[] = [
  operator('+', [dated, interval], (start, by, site) => move(start, by, 1n, site)),
  operator('+', [interval, dated], (by, start, site) => move(start, by, 1n, site)),
  operator('-', [dated, interval], (start, by, site) => move(start, by, -1n, site)),
  operator('+', [interval, interval], (a, b, site) => combine(a, b, plus, site)),
  operator('-', [interval, interval], (a, b, site) => combine(a, b, minus, site)),
  operator('*', [interval, factor], scale),
  operator('*', [factor, interval], (by, value, site) => scale(value, by, site)),
  operator('/', [interval, factor], scale),
  scalar({ names: ['NEGATE'], params: [interval], bind: ([value]) => negate(value) }),
  scalar({
    names: ['ABS'],
    params: [interval],
    bind: ([value], site) => intervalFromSpan(site.call('ABS', spanAsNumber(value)), intervalOf(value)),
  }),
  scalar({ names: ['SIGN'], params: [interval], bind: ([value], site) => site.call('SIGN', spanAsNumber(value)) }),
  total,
];
