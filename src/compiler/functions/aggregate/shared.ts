/** What several aggregate functions need: their parameters, their checks and their simplest shapes. */

import { joinSql, type Sql, sql, stored } from '../../../engine/sql.js';
import { argumentOutOfRange, distinctWithFrame, invalidIntermediateType } from '../../../errors/aggregate.js';
import { invalidWindowFrame } from '../../../errors/binding.js';
import { FLOAT, INTEGER, isNumeric, MAX_PRECISION, type NumberType, numberType } from '../../../types/data-type.js';
import { cast } from '../../values/cast.js';
import { equalityKey } from '../../values/keys.js';
import { type Typed, typed } from '../../values/typed.js';
import { type AggregateEntry, type AggregateSite, aggregate, type CallSite } from '../entry.js';
import { numeric, type Param } from '../params.js';

export const COUNT = numberType(18);

/** A NUMBER or a FLOAT. Aggregates read text and VARIANT as FLOAT. */
export const summable: Param = {
  ...numeric,
  convert(arg, site) {
    if (isNumeric(arg.type)) return arg;
    return cast(arg, arg.type.kind === 'null' ? INTEGER : FLOAT, site);
  },
};

/** One of DuckDB's counts, as a NUMBER. */
export const counted = (count: Sql, nullable = false): Typed => typed(stored(count, COUNT), COUNT, nullable);

/** Whether no value is NULL. To an aggregate, JSON null is NULL too. */
export const allPresent = (values: readonly Typed[]): Sql =>
  joinSql(
    values.map((value) => (value.type.kind === 'variant' ? sql`${value} <> 'null'` : sql`${value} IS NOT NULL`)),
    ' AND ',
  );

/** How many rows, or different rows, have all the values. */
export function countOf(values: readonly Typed[], distinct: boolean, site: AggregateSite): Sql {
  const keys = values.map((value) => (distinct ? equalityKey(value, site) : value.sql));
  const isPlain = values.length === 1 && values[0]?.type.kind !== 'variant';
  if (isPlain) return site.run('count', keys, { distinct });
  return site.run('count', distinct ? [sql`row(${keys})`] : [], { distinct, filter: allPresent(values) });
}

/** The type with more digits, of which three are decimals, as interpolating and windowed averaging give. */
export function withThreeMoreDecimals({ precision, scale }: NumberType, digits: number, site: CallSite): NumberType {
  if (scale + 3 > MAX_PRECISION) {
    throw invalidIntermediateType(Math.min(precision + digits, MAX_PRECISION + 3), scale + 3, site.span);
  }
  return numberType(precision + digits, scale + 3);
}

/** A constant argument as a number, which must lie in the range. */
export function constantBetween(value: Typed, what: string, low: number, high: number, site: CallSite): number {
  const number = cast(value, FLOAT, site).constant;
  if (typeof number === 'number' && number >= low && number <= high) return number;
  throw argumentOutOfRange(site.name, what, low, high, site.span);
}

/** The kind of frame in which a window's rows move, unless each row sees its whole partition. */
function movingFrame({ window }: AggregateSite): 'Cumulative' | 'Sliding' | undefined {
  if (!window?.frame) return window?.ordered ? 'Cumulative' : undefined;
  const unbounded = [window.frame.start, window.frame.end].filter(({ kind }) => kind.startsWith('unbounded'));
  return (['Sliding', 'Cumulative', undefined] as const)[unbounded.length];
}

/** Whether the call has DISTINCT, which only COUNT may have over a moving frame. */
export function isDistinct(site: AggregateSite): boolean {
  if (site.distinct && movingFrame(site)) throw distinctWithFrame(site.span);
  return site.distinct;
}

/** Declares a function that sees only whole groups and whole partitions, as most in Snowflake do. */
export const unframed: typeof aggregate = (entry): AggregateEntry =>
  aggregate({
    ...entry,
    bind(args, site) {
      const kind = movingFrame(site);
      if (kind) throw invalidWindowFrame(`${kind} window frame unsupported for function ${site.name}`, site.span);
      return entry.bind(args, site);
    },
  });
