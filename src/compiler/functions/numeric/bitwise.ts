/** Bitwise functions, on whole numbers as 128 bits in two's complement and on BINARY. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { bitIndexOutOfRange, lengthsDiffer } from '../../../errors/numeric.js';
import { fail } from '../../../errors/sql-error.js';
import { invalidArgumentValue } from '../../../errors/string.js';
import { INTEGER } from '../../../types/data-type.js';
import { checked } from '../../values/arithmetic.js';
import { commonType } from '../../values/common-type.js';
import { accelerated, folded, narrowOrNull } from '../../values/folding.js';
import { computed, type Typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { binary, integer, optional, text } from '../params.js';

const WIDTH = 128;

const bits = (value: Typed): Sql => sql`CAST(${value} AS HUGEINT)`;

/** NULL for a number of more than 18 digits. */
const narrowBits = (value: Typed): Sql => sql`CAST(${narrowOrNull(value)} AS BIGINT)`;

/** An operation on bits, done in 64 of them for the rows where that is enough. */
const atEitherWidth = (lower: (asBits: (value: Typed) => Sql) => Sql): Sql =>
  sql`coalesce(${stored(lower(narrowBits), INTEGER)}, ${stored(lower(bits), INTEGER)})`;

const wrapped = (value: bigint): bigint => checked(BigInt.asIntN(WIDTH, value), INTEGER);

const toBigInt = (bytes: Uint8Array): bigint => BigInt(`0x0${Buffer.from(bytes).toString('hex')}`);

/** The low bits of the number, as so many bytes. */
const toBytes = (value: bigint, length: number): Uint8Array =>
  Buffer.from(
    BigInt.asUintN(8 * length, value)
      .toString(16)
      .padStart(2 * length, '0'),
    'hex',
  ).subarray(0, length);

type Combine = (a: bigint, b: bigint) => bigint;

/** The shorter value gets zero bytes on the side that `padding` names. */
function combineBytes(combine: Combine, a: Uint8Array, b: Uint8Array, padding: string | undefined): Uint8Array {
  const side = padding?.toUpperCase();
  if (side === undefined && a.length !== b.length) throw lengthsDiffer(a.length, b.length);
  if (padding !== undefined && side !== 'LEFT' && side !== 'RIGHT') {
    throw invalidArgumentValue(padding, 'Only [left | right] is allowed.');
  }
  const length = Math.max(a.length, b.length);
  const padded = (bytes: Uint8Array): bigint =>
    toBigInt(bytes) << BigInt(side === 'RIGHT' ? 8 * (length - bytes.length) : 0);
  return toBytes(combine(padded(a), padded(b)), length);
}

const combining = (names: readonly string[], combine: Combine, lower: (a: Sql, b: Sql) => Sql): Entry[] => [
  scalar({
    names,
    params: [integer, integer],
    bind: ([left, right], site) =>
      folded(site, [left, right], {
        returns: INTEGER,
        exact: (a: bigint, b: bigint) => wrapped(combine(a, b)),
        lower: ([a, b]) => atEitherWidth((asBits) => lower(asBits(a), asBits(b))),
      }),
  }),
  scalar({
    names,
    params: [binary, binary, optional(text)],
    bind: ([left, right, padding], site) =>
      computed(
        site,
        padding ? [left, right, padding] : [left, right],
        commonType([left, right], site),
        (a: Uint8Array, b: Uint8Array, side?: string) => combineBytes(combine, a, b, side),
      ),
  }),
];

/** Beyond `width` places, every shift gives the same result. */
function places(count: bigint, width: number): bigint {
  if (count < 0n) throw invalidArgumentValue(count, 'shift parameter must be greater or equal to zero');
  return count < width ? count : BigInt(width);
}

const shifting = (names: readonly string[], shift: Combine, lower: (value: Typed, count: Typed) => Sql): Entry[] => [
  scalar({
    names,
    params: [integer, integer],
    bind: ([number, amount], site) =>
      accelerated(site, [number, amount], {
        returns: INTEGER,
        exact: (value: bigint, count: bigint) => wrapped(shift(value, places(count, WIDTH))),
        lower: ([value, count]) => sql`CASE WHEN ${count} BETWEEN 0 AND 63 THEN ${lower(value, count)} END`,
      }),
  }),
  scalar({
    names,
    params: [binary, integer],
    bind: ([value, amount], site) =>
      computed(site, [value, amount], value.type, (bytes: Uint8Array, count: bigint) =>
        toBytes(shift(toBigInt(bytes), places(count, 8 * bytes.length)), bytes.length),
      ),
  }),
];

export const bitwiseFunctions: readonly Entry[] = [
  ...combining(
    ['BITAND', 'BIT_AND'],
    (a, b) => a & b,
    (a, b) => sql`${a} & ${b}`,
  ),
  ...combining(
    ['BITOR', 'BIT_OR'],
    (a, b) => a | b,
    (a, b) => sql`${a} | ${b}`,
  ),
  ...combining(
    ['BITXOR', 'BIT_XOR'],
    (a, b) => a ^ b,
    (a, b) => sql`xor(${a}, ${b})`,
  ),
  ...shifting(
    ['BITSHIFTLEFT', 'BIT_SHIFTLEFT'],
    (value, count) => value << count,
    // DuckDB refuses to shift a negative number left.
    (value, count) => stored(sql`${narrowBits(value)} * (CAST(1 AS HUGEINT) << ${narrowBits(count)})`, INTEGER),
  ),
  ...shifting(
    ['BITSHIFTRIGHT', 'BIT_SHIFTRIGHT'],
    (value, count) => value >> count,
    (value, count) => atEitherWidth((asBits) => sql`${asBits(value)} >> ${asBits(count)}`),
  ),
  scalar({
    names: ['BITNOT', 'BIT_NOT'],
    params: [integer],
    bind: ([number], site) =>
      folded(site, [number], {
        returns: INTEGER,
        exact: (value: bigint) => wrapped(~value),
        lower: ([value]) => atEitherWidth((asBits) => sql`~ ${asBits(value)}`),
      }),
  }),
  scalar({
    names: ['BITNOT', 'BIT_NOT'],
    params: [binary],
    bind: ([value], site) => computed(site, [value], value.type, (bytes: Uint8Array) => bytes.map((byte) => ~byte)),
  }),
  scalar({
    names: ['GETBIT'],
    params: [integer, integer],
    bind: ([number, position], site) =>
      accelerated(site, [number, position], {
        returns: INTEGER,
        exact: (value: bigint, index: bigint) =>
          index >= 0n && index < WIDTH ? (value >> index) & 1n : fail(bitIndexOutOfRange(index)),
        lower: ([value, index]) =>
          sql`CASE WHEN ${index} BETWEEN 0 AND 63 THEN ${atEitherWidth((asBits) => sql`(${asBits(value)} >> ${asBits(index)}) & 1`)} END`,
      }),
  }),
];
