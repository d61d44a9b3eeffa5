/** Turns a VARIANT in memory into its stored text and back. `index.ts` describes the format. */

import { asBuffer } from '../binary.js';
import {
  BINARY,
  DATE,
  type DataType,
  isSemiStructured,
  TIME,
  TIMESTAMP_LTZ,
  TIMESTAMP_NTZ,
  TIMESTAMP_TZ,
} from '../data-type.js';
import type { Timestamp, TypedValue, Value } from '../value.js';
import { parseJson } from './parse.js';
import { decimalOf, exactDigits, isTypedScalar, sortedKeys, type Variant, variantOf } from './tree.js';

export const MARK = '\x7f';

export const TAGS = {
  undefined: 'u',
  text: 's',
  number: 'n',
  float: 'f',
  binary: 'b',
  date: 'd',
  time: 't',
  timestamp_ntz: 'N',
  timestamp_ltz: 'L',
  timestamp_tz: 'Z',
} as const;

export type Tag = keyof typeof TAGS;

/** How the stored text of a tagged scalar starts. */
export const tagPrefix = (tag: Tag): string => `"${MARK}${TAGS[tag]}`;

const tagged = (tag: Tag, payload: string | number | bigint): string => `${tagPrefix(tag)}${payload}"`;

export const UNDEFINED = tagged('undefined', '');

/** The decimals that are stored as JSON numbers have at most this many characters besides their sign. */
export const PLAIN_DECIMAL_LENGTH = 16;

/** How a decimal starts that DuckDB would rewrite with an exponent. */
export const TINY_DECIMAL = '0.000000';

/** Printable characters other than the quote, the backslash and surrogates. */
const NEEDS_NO_ESCAPE = /^[ !#-[\]-\ud7ff]*$/;

export function quoteJson(text: string): string {
  if (NEEDS_NO_ESCAPE.test(text)) return `"${text}"`;
  const quoted = JSON.stringify(text);
  if (!quoted.includes('\\u')) return quoted;
  // JSON.stringify escapes half of a surrogate pair, which UTF-8 cannot hold.
  return quoted.replace(/\\(?:u(....)|.)/g, (sequence, hex?: string) => {
    if (!hex) return sequence;
    return hex.startsWith('00') ? `\\u${hex.toUpperCase()}` : '\uFFFD';
  });
}

/** As Python writes a float. */
export function doublePayload(value: number): string {
  if (!Number.isFinite(value)) return String(value).toLowerCase().replace('inity', '');
  if (Object.is(value, -0)) return '-0.0';
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16)) return padExponent(value.toExponential());
  return Number.isInteger(value) ? `${value}.0` : `${value}`;
}

/** Gives an exponent at least two digits, as C does. */
export const padExponent = (text: string): string => text.replace(/(?<=e[+-])\d$/, '0$&');

/** The digits must have no needless zeros. */
export function encodeDecimal(digits: string): string {
  const size = digits.replace('-', '');
  const plain = size.includes('.') && size.length <= PLAIN_DECIMAL_LENGTH && !size.startsWith(TINY_DECIMAL);
  return plain ? digits : tagged('number', digits);
}

function encodeTyped(scalar: TypedValue): string {
  const { kind } = scalar.type;
  const timestamp = scalar.value as Timestamp;
  switch (kind) {
    case 'binary':
      return tagged(
        kind,
        asBuffer(scalar.value as Uint8Array)
          .toString('hex')
          .toUpperCase(),
      );
    case 'date':
    case 'time':
      return tagged(kind, scalar.value as number | bigint);
    case 'timestamp_ntz':
    case 'timestamp_ltz':
      return tagged(kind, timestamp.nanos);
    case 'timestamp_tz':
      return tagged(kind, `${timestamp.nanos},${timestamp.offset}`);
    default:
      return encodeDecimal(exactDigits(scalar) as string);
  }
}

/** The stored text of an array's element or an object's member. */
export function encodeMember(variant: Variant): string {
  if (variant === undefined) return UNDEFINED;
  if (typeof variant === 'string') return quoteJson(variant.startsWith(MARK) ? MARK + TAGS.text + variant : variant);
  if (typeof variant === 'number') return tagged('float', doublePayload(variant));
  if (variant === null || typeof variant !== 'object') return String(variant);
  if (isTypedScalar(variant)) return encodeTyped(variant);
  let members = '';
  if (Array.isArray(variant)) {
    for (const element of variant) members += `${members && ','}${encodeMember(element)}`;
    return `[${members}]`;
  }
  for (const key of sortedKeys(variant))
    members += `${members && ','}${quoteJson(key)}:${encodeMember(variant.get(key) ?? null)}`;
  return `{${members}}`;
}

/** The stored text of a whole value, or null for SQL NULL. */
export const encodeVariant = (variant: Variant): string | null =>
  variant === undefined ? null : encodeMember(variant);

function decodeString(text: string): Variant {
  if (!text.startsWith(MARK)) return text;
  const payload = text.slice(2);
  switch (text[1]) {
    case TAGS.text:
      return payload;
    case TAGS.number:
      return decimalOf(payload);
    case TAGS.float:
      return Number(payload.replace('inf', 'Infinity'));
    case TAGS.binary:
      return { type: BINARY, value: Buffer.from(payload, 'hex') };
    case TAGS.date:
      return { type: DATE, value: Number(payload) };
    case TAGS.time:
      return { type: TIME, value: BigInt(payload) };
    case TAGS.timestamp_ntz:
      return decodeTimestamp(payload, TIMESTAMP_NTZ);
    case TAGS.timestamp_ltz:
      return decodeTimestamp(payload, TIMESTAMP_LTZ);
    case TAGS.timestamp_tz:
      return decodeTimestamp(payload, TIMESTAMP_TZ);
    default:
      return undefined;
  }
}

function decodeTimestamp(payload: string, type: DataType): TypedValue {
  const [nanos = '', offset = 0] = payload.split(',');
  return { type, value: { nanos: BigInt(nanos), offset: Number(offset) } };
}

export const decodeVariant = (stored: string | null): Variant =>
  stored === null ? undefined : parseJson(stored, { revive: decodeString, maxDepth: Number.POSITIVE_INFINITY });

/** Any value as a stored VARIANT. */
export const storeValue = (value: Value, type: DataType): string | null =>
  isSemiStructured(type) ? (value as string | null) : encodeVariant(variantOf(value, type));
