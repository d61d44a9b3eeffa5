/** Converts columns on their way to and from a worker. A worker runs users' code, so what it sends is checked. */

import { isAscii, isUtf8 } from 'node:buffer';
import {
  decimalWidth,
  decodeColumn,
  encodeColumn,
  fixedColumn,
  isValid,
  type RawColumn,
  validityBytes,
  view,
} from '../engine/raw-column.js';
import { binaryTooLong, stringTooLong } from '../errors/conversion.js';
import { at } from '../errors/sql-error.js';
import { encodeHex } from '../types/binary.js';
import { type DataType, VARCHAR } from '../types/data-type.js';

/** A 128-bit column whose values all fit in 64 bits is far quicker to read as such. */
export function narrowed(column: RawColumn): RawColumn {
  const words = view(Int32Array, column.data);
  const narrow = new Int32Array(column.length * 2);
  for (let row = 0; row < column.length; row++) {
    if (!isValid(column.validity, row)) continue;
    const sign = (words[4 * row + 1] as number) >> 31;
    if (words[4 * row + 2] !== sign || words[4 * row + 3] !== sign) return column;
    narrow[2 * row] = words[4 * row] as number;
    narrow[2 * row + 1] = words[4 * row + 1] as number;
  }
  return { ...fixedColumn(narrow, 8), validity: column.validity };
}

function widened(column: RawColumn): RawColumn {
  const words = view(Int32Array, column.data);
  const wide = new Int32Array(column.length * 4);
  for (let row = 0; row < column.length; row++) {
    const high = words[2 * row + 1] as number;
    wide[4 * row] = words[2 * row] as number;
    wide[4 * row + 1] = high;
    wide[4 * row + 2] = wide[4 * row + 3] = high >> 31;
  }
  return { ...fixedColumn(wide, 16), validity: column.validity };
}

export function mapText(column: RawColumn, convert: (text: string) => string | null): RawColumn {
  const values = decodeColumn(column, VARCHAR).map((text) => (text === null ? null : convert(text as string)));
  return encodeColumn(values, VARCHAR);
}

function isAscending(offsets: Int32Array): boolean {
  for (let i = 1; i < offsets.length; i++) if ((offsets[i] as number) < (offsets[i - 1] as number)) return false;
  return true;
}

/** Whether the bytes are UTF-8, and no value starts within a character. */
function isText({ data, offsets = new Int32Array() }: RawColumn): boolean {
  return isAscii(data) || (isUtf8(data) && offsets.every((start) => ((data[start] ?? 0) & 0xc0) !== 0x80));
}

/** Whether the buffers are laid out as `model`'s are, and hold all that they claim to. */
function isWellFormed(column: RawColumn, model: RawColumn, length: number): boolean {
  const { validity, data, width, offsets, children = [] } = column;
  const [elements] = children;
  if (column.length !== length || width !== model.width || children.length !== (model.children?.length ?? 0))
    return false;
  if ((validity && validity.length !== validityBytes(length)) || !offsets !== !model.offsets) return false;
  const childrenFit = children.every((child, i) =>
    isWellFormed(child, at(model.children ?? [], i), offsets ? child.length : length),
  );
  if (!offsets) return childrenFit && data.length === width * length;
  return (
    childrenFit &&
    offsets.length === length + 1 &&
    isAscending(offsets) &&
    offsets[0] === 0 &&
    offsets[length] === (elements ?? data).length
  );
}

/** A worker's results in their storage type, or undefined if they are malformed. */
export function incoming(sent: RawColumn, type: DataType, length: number): RawColumn | undefined {
  const isNarrow = type.kind === 'number' && decimalWidth(type.precision) === 16 && sent.width === 8;
  const column = isNarrow && sent.data.length === 8 * length && sent.length === length ? widened(sent) : sent;
  if (!isWellFormed(column, encodeColumn([], type), length)) return undefined;
  if (type.kind === 'text' && !isText(column)) return undefined;
  return column;
}

/** Refuses text or bytes that are longer than their declared type. */
export function checkLengths(column: RawColumn, type: DataType): void {
  if ((type.kind !== 'text' && type.kind !== 'binary') || column.data.length <= type.length) return;
  for (const value of decodeColumn(column, type)) {
    if (typeof value === 'string' && value.length > type.length && [...value].length > type.length)
      throw stringTooLong(value);
    if (value instanceof Uint8Array && value.length > type.length) throw binaryTooLong(encodeHex(value));
  }
}

function slicedValidity(validity: Uint8Array, from: number, length: number): Uint8Array {
  const bits = new Uint8Array(validityBytes(length));
  const [first, shift] = [from >> 3, from & 7];
  for (let i = 0; 8 * i < length; i++)
    bits[i] = (((validity[first + i + 1] ?? 0) << 8) | (validity[first + i] ?? 0)) >> shift;
  return bits;
}

/** The rows from `from` up to `to`, for sending: the data is a view, which may not be aligned. */
export function sliced({ width, validity, data, offsets, children }: RawColumn, from: number, to: number): RawColumn {
  const [start, end] = offsets ? [offsets[from] as number, offsets[to] as number] : [from, to];
  const own = offsets?.slice(from, to + 1);
  for (let i = 0; own && start && i < own.length; i++) own[i] = (own[i] as number) - start;
  return {
    length: to - from,
    width,
    validity: validity && slicedValidity(validity, from, to - from),
    data: data.subarray(start * (width || 1), end * (width || 1)),
    ...(own && { offsets: own }),
    ...(children && { children: children.map((child) => sliced(child, start, end)) }),
  };
}
