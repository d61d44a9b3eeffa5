/** A bound expression: its Snowflake type, and DuckDB SQL that computes it. */

import { literal } from '../../engine/literal.js';
import { raise, type Sql, sql, stored } from '../../engine/sql.js';
import { type Span, SqlError } from '../../errors/sql-error.js';
import { type DataType, NULL_TYPE, numberType, textType } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import type { Environment } from '../environment.js';

export interface Typed {
  readonly type: DataType;
  /** Has exactly the storage type of `type`, and is safe as an operand: an operator comes in parentheses. */
  readonly sql: Sql;
  /** What the result's metadata reports. Lowerings must not rely on it. */
  readonly nullable: boolean;
  /** The value, when it is known at compile time. */
  readonly constant?: Value;
  /** A constant or a plain column, which costs nothing to repeat. */
  readonly simple?: boolean;
}

/** Where an expression is being bound. */
export interface Site {
  readonly env: Environment;
  readonly span: Span;
}

export const typed = (text: Sql, type: DataType, nullable = true): Typed => ({ type, sql: text, nullable });

/** The SQL is written on demand, since most constants in a large INSERT are only ever read as values. */
class Constant implements Typed {
  readonly simple = true;
  readonly nullable: boolean;

  constructor(
    readonly constant: Value,
    readonly type: DataType,
  ) {
    this.nullable = constant === null;
  }

  get sql(): Sql {
    return literal(this.constant, this.type);
  }
}

export const constant = (value: Value, type: DataType): Typed => new Constant(value, type);

export const NULL = constant(null, NULL_TYPE);

export const textConstant = (value: string): Typed => constant(value, textType(Math.max([...value].length, 1)));

export const integerConstant = (value: number | bigint): Typed =>
  constant(BigInt(value), numberType(String(value).replace('-', '').length));

export const isConstant = (value: Typed): value is Typed & { readonly constant: Value } => value.constant !== undefined;

/** A value that reads no row, as a constant. The engine computes it if it has not been folded. */
export const evaluated = (value: Typed, { env }: Site): Typed =>
  isConstant(value) ? value : constant(env.prefetch(sql`SELECT ${value}`, [value.type])[0]?.[0] ?? null, value.type);

/** The same expression under another type that has the same storage. Use this, never a spread, to copy a Typed. */
export const retyped = (value: Typed, type: DataType): Typed =>
  isConstant(value) ? constant(value.constant, type) : { ...value, type };

/** A whole NUMBER as the BIGINT that DuckDB's functions take for counts and positions. */
export function bigint(value: Typed): Sql {
  if (typeof value.constant === 'bigint' && BigInt.asIntN(32, value.constant) === value.constant)
    return sql`${value.constant}`;
  const plain = sql`CAST(${value} AS BIGINT)`;
  const isWide = value.type.kind === 'number' && value.type.precision > 18;
  // DuckDB casts a wide DECIMAL ten times faster by way of a narrow one.
  return isWide && value.simple ? sql`coalesce(TRY_CAST(${value} AS DECIMAL(18,0))::BIGINT, ${plain})` : plain;
}

export interface ComputeOptions {
  /** Call `run` even when an argument is NULL; by default the result is then NULL. */
  readonly seesNulls?: boolean;
  /** The result may differ between calls with the same arguments. */
  readonly volatile?: boolean;
}

/**
 * Computes a value in JavaScript, for what SQL cannot do exactly. Constant arguments are computed at once.
 * `run` states the types of its values itself, as `types/value.ts` maps them from the arguments' types.
 */
export function computed<Values extends readonly (Value | undefined)[]>(
  site: Site,
  args: readonly Typed[],
  returns: DataType,
  run: (...values: Values) => Value,
  { seesNulls = false, volatile = false }: ComputeOptions = {},
): Typed {
  const apply = (values: readonly Value[]): Value =>
    !seesNulls && values.includes(null) ? null : run(...(values as Values));
  if (volatile || !args.every(isConstant)) {
    return typed(site.env.callback({ args, returns, volatile, run: apply }), returns);
  }
  try {
    return constant(apply(args.map((arg) => arg.constant)), returns);
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    // The expression may sit in a branch that no row takes, so it fails only when evaluated.
    return typed(stored(raise(error), returns), returns);
  }
}
