/** Batches whose columns stay raw until they are read. */

import { setImmediate } from 'node:timers/promises';
import type { DataChunk, Result } from '@duckdb/node-bindings';
import type { Batch, Rows } from '../connection/rows.js';
import { at } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import type { Value } from '../types/value.js';
import { duckdb } from './duckdb.js';
import { layoutOf } from './layout.js';
import { columnBytes, decodeColumn, encodeColumn, type RawColumn } from './raw-column.js';
import { readVector } from './vector.js';

/** Other sessions get a turn after this many chunks of a large result. */
const CHUNKS_PER_TURN = 32;

class RawBatch implements Batch {
  constructor(
    readonly length: number,
    readonly columns: readonly RawColumn[],
    private readonly types: readonly DataType[],
  ) {}

  column(index: number): readonly Value[] {
    return decodeColumn(at(this.columns, index), at(this.types, index));
  }
}

/** A column of any batch as buffers. A NUMBER may be narrower or wider than its storage type. */
export function rawColumn(batch: Batch, index: number, type: DataType): RawColumn {
  const column = batch instanceof RawBatch ? at(batch.columns, index) : undefined;
  // A column of untyped NULLs has no buffers.
  const isLaidOut = column && (column.width > 0 || column.offsets || column.children);
  return isLaidOut ? column : encodeColumn(batch.column(index), type);
}

const ASSUMED_VALUE_BYTES = 32;

/** About how much memory a batch takes. */
export const batchBytes = (batch: Batch, width: number): number =>
  batch instanceof RawBatch
    ? batch.columns.reduce((sum, column) => sum + columnBytes(column), 0)
    : batch.length * width * ASSUMED_VALUE_BYTES;

/** Copies a chunk of the result into a batch, and frees it. */
export function chunkReader(result: Result, types: readonly DataType[]): (chunk: DataChunk) => RawBatch {
  const width = duckdb.column_count(result);
  if (width < types.length) throw new Error(`Expected ${types.length} columns but computed ${width}`);
  const layouts = types.map((type, i) => layoutOf(duckdb.column_logical_type(result, i), type));
  return (chunk) => {
    const length = duckdb.data_chunk_get_size(chunk);
    const columns =
      length === 0
        ? []
        : layouts.map((layout, i) => readVector(duckdb.data_chunk_get_vector(chunk, i), layout, length));
    if (length > 0) duckdb.data_chunk_reset(chunk);
    return new RawBatch(length, columns, types);
  };
}

export async function readResult(result: Result, types: readonly DataType[], signal?: AbortSignal): Promise<Rows> {
  const read = chunkReader(result, types);
  const batches: RawBatch[] = [];
  const chunks = duckdb.result_chunk_count(result);
  let count = 0;
  for (let index = 0; index < chunks; index++) {
    if (index % CHUNKS_PER_TURN === CHUNKS_PER_TURN - 1) await setImmediate(undefined, { signal });
    const batch = read(duckdb.result_get_chunk(result, index));
    if (batch.length > 0) batches.push(batch);
    count += batch.length;
  }
  return { count, width: types.length, batches };
}
