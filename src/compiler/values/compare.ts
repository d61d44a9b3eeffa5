/** Comparisons: the coercion of their operands, their SQL, and their result on constants. */

import { raw, sql } from '../../engine/sql.js';
import { at } from '../../errors/sql-error.js';
import type { ComparisonOperator } from '../../sql/ast/expression.js';
import {
  BOOLEAN,
  type DataType,
  isSemiStructured,
  isTimestamp,
  type NumberType,
  sameType,
} from '../../types/data-type.js';
import { type Decimal, fitsPrecision, powerOfTen, rescale } from '../../types/decimal.js';
import { isStructTimestamp } from '../../types/storage.js';
import type { Timestamp, Value } from '../../types/value.js';
import { cast } from './cast.js';
import { commonType } from './common-type.js';
import { equalityKey, orderKey } from './keys.js';
import { orderTimestamps } from './temporal/index.js';
import { constant, isConstant, type Site, type Typed, typed } from './typed.js';

/** The constant as a value of a narrower type, if that type holds it exactly. */
function narrowed(value: Typed, type: DataType): Typed | undefined {
  const from = value.type;
  if (!isConstant(value)) return undefined;
  if (value.constant === null) return constant(null, type);
  if (from.kind === 'number' && type.kind === 'number') {
    const unscaled = rescale(value.constant as bigint, from.scale, type.scale);
    const exact = rescale(unscaled, type.scale, from.scale) === value.constant;
    return exact && fitsPrecision(unscaled, type.precision) ? constant(unscaled, type) : undefined;
  }
  if (isTimestamp(from) && isTimestamp(type) && from.kind === type.kind) {
    const exact = (value.constant as Timestamp).nanos % 10n ** BigInt(9 - type.scale) === 0n;
    return exact ? constant(value.constant, type) : undefined;
  }
  return undefined;
}

/** Text is compared with a time of any precision at full precision. */
function comparisonType(values: readonly Typed[], site: Site): DataType {
  const type = commonType(values, site);
  const parses = values.some((value) => value.type.kind === 'text' || value.type.kind === 'variant');
  return parses && (type.kind === 'time' || isTimestamp(type)) ? { ...type, scale: 9 } : type;
}

/** Coerces values to one type. Columns keep theirs where it holds the constants, so that DuckDB filters on storage. */
export function comparable(values: readonly Typed[], site: Site): Typed[] {
  const type = comparisonType(values, site);
  const own = values.find((value) => !isConstant(value))?.type;
  if (own?.kind === type.kind && !sameType(own, type)) {
    const kept = values.map((value) => {
      if (sameType(value.type, own)) return value;
      return isConstant(value)
        ? narrowed(value.type.kind === own.kind ? value : cast(value, type, site), own)
        : undefined;
    });
    if (kept.every((value) => value !== undefined)) return kept;
  }
  return values.map((value) => cast(value, type, site));
}

/** Whether `compareValues` knows the order of the type. */
export const foldsComparison = (type: DataType): boolean =>
  type.kind === 'text' ? !type.collation : !isSemiStructured(type) && type.kind !== 'vector';

/** The order of two values of one type, neither NULL: negative, zero or positive. NaN is above every number. */
export function compareValues(a: Value, b: Value, type: DataType): number {
  if (a === b) return 0;
  if (type.kind === 'text') return Buffer.compare(Buffer.from(a as string), Buffer.from(b as string));
  if (type.kind === 'binary') return Buffer.compare(a as Uint8Array, b as Uint8Array);
  if (isTimestamp(type)) return Number((a as Timestamp).nanos - (b as Timestamp).nanos);
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return (a as number) < (b as number) ? -1 : 1;
}

const HOLDS: Readonly<Record<ComparisonOperator, (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '<>': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

function operands(left: Typed, right: Typed, site: Site): readonly [Typed, Typed] {
  if (sameType(left.type, right.type)) return [left, right];
  const both = comparable([left, right], site);
  return [at(both, 0), at(both, 1)];
}

const MIRRORED = { '=': '=', '<>': '<>', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

/** Compares a NUMBER with any constant in its own type: over whole numbers, `x > 1.5` is `x > 1`. */
function compareWithNumber(operator: ComparisonOperator, value: Typed, { unscaled, scale }: Decimal): Typed {
  const type = value.type as NumberType;
  const test = (symbol: ComparisonOperator, bound: bigint): Typed =>
    typed(sql`(${value} ${raw(symbol)} ${constant(bound, type)})`, BOOLEAN, value.nullable);
  const [below, above] = [rescale(unscaled, scale, type.scale, 'floor'), rescale(unscaled, scale, type.scale, 'ceil')];
  const bound = operator === '<' || operator === '>=' ? above : below;
  const neverEqual = below !== above && (operator === '=' || operator === '<>');
  if (!neverEqual && fitsPrecision(bound, type.precision)) return test(operator, bound);
  // Every row has the same answer, unless it is NULL.
  return test(HOLDS[operator](unscaled > 0n ? -1 : 1) ? '<=' : '>', powerOfTen(type.precision) - 1n);
}

export function compare(operator: ComparisonOperator, left: Typed, right: Typed, site: Site): Typed {
  if (left.type.kind === 'number' && right.type.kind === 'number' && isConstant(left) !== isConstant(right)) {
    if (isConstant(left)) return compare(MIRRORED[operator], right, left, site);
    if (typeof right.constant === 'bigint') {
      return compareWithNumber(operator, left, { unscaled: right.constant, scale: right.type.scale });
    }
  }
  const [a, b] = operands(left, right, site);
  if (isConstant(a) && isConstant(b)) {
    if (a.constant === null || b.constant === null) return constant(null, BOOLEAN);
    if (foldsComparison(a.type))
      return constant(HOLDS[operator](compareValues(a.constant, b.constant, a.type)), BOOLEAN);
  }
  if (isStructTimestamp(a.type) && operator !== '=' && operator !== '<>') return orderTimestamps(operator, a, b);
  const key = operator === '=' || operator === '<>' ? equalityKey : orderKey;
  return typed(sql`(${key(a, site)} ${raw(operator)} ${key(b, site)})`, BOOLEAN, a.nullable || b.nullable);
}

export function isDistinct(left: Typed, right: Typed, site: Site): Typed {
  const [a, b] = operands(left, right, site);
  if (isConstant(a) && isConstant(b)) {
    if (a.constant === null || b.constant === null) return constant(a.constant !== b.constant, BOOLEAN);
    if (foldsComparison(a.type)) return constant(compareValues(a.constant, b.constant, a.type) !== 0, BOOLEAN);
  }
  return typed(sql`(${equalityKey(a, site)} IS DISTINCT FROM ${equalityKey(b, site)})`, BOOLEAN, false);
}
