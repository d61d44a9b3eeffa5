/** A column as plain buffers, laid out as Arrow lays it out, and its conversion to and from values. */

import { isAscii } from 'node:buffer';
import { asBuffer } from '../types/binary.js';
import { type DataType, isTimestamp } from '../types/data-type.js';
import { isStructTimestamp } from '../types/storage.js';
import type { Timestamp, Value } from '../types/value.js';

export interface RawColumn {
  readonly length: number;
  /** A bit for each row, set unless it is NULL; absent when none is. The rest of a NULL row is arbitrary. */
  readonly validity: Uint8Array | null;
  /** Little-endian values of `width` bytes each, or the bytes of all strings end to end. Aligned to 8 bytes. */
  readonly data: Uint8Array;
  /** Zero for strings, structs and lists. */
  readonly width: number;
  /** Where each string starts in `data`, or each list in the only child; then where the last ends. */
  readonly offsets?: Int32Array | undefined;
  readonly children?: readonly RawColumn[] | undefined;
}

export const NO_BYTES: Uint8Array = Buffer.alloc(0);

export const isValid = (validity: Uint8Array | null, row: number): boolean =>
  validity === null || ((validity[row >> 3] as number) & (1 << (row & 7))) !== 0;

/** DuckDB reads and writes validity in 64-bit words. */
export const validityBytes = (length: number): number => Math.ceil(length / 64) * 8;

interface ArrayType<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

export const view = <T>(Type: ArrayType<T>, data: Uint8Array): T =>
  new Type(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength / Type.BYTES_PER_ELEMENT);

/** The bytes in which DuckDB holds a DECIMAL of this precision. */
export function decimalWidth(precision: number): number {
  if (precision <= 9) return precision <= 4 ? 2 : 4;
  return precision <= 18 ? 8 : 16;
}

type Reader<T> = (row: number) => T;

const elementOf =
  <T>(array: ArrayLike<T>): Reader<T> =>
  (row) =>
    array[row] as T;

function smallIntegers({ data, width }: RawColumn): Reader<number> {
  if (width === 1) return elementOf(view(Int8Array, data));
  return elementOf(width === 2 ? view(Int16Array, data) : view(Int32Array, data));
}

function integers(column: RawColumn): Reader<bigint> {
  if (column.width < 8) {
    const small = smallIntegers(column);
    return (row) => BigInt(small(row));
  }
  const word = elementOf(view(BigInt64Array, column.data));
  if (column.width === 8) return word;
  return (row) => {
    const low = word(2 * row);
    const high = word(2 * row + 1);
    return high === low >> 63n ? low : (high << 64n) | BigInt.asUintN(64, low);
  };
}

function timestamps(column: RawColumn): Reader<Timestamp> {
  const [us = column, ns, tz] = column.children ?? [];
  const micros = integers(us);
  const spare = ns ? integers(ns) : () => 0n;
  const offset = tz ? smallIntegers(tz) : () => 0;
  return (row) => ({ nanos: micros(row) * 1000n + spare(row), offset: offset(row) });
}

function slices<T>({ offsets = new Int32Array() }: RawColumn, slice: (start: number, end: number) => T): Reader<T> {
  return (row) => slice(offsets[row] as number, offsets[row + 1] as number);
}

/** A slice keeps its whole string in memory. */
const MAX_SLICED_BYTES = 2 ** 20;

/** Leaves out the last `trimmed` bytes of each value. */
export function stringReader(column: RawColumn, trimmed = 0): Reader<string> {
  const { offsets = new Int32Array() } = column;
  const bytes = asBuffer(column.data);
  if (bytes.length > MAX_SLICED_BYTES || !isAscii(bytes)) {
    return (row) => bytes.toString('utf8', offsets[row], (offsets[row + 1] as number) - trimmed);
  }
  // In ASCII, offsets count characters too, and slicing a string is far cheaper than decoding each value.
  const whole = bytes.toString('latin1');
  return (row) => whole.slice(offsets[row], (offsets[row + 1] as number) - trimmed);
}

function reader(column: RawColumn, type: DataType): Reader<Value> {
  if (isTimestamp(type)) return timestamps(column);
  switch (type.kind) {
    case 'null':
      return () => null;
    case 'number':
    case 'time':
      return integers(column);
    case 'float':
      return elementOf(view(Float64Array, column.data));
    case 'boolean':
      return (row) => column.data[row] !== 0;
    case 'date':
      return smallIntegers(column);
    case 'binary':
      return slices(column, (start, end) => column.data.subarray(start, end));
    case 'vector': {
      const data = column.children?.[0]?.data ?? NO_BYTES;
      const elements = type.element === 'int' ? view(Int32Array, data) : view(Float32Array, data);
      return slices(column, (start, end) => [...elements.subarray(start, end)]);
    }
    default:
      return stringReader(column);
  }
}

export function decodeColumn(column: RawColumn, type: DataType): Value[] {
  const { length, validity } = column;
  const values = new Array<Value>(length);
  let read: Reader<Value> | undefined;
  for (let row = 0; row < length; row++) {
    if (isValid(validity, row)) {
      read ??= reader(column, type);
      values[row] = read(row);
    } else values[row] = null;
  }
  return values;
}

/** Columns that are made here share one shape, which spares V8 compiling the code that reads them again and again. */
export const columnOf = (
  length: number,
  validity: Uint8Array | null,
  data: Uint8Array,
  width: number,
  offsets?: Int32Array,
  children?: readonly RawColumn[],
): RawColumn => ({ length, validity, data, width, offsets, children });

export const fixedColumn = (array: ArrayBufferView, width: number): RawColumn =>
  columnOf(array.byteLength / width, null, asBuffer(array), width);

/** Of a column with a fixed width and no NULLs. */
export const firstRows = (column: RawColumn, length: number): RawColumn =>
  length === column.length ? column : fixedColumn(column.data.subarray(0, length * column.width), column.width);

function integerColumn(values: readonly (bigint | null)[], width: number): RawColumn {
  if (width < 8) return fixedColumn(new (width === 2 ? Int16Array : Int32Array)(values.map(Number)), width);
  const stride = width / 8;
  const words = new BigInt64Array(values.length * stride);
  values.forEach((value, row) => {
    if (value === null) return;
    words[row * stride] = value;
    if (stride === 2) words[row * 2 + 1] = value >> 64n;
  });
  return fixedColumn(words, width);
}

/** The constructor takes a slow path for most arrays. */
function floatColumn(values: readonly (number | null)[]): RawColumn {
  const floats = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) floats[row] = values[row] ?? 0;
  return fixedColumn(floats, 8);
}

function timestampColumn(values: readonly (Timestamp | null)[], type: DataType): RawColumn {
  const micros = new BigInt64Array(values.length);
  const spare = new Int16Array(values.length);
  const offsets = new Int16Array(values.length);
  values.forEach((value, row) => {
    if (value === null) return;
    const rest = ((value.nanos % 1000n) + 1000n) % 1000n;
    micros[row] = (value.nanos - rest) / 1000n;
    spare[row] = Number(rest);
    offsets[row] = value.offset;
  });
  if (!isStructTimestamp(type)) return fixedColumn(micros, 8);
  const children = [fixedColumn(micros, 8), fixedColumn(spare, 2)];
  if (type.kind === 'timestamp_tz') children.push(fixedColumn(offsets, 2));
  return { length: values.length, validity: null, data: NO_BYTES, width: 0, children };
}

function offsetsOf(values: readonly ({ readonly length: number } | null)[]): Int32Array {
  const offsets = new Int32Array(values.length + 1);
  for (let row = 0, end = 0; row < values.length; row++) {
    end += values[row]?.length ?? 0;
    offsets[row + 1] = end;
  }
  return offsets;
}

function stringColumn(values: readonly (string | null)[]): Pick<RawColumn, 'data' | 'offsets'> {
  const whole = values.join('');
  const data = Buffer.from(whole);
  if (data.length === whole.length) return { data, offsets: offsetsOf(values) };
  // Joining could pair the lone surrogates that end one value and start the next.
  return binaryColumn(values.map((value) => (value === null ? null : Buffer.from(value))));
}

const binaryColumn = (values: readonly (Uint8Array | null)[]): Pick<RawColumn, 'data' | 'offsets'> => ({
  data: Buffer.concat(values.filter((value) => value !== null)),
  offsets: offsetsOf(values),
});

function buffersOf(values: readonly Value[], type: DataType): Partial<RawColumn> {
  if (isTimestamp(type)) return timestampColumn(values as Timestamp[], type);
  switch (type.kind) {
    case 'number':
      return integerColumn(values as bigint[], decimalWidth(type.precision));
    case 'time':
      return integerColumn(values as bigint[], 8);
    case 'float':
      return floatColumn(values as (number | null)[]);
    case 'boolean':
      return fixedColumn(new Uint8Array(values as number[]), 1);
    case 'date':
      return fixedColumn(new Int32Array(values as number[]), 4);
    case 'binary':
      return binaryColumn(values as Uint8Array[]);
    case 'vector': {
      const vectors = values as (number[] | null)[];
      const flat = vectors.flatMap((vector) => vector ?? []);
      const elements = type.element === 'int' ? new Int32Array(flat) : new Float32Array(flat);
      return { offsets: offsetsOf(vectors), children: [fixedColumn(elements, 4)] };
    }
    default:
      return stringColumn(values as string[]);
  }
}

function validityOf(values: readonly Value[]): Uint8Array | null {
  if (!values.includes(null)) return null;
  const validity = new Uint8Array(validityBytes(values.length));
  values.forEach((value, row) => {
    if (value !== null) validity[row >> 3] = (validity[row >> 3] as number) | (1 << (row & 7));
  });
  return validity;
}

/** The values in their storage type. */
export function encodeColumn(values: readonly Value[], type: DataType): RawColumn {
  const { data = NO_BYTES, width = 0, offsets, children } = buffersOf(values, type);
  return columnOf(values.length, validityOf(values), data, width, offsets, children);
}

export function bytesOf(columns: readonly RawColumn[]): number {
  let bytes = 0;
  for (let i = 0; i < columns.length; i++) {
    const { data, offsets, children } = columns[i] as RawColumn;
    bytes += data.length + (offsets ? offsets.byteLength : 0) + (children ? bytesOf(children) : 0);
  }
  return bytes;
}
