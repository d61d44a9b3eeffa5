/** Makes and converts INTERVAL values. They live only inside a query: no result, column or variable holds one. */

import { raise, sql, stored } from '../../../engine/sql.js';
import { fail, type Span } from '../../../errors/sql-error.js';
import {
  intervalNotRecognized,
  intervalOutOfRange,
  intervalOutsideQuery,
  numberAsInterval,
} from '../../../errors/temporal.js';
import {
  type DataType,
  INTEGER,
  type IntervalType,
  MAX_PRECISION,
  numberType,
  typeName,
} from '../../../types/data-type.js';
import { formatInterval, intervalReader, limitOf, stepOf } from '../../../types/interval.js';
import { once } from '../once.js';
import { type CastSite, numberToNumber } from '../scalar-casts.js';
import { computed, constant, isConstant, retyped, type Site, type Typed, typed } from '../typed.js';
import { holding, type Int, isKnown, times, truncated, unscaled } from './integers.js';

/** Checks the type of a value that leaves its query. */
export const outward = (type: DataType, span?: Span): DataType =>
  type.kind === 'interval' ? fail(intervalOutsideQuery(span)) : type;

export const intervalOf = ({ type }: Typed): IntervalType => type as IntervalType;

/** The months or nanoseconds in an interval. */
export const spanOf = (value: Typed): Int => (isConstant(value) ? (value.constant as bigint) : { sql: value.sql });

/** The same as a NUMBER, which JavaScript can be given. */
export const spanAsNumber = (value: Typed): Typed =>
  isConstant(value) ? retyped(value, INTEGER) : typed(stored(value, INTEGER), INTEGER, value.nullable);

/** The interval of a span that `build` computes from `args`, cut toward zero to the type's fields. */
export function intervalResult(args: readonly Typed[], type: IntervalType, build: () => Int): Typed {
  if (args.some((arg) => arg.constant === null)) return constant(null, type);
  const [step, limit] = [stepOf(type), limitOf(type)];
  const tooLarge = raise(intervalOutOfRange(typeName(type)));
  return holding(step === 1n ? build() : times(truncated(build(), step), step), (span) => {
    if (isKnown(span) && -limit < span && span < limit) return constant(span, type);
    const checked = sql`CASE WHEN abs(${span}) >= ${limit} THEN ${tooLarge} ELSE ${span} END`;
    return typed(
      stored(checked, type),
      type,
      args.some((arg) => arg.nullable),
    );
  });
}

export const cutToFields = (value: Typed): Typed => intervalResult([value], intervalOf(value), () => spanOf(value));

export const intervalFromSpan = (span: Typed, type: IntervalType): Typed =>
  intervalResult([span], type, () => unscaled(span));

export function textToInterval(value: Typed, type: IntervalType, site: CastSite): Typed {
  const read = intervalReader(type);
  const span = (text: string): bigint | null =>
    read(text) ?? (site.lenient ? null : fail(intervalNotRecognized(text, typeName(type))));
  return intervalFromSpan(computed(site, [value], INTEGER, span), type);
}

/** A NUMBER counts the type's one field. */
export function numberToInterval(value: Typed, type: IntervalType, site: CastSite): Typed {
  if (type.leading !== type.trailing) throw numberAsInterval(typeName(type), site.span);
  const steps = numberToNumber(value, numberType(MAX_PRECISION, type.scale), site);
  return once([steps], ([held]) => intervalResult([held], type, () => times(unscaled(held), stepOf(type))));
}

export const intervalToText = (value: Typed, type: DataType, site: Site): Typed =>
  computed(site, [spanAsNumber(value)], type, (span: bigint) => formatInterval(span, intervalOf(value)));

/** Counts the last field. */
export function intervalToNumber(value: Typed, site: Site): Typed {
  const type = intervalOf(value);
  const count = (span: bigint): bigint => span / stepOf(type);
  return computed(site, [spanAsNumber(value)], numberType(MAX_PRECISION, type.scale), count);
}
