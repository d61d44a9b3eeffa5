/** The rows of a result, in batches of columns, so that a large one is decoded only as far as it is read. */

import type { DataType } from '../types/data-type.js';
import type { Value } from '../types/value.js';

/** Rows as the JSON texts and nulls of Snowflake's protocol. */
export interface WireCells {
  readonly bytes: Buffer;
  /** Where each cell starts and ends, row after row. */
  readonly bounds: Int32Array;
  readonly width: number;
}

export interface Batch {
  readonly length: number;
  column(index: number): readonly Value[];
  /** Present if a server sent the rows as JSON. */
  readonly wire?: WireCells | undefined;
}

export interface Rows {
  readonly count: number;
  readonly width: number;
  readonly batches: readonly Batch[];
}

/** Keeps batches out of memory, in a file that goes with the process however that ends. */
export interface Spool {
  /** Batches of up to this many rows are read back without being decoded. */
  readonly batchRows: number;
  /** Keeps the columns whose types are given, by index. The others read as NULL. */
  keep(batch: Batch, types: ReadonlyMap<number, DataType>): Batch;
  close(): void;
}

export const rowsOf = (rows: readonly (readonly Value[])[], width: number): Rows => ({
  count: rows.length,
  width,
  batches: rows.length ? [{ length: rows.length, column: (index) => rows.map((row) => row[index] ?? null) }] : [],
});

export function* eachRow({ batches, width }: Rows): Generator<Value[]> {
  for (const batch of batches) {
    const columns = Array.from({ length: width }, (_, index) => batch.column(index));
    for (let row = 0; row < batch.length; row++) yield columns.map((column) => column[row] ?? null);
  }
}
