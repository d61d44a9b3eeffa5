/** Finds the cells of a downloaded chunk, which is JSON arrays with commas between them, without making their values. */

import type { ResultColumn } from '../../connection/connection.js';
import type { Batch, WireCells } from '../../connection/rows.js';
import { wireValue } from '../values/wire-values.js';

export type TextRow = readonly (string | null)[];

const [QUOTE, BACKSLASH, COMMA, OPEN, CLOSE, SPACE] = [0x22, 0x5c, 0x2c, 0x5b, 0x5d, 0x20];
const NULL = Buffer.from('null').readInt32LE();

function afterBlanks(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && (bytes[at] as number) <= SPACE) at++;
  return at;
}

/** Where the text or null that begins at `start` ends, or -1 for anything else. */
function endOfCell(bytes: Buffer, start: number): number {
  if (bytes[start] !== QUOTE) return start + 4 <= bytes.length && bytes.readInt32LE(start) === NULL ? start + 4 : -1;
  for (let at = start + 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at++;
  }
  return -1;
}

/** Where the row that begins at `start` ends, or -1. Its cells fill `bounds` from `first` to `last`. */
function endOfRow(bytes: Buffer, start: number, bounds: Int32Array, first: number, last: number): number {
  let at = start;
  for (let cell = first; cell < last; cell += 2) {
    if (bytes[at] !== (cell === first ? OPEN : COMMA)) return -1;
    at = bounds[cell] = afterBlanks(bytes, at + 1);
    at = bounds[cell + 1] = endOfCell(bytes, at);
    if (at < 0) return -1;
    at = afterBlanks(bytes, at);
  }
  return bytes[at] === CLOSE ? at + 1 : -1;
}

/** Undefined unless the chunk is just that many rows of texts and nulls. */
export function findCells(chunk: string, rows: number, width: number): WireCells | undefined {
  const bytes = Buffer.from(chunk);
  const bounds = new Int32Array(2 * rows * width);
  let at = 0;
  for (let row = 0; row < rows; row++) {
    if (row > 0 && bytes[at++] !== COMMA) return undefined;
    at = endOfRow(bytes, afterBlanks(bytes, at), bounds, 2 * row * width, 2 * (row + 1) * width);
    if (at < 0) return undefined;
    at = afterBlanks(bytes, at);
  }
  return at === bytes.length ? { bytes, bounds, width } : undefined;
}

export function textBatch(length: number, columns: readonly ResultColumn[], read: () => readonly TextRow[]): Batch {
  let rows: readonly TextRow[] | undefined;
  const column = (index: number) => {
    const { type } = columns[index] as ResultColumn;
    rows ??= read();
    return rows.map(({ [index]: text = null }) => (text === null ? null : wireValue(String(text), type)));
  };
  return { length, column };
}

/** Some of the rows. They are parsed only if their values are asked for. */
export function wireBatch(cells: WireCells, columns: readonly ResultColumn[], start: number, length: number): Batch {
  const { bytes, width } = cells;
  const bounds = cells.bounds.subarray(2 * start * width, 2 * (start + length) * width);
  const parse = () => JSON.parse(`[[${bytes.toString('utf8', bounds[0], bounds.at(-1))}]]`);
  return { ...textBatch(length, columns, parse), wire: { bytes, bounds, width } };
}

export const partOf = (batch: Batch, columns: readonly ResultColumn[], start: number, length: number): Batch =>
  batch.wire
    ? wireBatch(batch.wire, columns, start, length)
    : { length, column: (index) => batch.column(index).slice(start, start + length) };
