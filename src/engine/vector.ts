/** Copies DuckDB's vectors to and from raw columns. This is the only code that depends on DuckDB's memory layout. */

import type { Vector } from '@duckdb/node-bindings';
import { resourceExhausted } from '../errors/engine.js';
import { asView, copyBytes } from '../types/binary.js';
import { duckdb } from './duckdb.js';
import { free } from './garbage.js';
import type { Layout } from './layout.js';
import { columnOf, isValid, NO_BYTES, type RawColumn, validityBytes, view } from './raw-column.js';

/** A string's header is its length, then up to 12 bytes inline, or else a 4-byte prefix and a pointer. */
const HEADER_BYTES = 16;
const INLINE_BYTES = 12;

const sizeAt = (offsets: Int32Array, row: number): number => (offsets[row + 1] as number) - (offsets[row] as number);

/** Memory between two strings that are nearer than a page is safe to read. */
const MAX_GAP = 256;

interface Region {
  readonly bytes: Uint8Array;
  /** The low word of its address. */
  readonly address: number;
  /** The first row after those whose long strings it holds. */
  readonly end: number;
  /** Whether it holds exactly those rows, end to end and in order. */
  readonly isPacked: boolean;
}

/**
 * Long strings mostly lie side by side, in either direction, so one call fetches this one and its neighbours. Their
 * addresses differ only in the last 30 bits, which keeps the arithmetic in small integers.
 */
function fetchRegion(words: Int32Array, offsets: Int32Array, first: number): Region {
  const [origin, page] = [words[4 * first + 2] as number, words[4 * first + 3]];
  let [lowest, end, low, high, isPacked] = [first, first + 1, 0, sizeAt(offsets, first), true];
  for (const length = offsets.length - 1; end < length; end++) {
    const size = sizeAt(offsets, end);
    if (size <= INLINE_BYTES) {
      isPacked = false;
      continue;
    }
    const address = words[4 * end + 2] as number;
    const start = (address - origin) | 0;
    if (words[4 * end + 3] !== page || (address ^ origin) >>> 30 !== 0) break;
    if (start > high + MAX_GAP || start + size < low - MAX_GAP) break;
    if (start !== high) isPacked = false;
    if (start + size > high) high = start + size;
    if (start >= low) continue;
    low = start;
    lowest = end;
  }
  const pointer = words.byteOffset + lowest * HEADER_BYTES + 8;
  const bytes = duckdb.get_data_from_pointer(words.buffer as ArrayBuffer, pointer, high - low);
  return { bytes, address: (origin + low) | 0, end, isPacked };
}

const NO_REGION: Region = { bytes: NO_BYTES, address: 0, end: 0, isPacked: false };

/** Copies the rows from `first` on, and returns the first long one that lies outside the region. */
function copyRows(words: Int32Array, offsets: Int32Array, first: number, region: Region, target: DataView): number {
  const { address, end } = region;
  const source = asView(region.bytes);
  let row = first;
  for (let start = offsets[row] as number, length = offsets.length - 1; row < length; row++) {
    const size = (offsets[row + 1] as number) - start;
    if (size === 0) continue;
    if (size <= INLINE_BYTES) {
      // The next row overwrites whatever is too much.
      target.setInt32(start, words[4 * row + 1] as number, true);
      target.setInt32(start + 4, words[4 * row + 2] as number, true);
      target.setInt32(start + 8, words[4 * row + 3] as number, true);
    } else if (row < end) copyBytes(source, ((words[4 * row + 2] as number) - address) | 0, target, start, size);
    else break;
    start += size;
  }
  return row;
}

function offsetsOf(words: Int32Array, length: number, validity: Uint8Array | null): Int32Array {
  const offsets = new Int32Array(length + 1);
  for (let row = 0, total = 0; row < length; row++) {
    if (isValid(validity, row)) total = (total + (words[4 * row] as number)) | 0;
    if (total < 0) throw resourceExhausted(`${length} values of one column take more than 2 GB`);
    offsets[row + 1] = total;
  }
  return offsets;
}

function readStrings(vector: Vector, length: number, validity: Uint8Array | null): RawColumn {
  const headers = duckdb.vector_get_data(vector, length * HEADER_BYTES);
  const words = view(Int32Array, headers);
  const offsets = offsetsOf(words, length, validity);
  const total = offsets[length] as number;
  const data = Buffer.allocUnsafeSlow(total + INLINE_BYTES);
  const target = asView(data);
  for (let row = copyRows(words, offsets, 0, NO_REGION, target); row < length; ) {
    const region = fetchRegion(words, offsets, row);
    if (region.isPacked) data.set(region.bytes, offsets[row]);
    row = copyRows(words, offsets, region.isPacked ? region.end : row, region, target);
    free(region.bytes);
  }
  free(headers);
  return columnOf(length, validity, data.subarray(0, total), 0, offsets);
}

/** A list's entry is a 64-bit start and a 64-bit length in the child, whose elements are all of one width. */
function readLists(vector: Vector, length: number, validity: Uint8Array | null, width: number): RawColumn {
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
  return columnOf(length, validity, NO_BYTES, 0, offsets, [columnOf(total, null, Buffer.concat(pieces), width)]);
}

export function readVector(vector: Vector, layout: Layout, length: number): RawColumn {
  const validity: Uint8Array | null = duckdb.vector_get_validity(vector, validityBytes(length));
  switch (layout.kind) {
    case 'null':
      return columnOf(length, new Uint8Array(validityBytes(length)), NO_BYTES, 0);
    case 'fixed':
      return columnOf(length, validity, duckdb.vector_get_data(vector, length * layout.width), layout.width);
    case 'string':
      return readStrings(vector, length, validity);
    case 'list':
      return readLists(vector, length, validity, layout.width);
    case 'struct': {
      const children = layout.fields.map((field, i) =>
        readVector(duckdb.struct_vector_get_child(vector, i), field, length),
      );
      return columnOf(length, validity, NO_BYTES, 0, undefined, children);
    }
  }
}

function writeBytes(vector: Vector, { buffer, byteOffset, byteLength }: ArrayBufferView): void {
  if (byteLength) duckdb.copy_data_to_vector(vector, 0, buffer as ArrayBuffer, byteOffset, byteLength);
}

/** Keeps the first `size` bytes of a word. DuckDB expects zeros after an inline string. */
const firstBytes = (word: number, size: number): number => (size >= 4 ? word : word & ~(-1 << (8 * size)));

const HEADERS = new Int32Array(4 * duckdb.vector_size());

/** `low` and `high` are the address of the first byte. The source must go on for a word after the last. */
function fillHeaders(words: Int32Array, source: DataView, offsets: Int32Array, low: number, high: number): void {
  for (let row = 1, at = 0, start = 0, count = offsets.length; row < count; row++, at += 4) {
    const end = offsets[row] as number;
    const size = (end - start) | 0;
    const prefix = source.getInt32(start, true);
    words[at] = size;
    if (size > INLINE_BYTES) {
      const address = (low + start) | 0;
      words[at + 1] = prefix;
      words[at + 2] = address;
      words[at + 3] = address >>> 0 < low >>> 0 ? high + 1 : high;
    } else {
      words[at + 1] = firstBytes(prefix, size);
      words[at + 2] = size > 4 ? firstBytes(source.getInt32(start + 4, true), size - 4) : 0;
      words[at + 3] = size > 8 ? firstBytes(source.getInt32(start + 8, true), size - 8) : 0;
    }
    start = end;
  }
}

/** The bytes, and at least a word more. */
function withSlack(data: Uint8Array): DataView {
  const size = data.length + 4;
  const isFollowed = data.byteOffset + size <= data.buffer.byteLength;
  return isFollowed ? new DataView(data.buffer, data.byteOffset, size) : asView(Buffer.concat([data], size));
}

function writeStrings(vector: Vector, { length, data }: RawColumn, offsets: Int32Array): void {
  let address: ArrayLike<number> = [0, 0, 0, 0];
  if (data.length > INLINE_BYTES) {
    // DuckDB keeps one copy of all the bytes, and each header points into it.
    duckdb.vector_assign_string_element_len(vector, 0, data);
    address = view(Int32Array, duckdb.vector_get_data(vector, HEADER_BYTES));
  }
  const words = 4 * length <= HEADERS.length ? HEADERS.subarray(0, 4 * length) : new Int32Array(4 * length);
  fillHeaders(words, withSlack(data), offsets, address[2] as number, address[3] as number);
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

/** DuckDB expects the fields of a NULL struct to be NULL too. */
function writeFields(vector: Vector, { validity, children = [] }: RawColumn): void {
  for (const [i, field] of children.entries())
    writeVector(duckdb.struct_vector_get_child(vector, i), { ...field, validity });
}

/** The column must be in the vector's own storage type, and no longer than a chunk. */
export function writeVector(vector: Vector, column: RawColumn): void {
  const { validity, offsets } = column;
  const elements = column.children?.[0];
  if (offsets && elements) writeLists(vector, column, offsets, elements);
  else if (offsets) writeStrings(vector, column, offsets);
  else if (column.width) writeBytes(vector, column.data);
  else writeFields(vector, column);
  if (!validity) return;
  duckdb.vector_ensure_validity_writable(vector);
  duckdb.copy_data_to_vector_validity(vector, 0, validity.buffer as ArrayBuffer, validity.byteOffset, validity.length);
}
