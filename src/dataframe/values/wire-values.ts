/** Reads types and values as Snowflake sends them to a driver or a procedure. */

import type { Binds } from '../../connection/connection.js';
import { BINARY, type DataType, FLOAT, MAX_PRECISION, numberType, VARCHAR } from '../../types/data-type.js';
import { parseDecimal, rescale } from '../../types/decimal.js';
import { OFFSET_BIAS, type Value } from '../../types/value.js';
import { encodeVariant } from '../../types/variant/encoding.js';
import { parseJson } from '../../types/variant/parse.js';

/** Lengths are not reported, and a VECTOR is read as the ARRAY that it looks like. */
export function wireType(name: string, scale: number, precision = MAX_PRECISION): DataType {
  const kind = name.toLowerCase();
  switch (kind) {
    case 'fixed':
    case 'number':
      return numberType(precision, scale);
    case 'real':
    case 'float':
    case 'double':
      return FLOAT;
    case 'binary':
      return BINARY;
    case 'time':
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return { kind, scale };
    case 'boolean':
    case 'date':
    case 'variant':
    case 'array':
    case 'object':
      return { kind };
    case 'vector':
      return { kind: 'array' };
    case 'map':
    case 'geography':
    case 'geometry':
      return { kind: 'object' };
    default:
      return VARCHAR;
  }
}

export function scaled(text: string, scale: number): bigint {
  // Nearly always the text has just that many decimals.
  const point = text.length - scale - 1;
  if (text[point] === '.' && !/e/i.test(text)) return BigInt(text.slice(0, point) + text.slice(point + 1));
  const decimal = parseDecimal(text);
  if (!decimal) throw new Error(`Expected a number from Snowflake, but got '${text}'.`);
  return rescale(decimal.unscaled, decimal.scale, scale);
}

function timestamp(text: string): Value {
  const space = text.indexOf(' ');
  if (space < 0) return { nanos: scaled(text, 9), offset: 0 };
  return { nanos: scaled(text.slice(0, space), 9), offset: Number(text.slice(space)) - OFFSET_BIAS };
}

export function wireValue(text: string, type: DataType): Value {
  switch (type.kind) {
    case 'number':
      return type.scale === 0 ? BigInt(text) : scaled(text, type.scale);
    case 'float':
      return Number(text) || Number(text.replace(/inf$/i, 'Infinity'));
    case 'boolean':
      return text === '1' || (text !== '0' && /^true$/i.test(text));
    case 'binary':
      return Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
    case 'date':
      return Number(text);
    case 'time':
      return scaled(text, 9);
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return timestamp(text);
    case 'variant':
    case 'array':
    case 'object':
      return encodeVariant(text.startsWith('<') ? text : parseJson(text));
    default:
      return text;
  }
}

/** The binds that a Session makes, in order. */
export const plainBinds = (binds: Binds = {}): (string | number | null)[] =>
  Object.values(binds).map(({ value }) =>
    typeof value === 'bigint' ? Number(value) : (value as string | number | null),
  );
