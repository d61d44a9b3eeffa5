/** Converts columns on their way to and from a worker. A worker runs users' code, so what it sends is checked. */

import { isAscii, isUtf8 } from 'node:buffer';
import { free } from '../engine/garbage.js';
import {
  columnOf,
  decimalWidth,
  decodeColumn,
  encodeColumn,
  isValid,
  type RawColumn,
  validityBytes,
} from '../engine/raw-column.js';
import { narrowestWidth, resized } from '../engine/raw-integers.js';
import { binaryTooLong, stringTooLong } from '../errors/conversion.js';
import { at } from '../errors/sql-error.js';
import { encodeHex } from '../types/binary.js';
import { type DataType, isSemiStructured, VARCHAR } from '../types/data-type.js';

import { isStoredForm } from '../types/variant/stored-form.js';

/** A 128-bit column whose values all fit in 64 bits is far quicker to read as such. */
export const narrowed = (column: RawColumn): RawColumn => (narrowestWidth(column) < 16 ? resized(column, 8) : column);

/** Nothing else may use the memory that they lie in. */
export function freeColumns(columns: readonly RawColumn[]): void {
  for (let i = 0; i < columns.length; i++) {
    const { data, offsets, children } = columns[i] as RawColumn;
    free(data);
    if (offsets) free(offsets);
    if (children) freeColumns(children);
  }
}

export function mapText(column: RawColumn, convert: (text: string, row: number) => string | null): RawColumn {
  const values = decodeColumn(column, VARCHAR).map((text, row) =>
    text === null ? null : convert(text as string, row),
  );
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
  const column = isNarrow && sent.data.length === 8 * length && sent.length === length ? resized(sent, 16) : sent;
  if (!isWellFormed(column, encodeColumn([], type), length)) return undefined;
  if ((type.kind === 'text' || isSemiStructured(type)) && !isText(column)) return undefined;
  return column;
}

/** How the documents start that a type stores unchanged. A structured type converts its members. */
function openerOf(type: DataType): string | undefined {
  if (type.kind === 'array') return type.element ? undefined : '[';
  if (type.kind === 'object') return type.fields ? undefined : '{';
  return type.kind === 'variant' ? '' : undefined;
}

/** Returned documents in their stored form. Most are in it already, and the rest pass through `store`. */
export function storedDocuments(column: RawColumn, type: DataType, store: (text: string) => string | null): RawColumn {
  const { length, validity, data, offsets = new Int32Array() } = column;
  const opener = openerOf(type);
  const isStored = (row: number): boolean => {
    const start = offsets[row] as number;
    if (opener === undefined || (opener && data[start] !== opener.charCodeAt(0))) return false;
    return isStoredForm(data, start, offsets[row + 1] as number);
  };
  for (let row = 0; row < length; row++) {
    if (isValid(validity, row) && !isStored(row))
      return mapText(column, (text, i) => (isStored(i) ? text : store(text)));
  }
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

function rebased(offsets: Int32Array, from: number, to: number): Int32Array {
  const own = new Int32Array(to - from + 1);
  for (let i = 0, start = offsets[from] as number; i < own.length; i++) own[i] = (offsets[from + i] as number) - start;
  return own;
}

function slicedValidity(validity: Uint8Array, from: number, length: number): Uint8Array {
  const bits = new Uint8Array(validityBytes(length));
  const [first, shift] = [from >> 3, from & 7];
  for (let i = 0; 8 * i < length; i++)
    bits[i] = (((validity[first + i + 1] ?? 0) << 8) | (validity[first + i] ?? 0)) >> shift;
  return bits;
}

/** The rows from `from` up to `to`, for sending: the data is a view, which may not be aligned. */
export function sliced(column: RawColumn, from: number, to: number): RawColumn {
  const { length, width, validity, data, offsets, children } = column;
  if (to - from === length) return column;
  const start = offsets ? (offsets[from] as number) : from;
  const end = offsets ? (offsets[to] as number) : to;
  return columnOf(
    to - from,
    validity && slicedValidity(validity, from, to - from),
    data.subarray(start * (width || 1), end * (width || 1)),
    width,
    offsets && rebased(offsets, from, to),
    children?.map((child) => sliced(child, start, end)),
  );
}
