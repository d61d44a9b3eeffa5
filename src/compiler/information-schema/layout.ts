/** Describes a metadata result by its columns, each of which reads one cell from an item. */

import { nanosFromMillis } from '../../common/durations.js';
import type { ResultColumn } from '../../connection/connection.js';
import { type DataType, INTEGER, timestampType, VARCHAR } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import type { Environment, StoredResult } from '../environment.js';

type Reader<T, Cell> = (item: T, env: Environment) => Cell | null | undefined;

interface TypedColumn<T> {
  readonly type: DataType;
  readonly read: Reader<T, Value>;
}

/** A text column is written as just its reader, or as the value that every row has. */
export type Column<T> = TypedColumn<T> | Reader<T, string> | string | null;

export type Layout<T> = Readonly<Record<string, Column<T>>>;

export const whole = <T>(read: Reader<T, number | bigint>): Column<T> => ({
  type: INTEGER,
  read(item, env) {
    const value = read(item, env);
    return typeof value === 'number' ? BigInt(value) : value;
  },
});

/** A NUMBER column that is always NULL. */
export const NO_NUMBER: Column<unknown> = whole(() => null);

/** Reads milliseconds since 1970. */
export const instant = <T>(read: Reader<T, number>): Column<T> => ({
  type: timestampType('timestamp_ltz', 3),
  read(item, env) {
    const time = read(item, env);
    return typeof time === 'number' ? { nanos: nanosFromMillis(Math.floor(time)), offset: 0 } : null;
  },
});

export const yn = (flag: unknown): string => (flag ? 'Y' : 'N');
export const yesNo = (flag: unknown): string => (flag ? 'YES' : 'NO');
export const onOff = (flag: unknown): string => (flag ? 'ON' : 'OFF');
export const trueFalse = (flag: unknown): string => (flag ? 'true' : 'false');

/** Text columns that are always NULL, from their names separated by spaces. */
export const nulls = (names: string): Layout<unknown> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, null]));

export const pick = <T>(layout: Layout<T>, names: string): Layout<T> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, layout[name] ?? null]));

function typed<T>(column: Column<T>): TypedColumn<T> {
  if (typeof column === 'function') return { type: VARCHAR, read: column };
  return column === null || typeof column === 'string' ? { type: VARCHAR, read: () => column } : column;
}

/** The same columns for items of another kind, each of which leads to one of these. */
export const through = <T, U>(layout: Layout<U>, step: (item: T) => U): Layout<T> =>
  Object.fromEntries(
    Object.entries(layout).map(([name, column]) => {
      const { type, read } = typed(column);
      return [name, { type, read: (item: T, env: Environment) => read(step(item), env) }];
    }),
  );

export const columnsOf = <T>(layout: Layout<T>): ResultColumn[] =>
  Object.entries(layout).map(([name, column]) => ({ name, type: typed(column).type, nullable: true }));

/** Cells are computed when their column is read, so a query pays only for the columns that it uses. */
export function tabulate<T>(layout: Layout<T>, items: readonly T[], env: Environment): StoredResult {
  const readers = Object.values(layout).map((column) => typed(column).read);
  const column = (index: number): Value[] => items.map((item) => readers[index]?.(item, env) ?? null);
  const batches = items.length ? [{ length: items.length, column }] : [];
  return { columns: columnsOf(layout), rows: { count: items.length, width: readers.length, batches } };
}
