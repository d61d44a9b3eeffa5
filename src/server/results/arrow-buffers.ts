/** Reshapes raw columns into the buffers of one Arrow column, working on machine words rather than values. */

import { isValid, NO_BYTES, type RawColumn, view } from '../../engine/raw-column.js';
import { joinData, totalLength } from '../../engine/raw-joins.js';

/** A column's integers as signed words, the least significant first. */
function wordsOf({ data, width }: RawColumn): { words: ArrayLike<number>; stride: number } {
  if (width === 1) return { words: view(Int8Array, data), stride: 1 };
  return width === 2
    ? { words: view(Int16Array, data), stride: 1 }
    : { words: view(Int32Array, data), stride: width / 4 };
}

/** The fewest bytes, as a power of two, that hold every integer in the column. */
export function narrowestWidth(column: RawColumn): number {
  const { words, stride } = wordsOf(column);
  let magnitude = 0;
  let isLong = false;
  for (let row = 0, at = 0; row < column.length; row++, at += stride) {
    if (!isValid(column.validity, row)) continue;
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

/** Cuts each integer down to `width` bytes, which must hold it and be no more than it has. */
export function narrow(parts: readonly RawColumn[], width: number): ArrayBufferView {
  if (parts.every((part) => part.width === width)) return joinData(parts);
  const kept = Math.ceil(width / 4);
  const Words = width === 1 ? Int8Array : width === 2 ? Int16Array : Int32Array;
  const narrowed = new Words(totalLength(parts) * kept);
  let at = 0;
  for (const part of parts) {
    const { words, stride } = wordsOf(part);
    for (let from = 0; from < words.length; from += stride) {
      narrowed[at++] = words[from] as number;
      if (kept === 2) narrowed[at++] = words[from + 1] as number;
    }
  }
  return narrowed;
}

/** Drops the last digits of 64-bit integers. */
export function dropDigits(parts: readonly RawColumn[], digits: number): BigInt64Array {
  const values = view(BigInt64Array, joinData(parts));
  const unit = 10n ** BigInt(digits);
  return digits === 0 ? values : values.map((value) => value / unit);
}

export const fieldOf = (parts: readonly RawColumn[], index: number): RawColumn[] =>
  parts.flatMap((part) => part.children?.[index] ?? []);

const WORD = 2 ** 32;
const MICROS = 1_000_000;

const WORD_SECONDS = Math.floor(WORD / MICROS);
const WORD_REST = WORD % MICROS;

function splitPart({ length, children }: RawColumn, epoch: Int32Array, fraction: Int32Array): void {
  const micros = view(Int32Array, children?.[0]?.data ?? NO_BYTES);
  const spare = view(Int16Array, children?.[1]?.data ?? NO_BYTES);
  for (let row = 0; row < length; row++) {
    // Microseconds can pass 2^53, so the high word's whole seconds are taken out first.
    const high = micros[2 * row + 1] as number;
    const rest = high * WORD_REST + ((micros[2 * row] as number) >>> 0);
    const restSeconds = Math.floor(rest / MICROS);
    const seconds = high * WORD_SECONDS + restSeconds;
    epoch[2 * row] = seconds;
    epoch[2 * row + 1] = Math.floor(seconds / WORD);
    fraction[row] = (rest - restSeconds * MICROS) * 1000 + (spare[row] as number);
  }
}

/** Splits stored timestamps into whole seconds, as 64-bit integers, and nanoseconds. */
export function splitSeconds(parts: readonly RawColumn[]): { epoch: Int32Array; fraction: Int32Array } {
  const fraction = new Int32Array(totalLength(parts));
  const epoch = new Int32Array(2 * fraction.length);
  let at = 0;
  for (const part of parts) {
    splitPart(part, epoch.subarray(2 * at), fraction.subarray(at));
    at += part.length;
  }
  return { epoch, fraction };
}

/** The elements of vectors end to end. A NULL vector takes up its room too. */
export function joinVectors(parts: readonly RawColumn[], dimension: number): Int32Array {
  const joined = new Int32Array(totalLength(parts) * dimension);
  let at = 0;
  for (const part of parts) {
    const elements = view(Int32Array, joinData(part.children ?? []));
    for (let row = 0; row < part.length; row++, at += dimension) {
      joined.set(elements.subarray(part.offsets?.[row], part.offsets?.[row + 1]), at);
    }
  }
  return joined;
}
