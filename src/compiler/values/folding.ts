/** Operations that are defined in JavaScript, which folds constants, and that run as SQL over rows. */

import { joinSql, raw, type Sql, sql, stored } from '../../engine/sql.js';
import { type DataType, type NumberType, numberType } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import { once } from './once.js';
import { computed, constant, isConstant, type Site, type Typed, typed } from './typed.js';

type Operands<Args extends readonly Typed[]> = { readonly [K in keyof Args]: Typed };

/** An operation whose result is NULL when an argument is. */
export interface Operation<Args extends readonly Typed[], Values extends readonly Value[]> {
  readonly returns: DataType;
  /** The definition, errors included. */
  exact(...values: Values): Value;
  /** SQL of the result's storage type. It may repeat its arguments. */
  lower(args: Operands<Args>): Sql;
}

/** For an operation whose SQL always agrees with `exact`. */
export function folded<const Args extends readonly Typed[], Values extends readonly Value[]>(
  site: Site,
  args: Args,
  { returns, exact, lower }: Operation<Args, Values>,
): Typed {
  if (args.every(isConstant)) return computed(site, args, returns, exact);
  const nullable = args.some((arg) => arg.nullable);
  return once(args, (held) => typed(lower(held as Operands<Args>), returns, nullable));
}

/** For an operation whose SQL covers the usual rows and gives NULL for the rest, which go to `exact`. */
export const accelerated = <const Args extends readonly Typed[], Values extends readonly Value[]>(
  site: Site,
  args: Args,
  { returns, exact, lower }: Operation<Args, Values>,
): Typed =>
  folded(site, args, {
    returns,
    exact,
    lower(held) {
      const operands: readonly Typed[] = held;
      const present = operands.filter((arg) => !isConstant(arg)).map((arg) => sql`${arg} IS NOT NULL`);
      const rest = computed(site, operands, returns, exact);
      return sql`coalesce(${lower(held)}, CASE WHEN ${joinSql(present, ' AND ')} THEN ${rest} END)`;
    },
  });

export const doubleLiteral = (value: number): Sql => raw(`(${value.toExponential()})`);

/** The digits that DuckDB keeps in 64 bits; it never widens a product of two such numbers by itself. */
export const NARROW_PRECISION = 18;

/** A NUMBER in 64 bits, on which DuckDB divides and converts many times faster, or NULL if it does not fit. */
export const narrowOrNull = (value: Typed): Sql =>
  sql`TRY_CAST(${value} AS DECIMAL(${NARROW_PRECISION},${(value.type as NumberType).scale}))`;

/**
 * A DOUBLE that is within a few roundings of some exact number, as that number rounded to the type. It is NULL
 * where those roundings could matter: next to a tie, and for values that are huge or not finite.
 */
export function roundedIfCertain(estimate: Sql, type: NumberType): Sql {
  const unit = constant(1n, numberType(Math.max(type.scale, 1), type.scale));
  const units = numberType(NARROW_PRECISION);
  const certain = sql`abs(x - round(x)) < 0.5e0 - abs(x) * 2e-15`;
  const rounded = sql`TRY_CAST(${stored(raw('x'), units)} * ${unit} AS DECIMAL(${type.precision},${type.scale}))`;
  const scaled = sql`${estimate} * ${doubleLiteral(Number(`1e${type.scale}`))}`;
  return sql`invoke(lambda x: CASE WHEN ${certain} THEN ${rounded} END, ${scaled})`;
}
