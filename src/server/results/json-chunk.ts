/**
 * Writes the rows of `jsonRows` as the bytes of a chunk. Plain text, and numbers that a double holds exactly, go straight
 * from their buffers, which is several times quicker than making a value and a string of each.
 */

import type { Result } from '../../connection/connection.js';
import type { Batch } from '../../connection/rows.js';
import { rawColumn } from '../../engine/raw-batch.js';
import { decodeColumn, encodeColumn, isValid, type RawColumn, view } from '../../engine/raw-column.js';
import { resized } from '../../engine/raw-integers.js';
import { type DataType, VARCHAR } from '../../types/data-type.js';
import { PUNCTUATION_BYTES, wireTexts } from './json.js';

interface Cells {
  /** Rows that are NULL are never written. */
  readonly validity: Uint8Array | null;
  /** No less than all of them take. */
  readonly bytes: number;
  /** Returns where the value ends. */
  write(out: Buffer, at: number, row: number): number;
}

const [QUOTE, COMMA, MINUS, POINT, ZERO, OPEN, BACKSLASH, CLOSE, SPACE] = [34, 44, 45, 46, 48, 91, 92, 93, 32];
const NULL = Buffer.from('null').readUInt32LE();
const BILLION = 1e9;
/** For a sign, a point, and as many digits as a scale can ask for. */
const NUMBER_BYTES = 44;

/** The integers, unless one is too large for a double. */
function exactDoubles(column: RawColumn): Float64Array | undefined {
  const { length, validity } = column;
  const { data, width } = column.width < 8 ? resized(column, 8) : column;
  const [words, stride] = [view(Int32Array, data), width / 4];
  const values = new Float64Array(length);
  for (let row = 0, at = 0; row < length; row++, at += stride) {
    if (!isValid(validity, row)) continue;
    const high = words[at + 1] as number;
    const sign = high >> 20;
    if (sign !== high >> 31 || (stride === 4 && (words[at + 2] !== sign || words[at + 3] !== sign))) return undefined;
    values[row] = high * 2 ** 32 + ((words[at] as number) >>> 0);
  }
  return values;
}

function writeDecimal(out: Buffer, start: number, unscaled: number, scale: number): number {
  let at = start;
  if (unscaled < 0) out[at++] = MINUS;
  const size = Math.abs(unscaled);
  let digits = 1;
  for (let power = 10; power <= size; power *= 10) digits++;
  digits = Math.max(digits, scale + 1);
  const end = at + digits + (scale > 0 ? 1 : 0);
  // In two parts, the arithmetic is on 32-bit integers.
  const upper = Math.floor(size / BILLION);
  for (let i = 0, rest = (size - upper * BILLION) | 0, next = end; i < digits; i++) {
    if (i === 9) rest = upper | 0;
    if (i === scale && scale > 0) out[--next] = POINT;
    out[--next] = ZERO + (rest % 10);
    rest = (rest / 10) | 0;
  }
  return end;
}

function decimalCells(column: RawColumn, scale: number): Cells | undefined {
  const values = exactDoubles(column);
  const { validity, length } = column;
  return (
    values && {
      validity,
      bytes: length * NUMBER_BYTES,
      write: (out, at, row) => writeDecimal(out, at, values[row] as number, scale),
    }
  );
}

/** Timestamps of the default scale, since 1970. */
function nanosecondCells({ validity, length, children: [us, ns] = [] }: RawColumn): Cells | undefined {
  const micros = us && exactDoubles({ ...us, validity });
  if (!micros || !ns || micros.some((value) => value < 0)) return undefined;
  const spare = view(Int16Array, ns.data);
  const write = (out: Buffer, start: number, row: number): number => {
    const at = writeDecimal(out, start, micros[row] as number, 6);
    for (let i = 2, rest = spare[row] as number; i >= 0; i--, rest = (rest / 10) | 0) out[at + i] = ZERO + (rest % 10);
    return at + 3;
  };
  return { validity, bytes: length * NUMBER_BYTES, write };
}

function needsEscapes(text: Uint8Array): boolean {
  for (let i = 0; i < text.length; i++) {
    const byte = text[i] as number;
    if (byte < SPACE || byte === QUOTE || byte === BACKSLASH) return true;
  }
  return false;
}

function copiedCells({ validity, data, offsets = new Int32Array() }: RawColumn): Cells {
  const write = (out: Buffer, start: number, row: number): number => {
    let at = start;
    for (let i = offsets[row] as number, end = offsets[row + 1] as number; i < end; i++) out[at++] = data[i] as number;
    return at;
  };
  return { validity, bytes: data.length, write };
}

function textCells(column: RawColumn): Cells {
  if (!needsEscapes(column.data)) return copiedCells(column);
  const escaped = decodeColumn(column, VARCHAR).map((text) => text && JSON.stringify(text).slice(1, -1));
  return copiedCells(encodeColumn(escaped, VARCHAR));
}

function rawCells(batch: Batch, index: number, type: DataType): Cells | undefined {
  switch (type.kind) {
    case 'text':
      return textCells(rawColumn(batch, index, type));
    case 'number':
    case 'date':
    case 'boolean':
      return decimalCells(rawColumn(batch, index, type), type.kind === 'number' ? type.scale : 0);
    case 'timestamp_ntz':
    case 'timestamp_ltz':
      return type.scale === 9 ? nanosecondCells(rawColumn(batch, index, type)) : undefined;
    default:
      return undefined;
  }
}

function writeBatch({ columns, parameters }: Result, batch: Batch, isFirst: boolean): Buffer {
  const cells = columns.map(
    ({ type }, i) =>
      rawCells(batch, i, type) ?? textCells(encodeColumn(wireTexts(batch.column(i), type, parameters), VARCHAR)),
  );
  const punctuation = (cells.length + 1) * batch.length * PUNCTUATION_BYTES;
  const out = Buffer.allocUnsafeSlow(cells.reduce((sum, { bytes }) => sum + bytes, punctuation));
  let at = 0;
  for (let row = 0; row < batch.length; row++) {
    if (row > 0 || !isFirst) out[at++] = COMMA;
    let separator = OPEN;
    for (const { validity, write } of cells) {
      out[at++] = separator;
      separator = COMMA;
      if (!isValid(validity, row)) at = out.writeUInt32LE(NULL, at);
      else {
        out[at] = QUOTE;
        at = write(out, at + 1, row);
        out[at++] = QUOTE;
      }
    }
    out[at++] = CLOSE;
  }
  return out.subarray(0, at);
}

/** Drivers add the outer brackets themselves. No batch may be empty. */
export const jsonChunk = (result: Result, batches: readonly Batch[]): Buffer[] =>
  batches.map((batch, i) => writeBatch(result, batch, i === 0));
