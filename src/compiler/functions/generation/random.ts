/** RANDOM, UUID_STRING, and the distributions, each of which maps a generator's value to one of its own. */

import { createHash } from 'node:crypto';
import { type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidArgumentValue } from '../../../errors/string.js';
import {
  FLOAT,
  INTEGER,
  MAX_TEXT_LENGTH,
  type NumberType,
  numberType,
  textType,
  VARCHAR,
} from '../../../types/data-type.js';
import { digitCount, formatDecimal } from '../../../types/decimal.js';
import { withTwoDigits } from '../../values/arithmetic.js';
import { unify } from '../../values/common-type.js';
import { doubleLiteral } from '../../values/folding.js';
import { computed, constant, evaluated, type Site, type Typed, typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { numberOrFloat } from '../numeric/operands.js';
import { fixed, float, integer, text } from '../params.js';
import { mersenneTwister } from './twister.js';

const RANDOM_TYPE = numberType(19);
const UUID_TYPE = textType(36);

/** 64 well-mixed bits that depend on the generator's value alone. */
const draw = (generator: Typed, stream = 1): Sql => sql`hash(${stored(generator, INTEGER)}, ${stream})`;

/** A DOUBLE from 0 up to but not including 1. */
const fraction = (generator: Typed, stream?: number): Sql =>
  sql`(CAST(${draw(generator, stream)} >> 11 AS DOUBLE) * ${doubleLiteral(2 ** -53)})`;

const unlessNull = (generator: Typed, result: Sql): Sql => sql`CASE WHEN ${generator} IS NOT NULL THEN ${result} END`;

function required<T extends bigint | number>({ constant: value }: Typed, name: string): T {
  if (value === null) throw invalidArgumentValue('NULL', `${name} must not be NULL`);
  return value as T;
}

/** How far above its minimum a NUMBER lies, in units of its last digit, given how many values there are. */
const uniformOffset = (count: bigint, generator: Typed): Sql =>
  count < 1n << 63n
    ? sql`CAST(${draw(generator)} % CAST(${count} AS UBIGINT) AS BIGINT)`
    : sql`floor(${fraction(generator)} * ${doubleLiteral(Number(count))})`;

function uniform(bounds: readonly Typed[], generator: Typed, site: Site): Typed {
  const [low, high] = unify(bounds, site).map((bound) => evaluated(withTwoDigits(bound, site), site)) as [Typed, Typed];
  const [min, max] = [required(low, 'a'), required(high, 'b')];
  const { type } = low;
  if (min > max) {
    const shown = type.kind === 'number' ? formatDecimal(min as bigint, type.scale) : min;
    throw invalidArgumentValue(shown, 'a must be smaller than or equal to b');
  }
  const result =
    type.kind === 'number'
      ? stored(sql`${low} + ${stepsOf(uniformOffset(BigInt(max) - BigInt(min) + 1n, generator), type)}`, type)
      : sql`${low} + ${fraction(generator)} * (${high} - ${low})`;
  return typed(unlessNull(generator, result), type, generator.nullable);
}

const stepsOf = (count: Sql, type: NumberType): Sql =>
  sql`${stored(count, numberType(type.precision + 1))} * ${constant(1n, numberType(Math.max(type.scale, 19), type.scale))}`;

const MAX_ZIPF_RANKS = 16_777_215n;

function zipf(exponent: number, ranks: bigint, generator: Typed, site: Site): Typed {
  if (exponent < 0) throw invalidArgumentValue(exponent, 'alpha must be >= 0.0');
  if (ranks < 1n) throw invalidArgumentValue(ranks, 'n must be >= 1');
  if (ranks > MAX_ZIPF_RANKS) throw invalidArgumentValue(ranks, `n must be <= ${MAX_ZIPF_RANKS}`);
  let total = 0;
  const cumulative = Float64Array.from({ length: Number(ranks) }, (_, i) => {
    total += (i + 1) ** -exponent;
    return total;
  });
  const share = typed(unlessNull(generator, fraction(generator)), FLOAT, generator.nullable);
  return computed(site, [share], numberType(digitCount(ranks)), (drawn: number) => {
    let [low, high] = [0, cumulative.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((cumulative[middle] as number) > drawn * total) high = middle;
      else low = middle + 1;
    }
    return BigInt(low + 1);
  });
}

const ALPHANUMERIC = Buffer.from('0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ');

function randomText(length: bigint | null, generator: bigint | null): string | null {
  if (length === null) throw invalidArgumentValue('NULL', 'length must not be NULL');
  if (length < 0n) throw invalidArgumentValue(length, 'length must not be negative');
  if (length > MAX_TEXT_LENGTH) throw invalidArgumentValue(length, `length must not exceed ${MAX_TEXT_LENGTH}`);
  if (generator === null) return null;
  const letters = Buffer.allocUnsafe(Number(length));
  const noise = createHash('shake128', { outputLength: 2 * letters.length })
    .update(String(generator))
    .digest();
  for (let i = 0; i < letters.length; i++) {
    letters[i] = ALPHANUMERIC[noise.readUInt16LE(2 * i) % ALPHANUMERIC.length] as number;
  }
  return letters.toString('latin1');
}

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** A version 5 UUID. */
function namedUuid(namespace: string, name: string): string {
  if (!UUID.test(namespace)) throw invalidArgumentValue(namespace, 'not a valid UUID');
  const bytes = createHash('sha1').update(namespace.replaceAll('-', ''), 'hex').update(name).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export const randomFunctions: readonly Entry[] = [
  scalar({
    names: ['RANDOM'],
    params: [],
    returns: RANDOM_TYPE,
    lower: () => sql`xor(CAST(hash(random()) >> 1 AS BIGINT), -CAST(random() < 0.5e0 AS BIGINT))`,
  }),
  scalar({
    names: ['RANDOM'],
    params: [fixed(integer)],
    bind: ([seed], site) =>
      computed(site, [seed], RANDOM_TYPE, mersenneTwister(required(seed, 'seed')), { volatile: true }),
  }),
  scalar({
    names: ['UNIFORM'],
    params: [fixed(numberOrFloat), fixed(numberOrFloat), integer],
    bind: ([low, high, generator], site) => uniform([low, high], generator, site),
  }),
  scalar({
    names: ['NORMAL'],
    params: [fixed(float), fixed(float), integer],
    returns: FLOAT,
    lower([mean, deviation, generator]) {
      required(mean, 'mean');
      const spread = required(deviation, 'stddev');
      if (spread < 0) throw invalidArgumentValue(spread, 'stddev must not be negative');
      const standard = sql`sqrt(-2 * ln(1 - ${fraction(generator)})) * cos(2 * pi() * ${fraction(generator, 2)})`;
      return unlessNull(generator, sql`${mean} + ${deviation} * ${standard}`);
    },
  }),
  scalar({
    names: ['ZIPF'],
    params: [fixed(float), fixed(integer), integer],
    bind: ([exponent, ranks, generator], site) =>
      zipf(required(exponent, 'alpha'), required(ranks, 'n'), generator, site),
  }),
  scalar({
    names: ['RANDSTR'],
    params: [integer, integer],
    bind: (args, site) => computed(site, args, VARCHAR, randomText, { seesNulls: true }),
  }),
  scalar({ names: ['UUID_STRING'], params: [], returns: UUID_TYPE, lower: () => sql`CAST(uuid() AS VARCHAR)` }),
  scalar({
    names: ['UUID_STRING'],
    params: [text, text],
    bind: (args, site) => computed(site, args, UUID_TYPE, namedUuid),
  }),
];
