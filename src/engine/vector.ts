/** Copies DuckDB's vectors to and from raw columns. This is the only code that depends on DuckDB's memory layout. */

import type { Vector } from '@duckdb/node-bindings';
import { resourceExhausted } from '../errors/engine.js';
import { asBuffer } from '../types/binary.js';
import { duckdb } from './duckdb.js';
import type { Layout } from './layout.js';
import { isValid, NO_BYTES, type RawColumn, validityBytes, view } from './raw-column.js';

/** A string's header is its length, then up to 12 bytes inline, or else a 4-byte prefix and a pointer. */
const HEADER_BYTES = 16;
const INLINE_BYTES = 12;
const WORD = 2 ** 32;
const MAX_OFFSET = 2 ** 31 - 1;

type Buffers = Pick<RawColumn, 'data' | 'offsets' | 'children'>;

const pointerAt = (words: Uint32Array, row: number): number =>
  (words[4 * row + 3] as number) * WORD + (words[4 * row + 2] as number);

const sizeAt = (offsets: Int32Array, row: number): number => (offsets[row + 1] as number) - (offsets[row] as number);

/** Memory between two strings that are nearer than a page is safe to read. */
const MAX_GAP = 256;

interface Region {
  readonly bytes: Uint8Array;
  readonly address: number;
  /** The first row after those whose long strings it holds. */
  readonly end: number;
}

/** Long strings mostly lie side by side, in either direction, so one call fetches this one and its neighbours. */
function fetchRegion(words: Uint32Array, offsets: Int32Array, first: number): Region {
  let [lowest, end] = [first, first + 1];
  let low = pointerAt(words, first);
  let high = low + sizeAt(offsets, first);
  for (; end + 1 < offsets.length; end++) {
    const size = sizeAt(offsets, end);
    if (size <= INLINE_BYTES) continue;
    const start = pointerAt(words, end);
    if (start > high + MAX_GAP || start + size < low - MAX_GAP) break;
    if (start < low) lowest = end;
    low = Math.min(low, start);
    high = Math.max(high, start + size);
  }
  const pointer = words.byteOffset + lowest * HEADER_BYTES + 8;
  return { bytes: duckdb.get_data_from_pointer(words.buffer as ArrayBuffer, pointer, high - low), address: low, end };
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
  const target = wordsOf(data);
  const inline = wordsOf(headers);
  let region: Region | undefined;
  let source = inline;
  for (let row = 0, next = 1; row < length; row = next++) {
    const start = offsets[row] as number;
    const size = sizeAt(offsets, row);
    if (size <= INLINE_BYTES) {
      copyBytes(inline, row * HEADER_BYTES + 4, target, start, size);
      continue;
    }
    if (!region || row >= region.end) {
      region = fetchRegion(words, offsets, row);
      source = wordsOf(region.bytes);
    }
    // Strings that lie end to end are copied as one.
    const shift = pointerAt(words, row) - start;
    while (
      next < region.end &&
      sizeAt(offsets, next) > INLINE_BYTES &&
      pointerAt(words, next) - shift === offsets[next]
    )
      next++;
    copyBytes(source, shift + start - region.address, target, start, (offsets[next] as number) - start);
  }
  return { data, offsets };
}

const wordsOf = (bytes: ArrayBufferView): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

function copyBytes(source: DataView, from: number, target: DataView, to: number, size: number): void {
  // A native copy costs more to set up than a short loop takes.
  if (size > 128) {
    asBuffer(target).set(new Uint8Array(source.buffer, source.byteOffset + from, size), to);
    return;
  }
  let i = 0;
  for (; i + 4 <= size; i += 4) target.setInt32(to + i, source.getInt32(from + i, true), true);
  for (; i < size; i++) target.setUint8(to + i, source.getUint8(from + i));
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
  const [source, headers] = [wordsOf(data), wordsOf(words)];
  for (let row = 0; row < length; row++) {
    const start = offsets[row] as number;
    const size = sizeAt(offsets, row);
    words[4 * row] = size;
    copyBytes(source, start, headers, row * HEADER_BYTES + 4, size > INLINE_BYTES ? 4 : size);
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
