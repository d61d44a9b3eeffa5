/** Puts raw columns of one type end to end. */

import { at } from '../errors/sql-error.js';
import { columnOf, type RawColumn, validityBytes } from './raw-column.js';

export const totalLength = (parts: readonly RawColumn[]): number => parts.reduce((sum, part) => sum + part.length, 0);

export const joinData = (parts: readonly RawColumn[]): Uint8Array => Buffer.concat(parts.map((part) => part.data));

/** A bit for each row of BOOLEAN parts. */
export function packBooleans(parts: readonly RawColumn[]): Uint8Array {
  const bits = new Uint8Array(validityBytes(totalLength(parts)));
  let next = 0;
  for (const { length, data } of parts) {
    for (let row = 0; row < length; row++, next++)
      if (data[row] !== 0) bits[next >> 3] = (bits[next >> 3] as number) | (1 << (next & 7));
  }
  return bits;
}

/** Null if no part has any. The bits after the last row are clear. */
export function joinValidity(parts: readonly RawColumn[]): Uint8Array | null {
  if (parts.every(({ validity }) => validity === null)) return null;
  const bits = new Uint8Array(validityBytes(totalLength(parts)));
  let start = 0;
  for (const { length, validity } of parts) {
    for (let row = 0; row < length; row += 8) {
      const eight = (validity ? (validity[row >> 3] as number) : 0xff) & (0xff >> Math.max(row + 8 - length, 0));
      const byte = (start + row) >> 3;
      const shifted = eight << (start & 7);
      bits[byte] = (bits[byte] as number) | shifted;
      if (shifted > 0xff) bits[byte + 1] = shifted >> 8;
    }
    start += length;
  }
  return bits;
}

export function joinOffsets(parts: readonly RawColumn[]): Int32Array {
  const all = new Int32Array(totalLength(parts) + 1);
  let next = 0;
  for (const { offsets = all, length } of parts) {
    const base = all[next] as number;
    for (let row = 1; row <= length; row++) all[++next] = base + (offsets[row] as number);
  }
  return all;
}

export const concatenated = (parts: readonly RawColumn[]): RawColumn =>
  parts.length > 1 ? joined(parts) : at(parts, 0);

/** As `concatenated`, but always a copy. */
export function joined(parts: readonly RawColumn[]): RawColumn {
  const { width, offsets, children } = at(parts, 0);
  const fields = children?.map((_, i) => joined(parts.map((part) => at(part.children ?? [], i))));
  return columnOf(
    totalLength(parts),
    joinValidity(parts),
    joinData(parts),
    width,
    offsets && joinOffsets(parts),
    fields,
  );
}
