/**
 * Bitmaps for counting distinct integers. A bitmap of up to four positions is their count in two big-endian bytes,
 * then four little-endian slots of two bytes. Any other has a bit for each position of its bucket.
 */

import { sql } from '../../../engine/sql.js';
import { invalidState } from '../../../errors/aggregate.js';
import { invalidArgumentValue } from '../../../errors/string.js';
import { asBuffer } from '../../../types/binary.js';
import { BINARY, INTEGER } from '../../../types/data-type.js';
import { computed } from '../../values/typed.js';
import type { Entry } from '../entry.js';
import { binary, integer } from '../params.js';
import { define } from '../string/define.js';
import { distinctBytes, distinctItems, readBytes } from './gather.js';
import { COUNT, unframed } from './shared.js';

const BUCKET_SIZE = 32_768n;
const DENSE_BYTES = 4096;
const SPARSE_SLOTS = 4;
const SPARSE_BYTES = 2 + 2 * SPARSE_SLOTS;

function encode(positions: readonly number[]): Uint8Array {
  const sorted = [...new Set(positions)].sort((a, b) => a - b);
  const invalid = sorted.find((position) => position < 0 || position >= BUCKET_SIZE);
  if (invalid !== undefined)
    throw invalidArgumentValue(invalid, `Bit position must be between 0 and ${BUCKET_SIZE - 1n}`);
  const bitmap = Buffer.alloc(sorted.length > SPARSE_SLOTS ? DENSE_BYTES : SPARSE_BYTES);
  if (sorted.length > SPARSE_SLOTS) {
    for (const position of sorted) bitmap[position >> 3] = bitmap.readUInt8(position >> 3) | (1 << (position & 7));
  } else {
    bitmap.writeUInt16BE(sorted.length);
    for (const [slot, position] of sorted.entries()) bitmap.writeUInt16LE(position, 2 + 2 * slot);
  }
  return bitmap;
}

const BITS = [0, 1, 2, 3, 4, 5, 6, 7];

function decode(bytes: Uint8Array): number[] {
  const bitmap = asBuffer(bytes);
  if (bitmap.length === DENSE_BYTES) {
    return [...bitmap].flatMap((byte, i) => BITS.filter((bit) => byte & (1 << bit)).map((bit) => 8 * i + bit));
  }
  if (bitmap.length !== SPARSE_BYTES || bitmap.readUInt16BE() > SPARSE_SLOTS) throw invalidState('bitmap');
  return Array.from({ length: bitmap.readUInt16BE() }, (_, slot) => bitmap.readUInt16LE(2 + 2 * slot));
}

export const bitmapFunctions: readonly Entry[] = [
  define({
    names: ['BITMAP_BUCKET_NUMBER'],
    params: [integer],
    returns: INTEGER,
    compute: (value: bigint) => (value > 0n ? (value - 1n) / BUCKET_SIZE + 1n : value / BUCKET_SIZE),
    lower: ([value]) => sql`(CAST(${value} AS HUGEINT) + if(${value} > 0, ${BUCKET_SIZE - 1n}, 0)) // ${BUCKET_SIZE}`,
  }),
  define({
    names: ['BITMAP_BIT_POSITION'],
    params: [integer],
    returns: INTEGER,
    compute: (value: bigint) => (value > 0n ? value - 1n : -value) % BUCKET_SIZE,
    lower: ([value]) => sql`(abs(CAST(${value} AS HUGEINT)) - if(${value} > 0, 1, 0)) % ${BUCKET_SIZE}`,
  }),
  define({
    names: ['BITMAP_COUNT'],
    params: [binary],
    returns: COUNT,
    compute: (bitmap: Uint8Array) => BigInt(decode(bitmap).length),
  }),
  unframed({
    names: ['BITMAP_CONSTRUCT_AGG'],
    params: [integer],
    bind: ([position], site) =>
      computed(site, [distinctItems(position.sql, site)], BINARY, (items: string) => encode(JSON.parse(items))),
  }),
  unframed({
    names: ['BITMAP_OR_AGG'],
    params: [binary],
    bind: ([bitmap], site) =>
      computed(site, [distinctBytes(bitmap, site)], BINARY, (items: string) =>
        encode(readBytes(items).flatMap(decode)),
      ),
  }),
];
