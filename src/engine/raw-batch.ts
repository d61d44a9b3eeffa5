/** Batches whose columns stay raw until they are read. */

import { setImmediate } from 'node:timers/promises';
import type { DataChunk, Result } from '@duckdb/node-bindings';
import type { Batch, Rows } from '../connection/rows.js';
import { at } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import type { Value } from '../types/value.js';
import { duckdb } from './duckdb.js';
import { discarding } from './garbage.js';
import { layoutOf } from './layout.js';
import { bytesOf, decodeColumn, encodeColumn, type RawColumn } from './raw-column.js';
import { narrowestWidth } from './raw-integers.js';
import { readVector } from './vector.js';

/** Other sessions get a turn after this many chunks of a large result. */
const CHUNKS_PER_TURN = 32;
/** About what DuckDB allocates for a column of a chunk, however few its rows. */
const VECTOR_BYTES = 16_384;

export abstract class RawBatch implements Batch {
  abstract readonly bytes: number;

  constructor(
    readonly length: number,
    private readonly types: readonly DataType[],
  ) {}

  abstract raw(index: number): RawColumn;

  column(index: number): readonly Value[] {
    return decodeColumn(this.raw(index), at(this.types, index));
  }

  /** The fewest bytes that hold each NUMBER of a column, if that is known without reading them. */
  numberWidth(_index: number): number | undefined {
    return undefined;
  }
}

class HeldBatch extends RawBatch {
  readonly bytes: number;

  constructor(
    length: number,
    private readonly columns: readonly RawColumn[],
    types: readonly DataType[],
  ) {
    super(length, types);
    this.bytes = bytesOf(columns);
  }

  raw(index: number): RawColumn {
    return at(this.columns, index);
  }
}

/** A column of any batch as buffers. A NUMBER may be narrower or wider than its storage type. */
export function rawColumn(batch: Batch, index: number, type: DataType): RawColumn {
  const column = batch instanceof RawBatch ? batch.raw(index) : undefined;
  // A column of untyped NULLs has no buffers.
  const isLaidOut = column && (column.width > 0 || column.offsets || column.children);
  return isLaidOut ? column : encodeColumn(batch.column(index), type);
}

/** The fewest bytes that hold each NUMBER of a column. */
export const numberWidth = (batch: Batch, index: number, type: DataType): number =>
  (batch instanceof RawBatch && batch.numberWidth(index)) || narrowestWidth(rawColumn(batch, index, type));

const ASSUMED_VALUE_BYTES = 32;

/** About how much room a batch takes. */
export const batchBytes = (batch: Batch, width: number): number =>
  batch instanceof RawBatch ? batch.bytes : batch.length * width * ASSUMED_VALUE_BYTES;

/** Copies a chunk of the result, which has rows, into a batch. */
export function chunkReader(result: Result, types: readonly DataType[]): (chunk: DataChunk) => Batch {
  const width = duckdb.column_count(result);
  if (width < types.length) throw new Error(`Expected ${types.length} columns but computed ${width}`);
  const layouts = types.map((type, i) => layoutOf(duckdb.column_logical_type(result, i), type));
  return (chunk) => {
    const length = duckdb.data_chunk_get_size(chunk);
    const columns = layouts.map((layout, i) => readVector(duckdb.data_chunk_get_vector(chunk, i), layout, length));
    const batch = new HeldBatch(length, columns, types);
    // This frees the chunk's long strings. The rest must wait for the collector.
    duckdb.data_chunk_reset(chunk);
    discarding(Math.max(batch.bytes, width * VECTOR_BYTES));
    return batch;
  };
}

export const hasRows = (chunk: DataChunk | null): chunk is DataChunk =>
  chunk !== null && duckdb.data_chunk_get_size(chunk) > 0;

/** The batches of a result that DuckDB has computed whole. */
export async function* batchesOf(
  result: Result,
  types: readonly DataType[],
  signal?: AbortSignal,
): AsyncGenerator<Batch> {
  const read = chunkReader(result, types);
  const chunks = duckdb.result_chunk_count(result);
  for (let index = 0; index < chunks; index++) {
    if (index % CHUNKS_PER_TURN === CHUNKS_PER_TURN - 1) await setImmediate(undefined, { signal });
    const chunk = duckdb.result_get_chunk(result, index);
    if (hasRows(chunk)) yield read(chunk);
  }
}

export type Gather = (source: AsyncIterable<Batch>, types: readonly DataType[]) => Promise<Rows>;

export const inMemory: Gather = async (source, types) => {
  const batches: Batch[] = [];
  for await (const batch of source) batches.push(batch);
  return { count: batches.reduce((sum, { length }) => sum + length, 0), width: types.length, batches };
};
