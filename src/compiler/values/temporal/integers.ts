/**
 * Integer arithmetic that computes known operands at once and writes SQL for the others. Each temporal rule is
 * written once over these, and so serves constants and columns alike.
 */

import { joinSql, raw, type Sql, sql, stored } from '../../../engine/sql.js';
import { INTEGER, type NumberType, numberType } from '../../../types/data-type.js';
import { floorDiv } from '../../../types/temporal/calendar.js';
import { once } from '../once.js';
import { isConstant, type Typed, typed } from '../typed.js';

export interface IntExpression {
  /** A BIGINT. */
  readonly sql: Sql;
  /** For a count of days since 1970: the same day as a DATE, where that is the shorter way to write it. */
  readonly date?: Sql;
  /** For a count of microseconds since 1970: likewise as a TIMESTAMP. */
  readonly timestamp?: Sql;
  /** For a count of microseconds that falls on midnight: that day. */
  readonly days?: Int;
}

export type Int = bigint | IntExpression;

export const isKnown = (value: Int): value is bigint => typeof value === 'bigint';

export const asBigint = (value: Sql | { readonly sql: Sql }): IntExpression => ({ sql: sql`CAST(${value} AS BIGINT)` });

/** As a HUGEINT, for a count of nanoseconds. */
export const widened = (value: Int): Int => (isKnown(value) ? value : { sql: sql`CAST(${value} AS HUGEINT)` });

export const narrowed = (value: Int): Int => (isKnown(value) ? value : asBigint(value));

const NARROW_DIGITS = 18;

/** A NUMBER of scale 0 that is cheap to repeat. */
export function intOf(value: Typed): Int {
  if (typeof value.constant === 'bigint') return value.constant;
  if ((value.type as NumberType).precision <= NARROW_DIGITS) return asBigint(value);
  // DuckDB casts a wide DECIMAL to BIGINT several times faster by way of a narrow one.
  const narrow = asBigint(stored(value, numberType(NARROW_DIGITS)));
  const limit = 10n ** BigInt(NARROW_DIGITS) - 1n;
  return { sql: sql`(CASE WHEN ${value} BETWEEN ${-limit} AND ${limit} THEN ${narrow} ELSE ${asBigint(value)} END)` };
}

/** A NUMBER times ten to its scale. */
export function unscaled(value: Typed): Int {
  if (isConstant(value)) return value.constant as bigint;
  const { scale } = value.type as NumberType;
  if (scale === 0) return { sql: sql`CAST(${value} AS HUGEINT)` };
  const [whole, factor] = [sql`trunc(${value})`, 10n ** BigInt(scale)];
  const fraction = sql`CAST(${stored(sql`${value} - ${whole}`, numberType(38, scale))} * ${factor} AS HUGEINT)`;
  return { sql: sql`(CAST(${whole} AS HUGEINT) * ${factor} + ${fraction})` };
}

export function plus(...terms: readonly Int[]): Int {
  const known = terms.filter(isKnown).reduce((sum, term) => sum + term, 0n);
  const rest: Int[] = terms.filter((term) => !isKnown(term));
  if (known !== 0n || rest.length === 0) rest.push(known);
  return rest.length === 1 ? (rest[0] as Int) : { sql: sql`(${joinSql(rest, ' + ')})` };
}

export const minus = (left: Int, right: Int): Int =>
  isKnown(right) ? plus(left, -right) : { sql: sql`(${left} - ${right})` };

export function times(value: Int, factor: bigint): Int {
  if (isKnown(value)) return value * factor;
  return factor === 1n ? value : { sql: sql`(${value} * ${factor})` };
}

/** Rounds toward zero. */
export const truncated = (value: Int, divisor: bigint): Int =>
  isKnown(value) ? value / divisor : { sql: sql`(${value} // ${divisor})` };

/** What `truncated` leaves over. */
export const truncatedRest = (value: Int, divisor: bigint): Int =>
  isKnown(value) ? value % divisor : { sql: sql`(${value} % ${divisor})` };

/** DuckDB divides toward zero, so a dividend is first lifted above zero by about this much. */
const LIFT = 2n ** 62n;

/** Rounds down. An expression must lie within 2^62 of zero, as microseconds do for 146,000 years. */
export function quotient(value: Int, divisor: bigint): Int {
  if (isKnown(value)) return floorDiv(value, divisor);
  const steps = LIFT / divisor;
  return divisor === 1n ? value : minus(truncated(plus(value, steps * divisor), divisor), steps);
}

/** Never negative. */
export const remainder = (value: Int, divisor: bigint): Int =>
  truncatedRest(plus(truncatedRest(value, divisor), divisor), divisor);

export const roundDown = (value: Int, step: bigint): Int => times(quotient(value, step), step);

/** The quotient and remainder of a count of any size, which may be a HUGEINT. */
export function split(count: Int, divisor: bigint): [Int, Int] {
  const rest = remainder(count, divisor);
  return [narrowed(truncated(minus(count, rest), divisor)), narrowed(rest)];
}

export function choose(left: Int, operator: '=' | '<', right: Int, then: Int, otherwise: Int): Int {
  if (isKnown(left) && isKnown(right)) return (operator === '=' ? left === right : left < right) ? then : otherwise;
  return asBigint(sql`CASE WHEN ${left} ${raw(operator)} ${right} THEN ${then} ELSE ${otherwise} END`);
}

/** Lets `build` repeat a costly value anywhere in its result. */
export const holding = (value: Int, build: (value: Int) => Typed): Typed =>
  isKnown(value) ? build(value) : once([typed(value.sql, INTEGER)], ([held]) => build({ sql: held.sql }));

/** As `holding`, for an integer result. */
export function shared(value: Int, build: (value: Int) => Int): Int {
  if (isKnown(value)) return build(value);
  return { sql: holding(value, (held) => typed(sql`${build(held)}`, INTEGER)).sql };
}
