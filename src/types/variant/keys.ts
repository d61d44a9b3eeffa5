/** Texts that stand for VARIANT values in comparisons. */

import { asBuffer } from '../binary.js';
import { TIMESTAMP_LTZ } from '../data-type.js';
import type { Timestamp, TypedValue } from '../value.js';
import { encodeMember } from './encoding.js';
import { parseJson } from './parse.js';
import { exactDigits, sortedKeys, type Variant } from './tree.js';

/** A finite double's shortest digits, with no exponent. */
function digitsOfDouble(value: number): string {
  const text = String(value);
  return text.includes('e')
    ? value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 })
    : text;
}

/** The one value that stands for all those equal to this one: 1 for 1.0 and 1e0, an instant for any offset. */
function representative(variant: Variant): Variant {
  if (typeof variant === 'number') return Number.isFinite(variant) ? parseJson(digitsOfDouble(variant)) : variant;
  if (typeof variant !== 'object' || variant === null) return variant;
  if (Array.isArray(variant)) return variant.map(representative);
  if (variant instanceof Map) return new Map([...variant].map(([key, member]) => [key, representative(member)]));
  if (variant.type.kind === 'timestamp_tz') return { type: TIMESTAMP_LTZ, value: variant.value };
  const digits = exactDigits(variant);
  return digits === undefined ? variant : parseJson(digits);
}

/** Equal for exactly the values that are equal. It is the stored text itself when that has no tag. */
export const equalityText = (variant: Variant): string => encodeMember(representative(variant));

/** Values of different kinds sort in this order. */
export const RANKS = {
  boolean: 'a',
  number: 'b',
  timestamp_tz: 'c',
  timestamp_ltz: 'c',
  timestamp_ntz: 'd',
  time: 'e',
  date: 'f',
  text: 'g',
  binary: 'h',
  object: 'i',
  array: 'j',
  null: 'k',
  undefined: 'l',
} as const;

/** Ends the key of a number that is its nearest double; other numbers follow or precede it. */
export const EXACT_DOUBLE = 'm';

/** Sorts before any key, so that a prefix comes first. */
const END = '\x01';

/** An integer below 2^bits in size, as fixed-width digits that sort as it does. */
const biased = (value: bigint, bits: bigint): string => (value + (3n << bits)).toString(16);

const doubleView = new DataView(new ArrayBuffer(8));

/** The same digits as DuckDB's `hex(create_sort_key(...))`. */
function doubleKey(value: number): string {
  doubleView.setFloat64(0, value === 0 ? 0 : value);
  const bits = doubleView.getBigUint64(0);
  const ordered = value < 0 ? BigInt.asUintN(64, ~bits) : bits | (1n << 63n);
  return `01${ordered.toString(16).toUpperCase().padStart(16, '0')}`;
}

function fixedPoint(digits: string): bigint {
  const [whole, fraction = ''] = digits.split('.');
  return BigInt(whole + fraction.padEnd(60, '0'));
}

function exactKey(digits: string): string {
  const nearest = Number(digits);
  const excess = fixedPoint(digits) - fixedPoint(digitsOfDouble(nearest));
  const tail = excess === 0n ? EXACT_DOUBLE : (excess < 0n ? 'l' : 'n') + biased(excess, 280n);
  return RANKS.number + doubleKey(nearest) + tail;
}

function typedKey({ type, value }: TypedValue): string {
  const rank = RANKS[type.kind as keyof typeof RANKS];
  if (value instanceof Uint8Array) return rank + asBuffer(value).toString('hex') + END;
  return rank + biased(typeof value === 'object' ? (value as Timestamp).nanos : BigInt(value), 96n);
}

/** At each position of two objects, the one with the greater key comes first. */
const reversedKey = (key: string): string => `${asBuffer(Buffer.from(key).map((byte) => ~byte)).toString('hex')}z`;

function memberKey(variant: Variant): string {
  if (variant === undefined) return RANKS.undefined;
  if (variant === null) return RANKS.null;
  if (typeof variant === 'boolean') return RANKS.boolean + variant;
  if (typeof variant === 'number') return RANKS.number + doubleKey(variant) + EXACT_DOUBLE;
  if (typeof variant === 'string') return `${RANKS.text}${variant.replaceAll('\0', '\0\x01')}\0\0`;
  if (Array.isArray(variant)) return RANKS.array + variant.map(memberKey).join('') + END;
  if (variant instanceof Map) {
    const members = sortedKeys(variant).map((key) => reversedKey(key) + memberKey(variant.get(key)));
    return RANKS.object + members.join('') + END;
  }
  const digits = exactDigits(variant);
  return digits === undefined ? typedKey(variant as TypedValue) : exactKey(digits);
}

/** Sorts by code point as the values do. */
export const orderText = (variant: Variant): string =>
  typeof variant === 'string' ? RANKS.text + variant : memberKey(variant);
