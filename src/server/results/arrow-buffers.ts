/** Reshapes raw columns into the buffers of one Arrow column, working on machine words rather than values. */

import { NO_BYTES, type RawColumn, view } from '../../engine/raw-column.js';
import { joinData, totalLength } from '../../engine/raw-joins.js';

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
