/** Changes the width of a raw column's integers, working on machine words rather than values. */

import { columnOf, isValid, type RawColumn, view } from './raw-column.js';

type Words = Int8Array | Int16Array | Int32Array;

/** Integers as signed words, the least significant first. */
function wordsOf(data: Uint8Array, width: number): Words {
  if (width === 1) return view(Int8Array, data);
  return width === 2 ? view(Int16Array, data) : view(Int32Array, data);
}

const wordsIn = (width: number): number => Math.ceil(width / 4);

/** The fewest bytes, as a power of two, that hold every integer in the column. */
export function narrowestWidth({ length, validity, data, width }: RawColumn): number {
  const [words, stride] = [wordsOf(data, width), wordsIn(width)];
  let magnitude = 0;
  let isLong = false;
  for (let row = 0, at = 0; row < length; row++, at += stride) {
    if (!isValid(validity, row)) continue;
    const low = words[at] as number;
    magnitude |= low ^ (low >> 31);
    if (stride === 1) continue;
    const high = words[at + 1] as number;
    if (high !== low >> 31) isLong = true;
    if (stride === 4 && (words[at + 2] !== high >> 31 || words[at + 3] !== high >> 31)) return 16;
  }
  if (isLong) return 8;
  if (magnitude < 2 ** 15) return magnitude < 2 ** 7 ? 1 : 2;
  return 4;
}

function copyWords(source: Words, stride: number, target: Words, count: number): void {
  const kept = Math.min(stride, count);
  for (let from = 0, to = 0; from < source.length; from += stride) {
    let word = 0;
    for (let i = 0; i < kept; i++) {
      word = source[from + i] as number;
      target[to++] = word;
    }
    for (let i = kept; i < count; i++) target[to++] = word >> 31;
  }
}

/** These two are how every INT passes to and from a handler, and are twice as quick as `copyWords`. */
function widenLongs(source: Int32Array, target: Int32Array): void {
  for (let from = 0, to = 0; from < source.length; from += 2, to += 4) {
    const high = source[from + 1] as number;
    target[to] = source[from] as number;
    target[to + 1] = high;
    target[to + 2] = target[to + 3] = high >> 31;
  }
}

function narrowToLongs(source: Int32Array, target: Int32Array): void {
  for (let from = 0, to = 0; to < target.length; from += 4, to += 2) {
    target[to] = source[from] as number;
    target[to + 1] = source[from + 1] as number;
  }
}

/** The column with each integer in `width` bytes, which must hold it. */
export function resized(column: RawColumn, width: number): RawColumn {
  if (column.width === width) return column;
  const data = Buffer.allocUnsafeSlow(column.length * width);
  const [source, target] = [wordsOf(column.data, column.width), wordsOf(data, width)];
  if (source.length === target.length) target.set(source);
  else if (column.width === 8 && width === 16) widenLongs(source as Int32Array, target as Int32Array);
  else if (column.width === 16 && width === 8) narrowToLongs(source as Int32Array, target as Int32Array);
  else copyWords(source, wordsIn(column.width), target, wordsIn(width));
  return columnOf(column.length, column.validity, data, width);
}
