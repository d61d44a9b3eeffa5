/** Copies DuckDB's vectors to and from raw columns. This is the only code that depends on DuckDB's memory layout. */

import type { Vector } from '@duckdb/node-bindings';
import { resourceExhausted } from '../errors/engine.js';
import { duckdb } from './duckdb.js';
import type { Layout } from './layout.js';
import { bytesOf, isValid, NO_BYTES, type RawColumn, validityBytes, view } from './raw-column.js';

/** A string's header is its length, then up to 12 bytes inline, or else a 4-byte prefix and a pointer. */
const HEADER_BYTES = 16;
const INLINE_BYTES = 12;
const WORD = 2 ** 32;
const MAX_OFFSET = 2 ** 31 - 1;

type Buffers = Pick<RawColumn, 'data' | 'offsets' | 'children'>;

const pointerAt = (words: Uint32Array, row: number): number =>
  (words[4 * row + 3] as number) * WORD + (words[4 * row + 2] as number);

const sizeAt = (offsets: Int32Array, row: number): number => (offsets[row + 1] as number) - (offsets[row] as number);

/** Long strings mostly lie side by side, so one call fetches this one and all that follow on from it. */
function fetchRun(words: Uint32Array, offsets: Int32Array, first: number): Uint8Array {
  const start = pointerAt(words, first);
  let size = 0;
  for (let row = first; row + 1 < offsets.length; row++) {
    if (sizeAt(offsets, row) <= INLINE_BYTES) continue;
    if (pointerAt(words, row) !== start + size) break;
    size += sizeAt(offsets, row);
  }
  return duckdb.get_data_from_pointer(words.buffer as ArrayBuffer, words.byteOffset + first * HEADER_BYTES + 8, size);
}

/** The end of the long strings from `first` on that fit in `room` bytes. */
function endOfStretch(offsets: Int32Array, first: number, room: number): number {
  const limit = (offsets[first] as number) + room;
  let end = first + 1;
  while (end + 1 < offsets.length && sizeAt(offsets, end) > INLINE_BYTES && (offsets[end + 1] as number) <= limit)
    end++;
  return end;
}

function readStrings(vector: Vector, length: number, validity: Uint8Array | null): Buffers {
  const headers = duckdb.vector_get_data(vector, length * HEADER_BYTES);
  const words = view(Uint32Array, headers);
  const offsets = new Int32Array(length + 1);
  let total = 0;
  for (let row = 0; row < length; row++) {
    if (isValid(validity, row)) total += words[4 * row] as number;
    offsets[row + 1] = total;
  }
  if (total > MAX_OFFSET) throw resourceExhausted(`${length} values of one column take more than 2 GB`);
  const data = Buffer.allocUnsafeSlow(total);
  let run: Uint8Array = NO_BYTES;
  let used = 0;
  for (let row = 0; row < length; ) {
    const start = offsets[row] as number;
    if (sizeAt(offsets, row) <= INLINE_BYTES) {
      copyBytes(headers, row * HEADER_BYTES + 4, data, start, sizeAt(offsets, row));
      row++;
      continue;
    }
    if (used === run.length) {
      run = fetchRun(words, offsets, row);
      used = 0;
    }
    row = endOfStretch(offsets, row, run.length - used);
    const size = (offsets[row] as number) - start;
    copyBytes(run, used, data, start, size);
    used += size;
  }
  return { data, offsets };
}

function copyBytes(source: Uint8Array, from: number, target: Uint8Array, to: number, size: number): void {
  // A native copy costs more to set up than a short loop takes.
  if (size > 48) target.set(source.subarray(from, from + size), to);
  else for (let i = 0; i < size; i++) target[to + i] = source[from + i] as number;
}

/** A list's entry is a 64-bit start and a 64-bit length in the child, whose elements are all of one width. */
function readLists(vector: Vector, length: number, validity: Uint8Array | null, width: number): Buffers {
  const entries = view(Uint32Array, duckdb.vector_get_data(vector, length * 16));
  const size = duckdb.list_vector_get_size(vector);
  const elements = size ? duckdb.vector_get_data(duckdb.list_vector_get_child(vector), size * width) : NO_BYTES;
  const offsets = new Int32Array(length + 1);
  const pieces: Uint8Array[] = [];
  let total = 0;
  for (let row = 0; row < length; row++) {
    if (isValid(validity, row)) {
      const start = entries[4 * row] as number;
      const count = entries[4 * row + 2] as number;
      pieces.push(elements.subarray(start * width, (start + count) * width));
      total += count;
    }
    offsets[row + 1] = total;
  }
  return { data: NO_BYTES, offsets, children: [{ length: total, validity: null, data: Buffer.concat(pieces), width }] };
}

export function readVector(vector: Vector, layout: Layout, length: number): RawColumn {
  const validity: Uint8Array | null = duckdb.vector_get_validity(vector, validityBytes(length));
  switch (layout.kind) {
    case 'null':
      return { length, validity: new Uint8Array(validityBytes(length)), width: 0, data: NO_BYTES };
    case 'fixed':
      return { length, validity, width: layout.width, data: duckdb.vector_get_data(vector, length * layout.width) };
    case 'string':
      return { length, validity, width: 0, ...readStrings(vector, length, validity) };
    case 'list':
      return { length, validity, width: 0, ...readLists(vector, length, validity, layout.width) };
    case 'struct': {
      const children = layout.fields.map((field, i) =>
        readVector(duckdb.struct_vector_get_child(vector, i), field, length),
      );
      return { length, validity, width: 0, data: NO_BYTES, children };
    }
  }
}

function writeBytes(vector: Vector, { buffer, byteOffset, byteLength }: ArrayBufferView): void {
  if (byteLength) duckdb.copy_data_to_vector(vector, 0, buffer as ArrayBuffer, byteOffset, byteLength);
}

function writeStrings(vector: Vector, { length, data }: RawColumn, offsets: Int32Array): void {
  let base = 0;
  if (data.length > INLINE_BYTES) {
    // DuckDB keeps one copy of all the bytes, and each header points into it.
    duckdb.vector_assign_string_element_len(vector, 0, data);
    base = pointerAt(view(Uint32Array, duckdb.vector_get_data(vector, HEADER_BYTES)), 0);
  }
  const words = new Uint32Array(length * 4);
  const headers = bytesOf(words);
  for (let row = 0; row < length; row++) {
    const start = offsets[row] as number;
    const size = sizeAt(offsets, row);
    words[4 * row] = size;
    copyBytes(data, start, headers, row * HEADER_BYTES + 4, size > INLINE_BYTES ? 4 : size);
    if (size <= INLINE_BYTES) continue;
    words[4 * row + 2] = (base + start) % WORD;
    words[4 * row + 3] = Math.floor((base + start) / WORD);
  }
  writeBytes(vector, words);
}

function writeLists(vector: Vector, { length }: RawColumn, offsets: Int32Array, elements: RawColumn): void {
  const entries = new Uint32Array(length * 4);
  for (let row = 0; row < length; row++) {
    entries[4 * row] = offsets[row] as number;
    entries[4 * row + 2] = sizeAt(offsets, row);
  }
  duckdb.list_vector_reserve(vector, elements.length);
  duckdb.list_vector_set_size(vector, elements.length);
  writeBytes(duckdb.list_vector_get_child(vector), elements.data);
  writeBytes(vector, entries);
}

/** The column must be in the vector's own storage type, and no longer than a chunk. */
export function writeVector(vector: Vector, column: RawColumn): void {
  const { validity, offsets, children = [] } = column;
  const [elements] = children;
  if (offsets && elements) writeLists(vector, column, offsets, elements);
  else if (offsets) writeStrings(vector, column, offsets);
  else if (column.width) writeBytes(vector, column.data);
  else {
    // DuckDB expects the fields of a NULL struct to be NULL too.
    for (const [i, field] of children.entries()) {
      writeVector(duckdb.struct_vector_get_child(vector, i), { ...field, validity });
    }
  }
  if (!validity) return;
  duckdb.vector_ensure_validity_writable(vector);
  duckdb.copy_data_to_vector_validity(vector, 0, validity.buffer as ArrayBuffer, validity.byteOffset, validity.length);
}
