/** Binds the frame of a window. */

import { raw, type Sql, sql } from '../../../engine/sql.js';
import { frameWithoutOrder, invalidWindowFrame } from '../../../errors/binding.js';
import type { Expr, FrameBound, WindowFrame } from '../../../sql/ast/expression.js';
import {
  isNumeric,
  isTimestamp,
  isYearMonth,
  TIMESTAMP_NTZ,
  timestampType,
  typeName,
} from '../../../types/data-type.js';
import type { SortItem } from '../../functions/entry.js';
import { cast } from '../../values/cast.js';
import { MONTHS_IN } from '../../values/temporal/calendar.js';
import { isPeriod, MICROS_IN } from '../../values/temporal/parts.js';
import { type IntervalStep, parseInterval } from '../../values/temporal/shift.js';
import { type Typed, textConstant } from '../../values/typed.js';
import { callBuiltin } from '../calls/calls.js';
import { bindExpr } from '../expressions/expression.js';
import type { Scope } from '../scope.js';
import { sortedBy } from './sorting.js';

export interface BoundFrame {
  readonly frame: Sql;
  /** Replaces the window's ORDER BY clause, where offsets need another key than the usual one. */
  readonly orderBy?: Sql;
}

/** An offset, and the key from which it is measured. */
interface Distance {
  readonly amount: Sql;
  readonly key?: Sql;
}

const BOUNDS = {
  unboundedPreceding: 'UNBOUNDED PRECEDING',
  preceding: 'PRECEDING',
  currentRow: 'CURRENT ROW',
  following: 'FOLLOWING',
  unboundedFollowing: 'UNBOUNDED FOLLOWING',
};

function wholeOffset(offset: Expr, scope: Scope): Sql {
  const { constant, type } = offset.kind === 'interval' ? { constant: null, type: null } : bindExpr(offset, scope);
  if (typeof constant === 'bigint' && type?.kind === 'number' && type.scale === 0 && constant >= 0n)
    return sql`${constant}`;
  throw invalidWindowFrame(
    'Invalid window frame: an offset must be a constant whole number that is not negative.',
    offset.span,
  );
}

function stepsOf(offset: Expr, scope: Scope): IntervalStep[] | undefined {
  if (offset.kind === 'interval') return parseInterval(offset.text, scope.site(offset.span));
  const { type, constant: count } = bindExpr(offset, scope);
  if (type.kind !== 'interval' || typeof count !== 'bigint') return undefined;
  return [{ count, unit: isYearMonth(type) ? 'month' : 'nanosecond' }];
}

/** Months are added on the calendar; every other unit is a fixed number of nanoseconds. */
function intervalDistance(
  offset: Expr,
  [step, another]: readonly IntervalStep[],
  value: Typed,
  scope: Scope,
): Distance {
  const site = scope.site(offset.span);
  if (!step || another || step.count < 0n) {
    throw invalidWindowFrame('Invalid window frame: an interval must have one unit and not be negative.', offset.span);
  }
  if (isPeriod(step.unit)) {
    const wallClock = cast(value, timestampType('timestamp_ntz', 6), site);
    return { amount: sql`to_months(${step.count * BigInt(MONTHS_IN[step.unit])})`, key: wallClock.sql };
  }
  const instant = isTimestamp(value.type) ? value : cast(value, TIMESTAMP_NTZ, site);
  const nanos = callBuiltin('DATE_PART', [textConstant('epoch_nanosecond'), instant], scope, offset.span);
  return {
    amount: sql`${step.count * (step.unit === 'nanosecond' ? 1n : MICROS_IN[step.unit] * 1000n)}`,
    key: nanos.sql,
  };
}

function rangeDistance(offset: Expr, order: readonly SortItem[], scope: Scope): Distance {
  const [item, another] = order;
  if (!item || another) {
    throw invalidWindowFrame('RANGE with an offset needs exactly one ORDER BY expression.', offset.span);
  }
  const { type } = item.value;
  const steps = stepsOf(offset, scope);
  if (steps && (type.kind === 'date' || isTimestamp(type))) return intervalDistance(offset, steps, item.value, scope);
  if (type.kind === 'date')
    return { amount: wholeOffset(offset, scope), key: sql`(${item.value} - DATE '1970-01-01')` };
  if (!steps && isNumeric(type)) return { amount: wholeOffset(offset, scope), key: sql`(${item.value} + 0)` };
  throw invalidWindowFrame(
    `The RANGE offset does not suit an ORDER BY expression of type ${typeName(type)}.`,
    offset.span,
  );
}

export function bindFrame(
  { unit, start, end, span }: WindowFrame,
  order: readonly SortItem[],
  scope: Scope,
): BoundFrame {
  const [first] = order;
  if (!first) throw frameWithoutOrder(span);
  const backwards = () => invalidWindowFrame('Invalid window frame: it starts after it ends.', span);
  const kinds = Object.keys(BOUNDS);
  const isBackwards = kinds.indexOf(start.kind) > kinds.indexOf(end.kind);
  if (isBackwards || start.kind === 'unboundedFollowing' || end.kind === 'unboundedPreceding') throw backwards();
  const keys = new Set<Sql>();
  const distances: number[] = [];
  const write = (bound: FrameBound): Sql => {
    if (!('offset' in bound)) return raw(BOUNDS[bound.kind]);
    const { amount, key }: Distance =
      unit === 'rows' ? { amount: wholeOffset(bound.offset, scope) } : rangeDistance(bound.offset, order, scope);
    if (key) keys.add(key);
    distances.push(Number(amount) * (bound.kind === 'preceding' ? -1 : 1));
    return sql`${amount} ${raw(BOUNDS[bound.kind])}`;
  };
  const frame = sql`${raw(unit)} BETWEEN ${write(start)} AND ${write(end)}`;
  const [from = Number.NaN, to = Number.NaN] = distances;
  if (unit === 'range' && from > to) throw backwards();
  const [key, another] = keys;
  if (another) throw invalidWindowFrame('Invalid window frame: its offsets mix months with shorter units.', span);
  return key ? { frame, orderBy: sql` ORDER BY ${sortedBy(key, first)}` } : { frame };
}
