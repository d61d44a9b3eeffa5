/** How a built-in function is declared. Several entries may share a name; the one that coerces least is chosen. */

import { type Sql, type SqlPart, sql, stored } from '../../engine/sql.js';
import type { WindowFrame } from '../../sql/ast/expression.js';
import type { DataType, Field } from '../../types/data-type.js';
import { type Site, type Typed, typed } from '../values/typed.js';
import type { Param } from './params.js';

export interface CallSite extends Site {
  /** The name by which the function was called. */
  readonly name: string;
  /** Calls another scalar built-in or an operator. */
  call(name: string, ...args: readonly Typed[]): Typed;
  /** A BIGINT that counts the rows from 0. */
  rowNumber(): Sql;
}

/** The arguments after coercion: one for each parameter, then any that `rest` took. */
export type Args<P extends readonly Param[]> = readonly [
  ...{ [K in keyof P]: P[K] extends { readonly optional: true } ? Typed | undefined : Typed },
  ...Typed[],
];

type AnyArgs = readonly (Typed | undefined)[];

export interface Signature<P extends readonly Param[] = readonly Param[]> {
  readonly names: readonly string[];
  readonly params: P;
  /** Takes any number of further arguments. */
  readonly rest?: Param;
}

interface ScalarOptions {
  /** The lowering decides which arguments are evaluated, so it gets them as they are and must not repeat them. */
  readonly lazy?: boolean;
}

export interface ScalarEntry extends Signature, ScalarOptions {
  readonly kind: 'scalar';
  bind(args: AnyArgs, site: CallSite): Typed;
}

/** A result type and SQL. Numeric results are cast to their type's storage. */
interface Lowering<P extends readonly Param[]> {
  readonly returns: DataType | ((args: Args<P>, site: CallSite) => DataType);
  /** Whether the result can be NULL. By default, when an argument can. */
  readonly nullable?: boolean;
  lower(args: Args<P>, site: CallSite, returns: DataType): Sql;
}

/** Unless the entry is `lazy`, it may repeat its arguments: each is evaluated once. */
export function scalar<const P extends readonly Param[]>(
  entry: Signature<P> & ScalarOptions & (Lowering<P> | { bind(args: Args<P>, site: CallSite): Typed }),
): ScalarEntry {
  const bind = (args: Args<P>, site: CallSite): Typed => {
    if ('bind' in entry) return entry.bind(args, site);
    const type = typeof entry.returns === 'function' ? entry.returns(args, site) : entry.returns;
    const lowered = entry.lower(args, site, type);
    const nullable = entry.nullable ?? (args as AnyArgs).some((arg) => arg?.nullable);
    return typed(type.kind === 'number' ? stored(lowered, type) : sql`(${lowered})`, type, nullable);
  };
  return { ...entry, kind: 'scalar', bind } as ScalarEntry;
}

export interface SortItem {
  readonly value: Typed;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface AggregateOptions {
  readonly distinct?: boolean;
  readonly orderBy?: readonly SortItem[];
  readonly filter?: Sql;
  readonly ignoreNulls?: boolean;
  /** For a window: the frame to use when the call states none, or always if `forceFrame` is set. */
  readonly frame?: Sql;
  readonly forceFrame?: boolean;
}

/** One call of an aggregate or window function. */
export interface AggregateSite extends CallSite {
  readonly distinct: boolean;
  readonly withinGroup: readonly SortItem[];
  readonly ignoreNulls: boolean;
  readonly fromLast: boolean;
  readonly window?: { readonly ordered: boolean; readonly frame: WindowFrame | undefined };
  /**
   * Runs one of DuckDB's aggregates over the call's group or window, and returns a column that holds the result.
   * An entry may run several and combine them; over a window, one may read another.
   */
  run(name: string, args: readonly SqlPart[], options?: AggregateOptions): Sql;
}

interface AggregateRules {
  /** Whether OVER may, must or must not follow, and `ordered` if it must have ORDER BY. By default it may. */
  readonly over?: 'optional' | 'required' | 'ordered' | 'never';
  /** The modifiers that the entry honours. A call with any other is an error. */
  readonly modifiers?: readonly ('distinct' | 'withinGroup' | 'nulls' | 'from')[];
}

export interface AggregateEntry extends Signature, AggregateRules {
  readonly kind: 'aggregate';
  bind(args: AnyArgs, site: AggregateSite): Typed;
}

/** Arguments are plain columns or constants, so the entry may repeat them. `COUNT(*)` has none. */
export const aggregate = <const P extends readonly Param[]>(
  entry: Signature<P> & AggregateRules & { bind(args: Args<P>, site: AggregateSite): Typed },
): AggregateEntry => ({ ...entry, kind: 'aggregate' }) as AggregateEntry;

export interface LambdaArgument {
  /** The declared type of each parameter, where it has one. */
  readonly params: readonly (DataType | undefined)[];
  /** Binds the body with its parameters standing for these values, which must be `simple`. */
  bind(args: readonly Typed[]): Typed;
}

export interface HigherOrderEntry extends Signature {
  readonly kind: 'higherOrder';
  bind(args: AnyArgs, lambda: LambdaArgument, site: CallSite): Typed;
}

/** A function whose last argument, which `params` leaves out, is a lambda. */
export const higherOrder = <const P extends readonly Param[]>(
  entry: Signature<P> & { bind(args: Args<P>, lambda: LambdaArgument, site: CallSite): Typed },
): HigherOrderEntry => ({ ...entry, kind: 'higherOrder' }) as HigherOrderEntry;

export interface TableResult {
  readonly columns: readonly Field[];
  /** A whole SELECT with those columns in order. It may read the arguments, which come from tables to its left. */
  readonly sql: Sql;
}

/** A row for each item of a list, which DuckDB runs far faster than a lateral query. No item may be NULL. */
export interface Expansion {
  readonly list: Sql;
  /** `site.rowNumber()` counts the rows to the function's left. */
  columns(item: Sql): readonly { readonly name: string; readonly value: Typed }[];
}

export interface TableEntry extends Signature {
  readonly kind: 'table';
  bind(args: AnyArgs, site: CallSite): TableResult | Expansion;
}

export const tableFunction = <const P extends readonly Param[]>(
  entry: Signature<P> & { bind(args: Args<P>, site: CallSite): TableResult | Expansion },
): TableEntry => ({ ...entry, kind: 'table' }) as TableEntry;

export type Entry = ScalarEntry | AggregateEntry | HigherOrderEntry | TableEntry;
