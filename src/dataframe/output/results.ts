/** Reads a result's rows as objects, a batch at a time. */

import type { Result, RowChanges } from '../../connection/connection.js';
import { type Batch, eachRow, type Rows } from '../../connection/rows.js';
import { type Row, toNative } from '../values/native.js';

export async function* batchesOf({ rows, more }: Result): AsyncGenerator<Batch> {
  try {
    yield* rows.batches;
    if (more) yield* more;
  } finally {
    await more?.return?.();
  }
}

/** A streamed result's rows, up to the batch that makes `enough` of them. */
export async function readRows(result: Result, enough = Number.POSITIVE_INFINITY): Promise<Rows> {
  if (!result.more) return result.rows;
  const batches: Batch[] = [];
  let count = 0;
  for await (const batch of batchesOf(result)) {
    batches.push(batch);
    count += batch.length;
    if (count >= enough) break;
  }
  return { count, width: result.columns.length, batches };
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

/** The rows of a result that is wholly in memory. */
export function allRows(result: Result): Row[] {
  const [read, rows] = [rowReader(result), [] as Row[]];
  for (const batch of result.rows.batches) for (const row of read(batch)) rows.push(row);
  return rows;
}

/** What the result of an INSERT, UPDATE, DELETE or MERGE says. */
export function changesOf({ columns, rows }: Pick<Result, 'columns' | 'rows'>): RowChanges {
  const [row = []] = eachRow(rows);
  const count = (verb: string) => Number(row[columns.findIndex(({ name }) => name === `number of rows ${verb}`)] ?? 0);
  return { inserted: count('inserted'), updated: count('updated'), deleted: count('deleted') };
}
