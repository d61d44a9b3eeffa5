/** Reads a result's rows as objects, a batch at a time. */

import type { Result } from '../connection/connection.js';
import type { Batch } from '../connection/rows.js';
import { type Row, toNative } from './native.js';

export async function* batchesOf({ rows, more }: Result): AsyncGenerator<Batch> {
  try {
    yield* rows.batches;
    if (more) yield* more;
  } finally {
    await more?.return?.();
  }
}

/** Names that differ: a repeat of `A` becomes `A_2`. */
export function uniqueNames(names: readonly string[]): string[] {
  const [given, used] = [new Set(names), new Set<string>()];
  return names.map((name) => {
    let unique = name;
    for (let n = 2; used.has(unique) || (unique !== name && given.has(unique)); n++) unique = `${name}_${n}`;
    used.add(unique);
    return unique;
  });
}

export function rowReader({ columns, parameters }: Result): (batch: Batch) => Row[] {
  const names = uniqueNames(columns.map(({ name }) => name));
  // Copies of one object share a shape, and may have a column called __proto__.
  const blank: Row = Object.fromEntries(names.map((name) => [name, null]));
  return (batch) => {
    const rows = Array.from({ length: batch.length }, () => ({ ...blank }));
    columns.forEach(({ type }, index) => {
      const [name, values] = [names[index] as string, batch.column(index)];
      for (let i = 0; i < rows.length; i++) (rows[i] as Row)[name] = toNative(values[i] ?? null, type, parameters);
    });
    return rows;
  };
}

/** The rows of a result that is known to be small. */
export const allRows = (result: Result): Row[] => result.rows.batches.flatMap(rowReader(result));
