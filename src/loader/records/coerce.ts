/** Finds a value's type, and converts it to a column's type by dlt's rules. */

import { base64, hex } from '@scure/base';
import { dateText, type Input, toJson } from '../../dataframe/values/literals.js';
import { fitDecimal, formatDecimal, parseDecimal, trimDecimal } from '../../types/decimal.js';
import { LoadError } from '../errors.js';
import { isObject, parseJson, WrittenNumber } from './json.js';
import { epochText, hasTimeOfDay, timestampText, timeText, utcText } from './timestamps.js';
import { type ColumnType, DECIMAL_DIGITS, DECIMAL_SCALE, type TypeSpec } from './types.js';

/** Gives what to store, or undefined if the value does not fit. It is never given null. */
export type Converter = (value: unknown) => Input;

const INT64_LIMIT = 2n ** 63n;
const FLOAT_TEXT = /^[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?|nan)$/i;

const isInt64 = (value: bigint): boolean => value >= -INT64_LIMIT && value < INT64_LIMIT;

const isNumeric = (value: unknown): boolean =>
  typeof value === 'number' || typeof value === 'bigint' || value instanceof WrittenNumber;

const numberText = (value: unknown): string => (value instanceof WrittenNumber ? value.text : String(value).trim());

function attempt(read: () => Input): Input {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function typeOf(value: unknown): ColumnType {
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'bigint') return isInt64(value) ? 'bigint' : 'text';
  if (isNumeric(value)) return Number.isSafeInteger(value) ? 'bigint' : 'double';
  if (value instanceof Date) return 'timestamp';
  if (value instanceof Uint8Array) return 'binary';
  if (Array.isArray(value) || isObject(value)) return 'json';
  throw new LoadError(`a ${Object(value).constructor?.name} cannot be loaded`);
}

/** The type of the column that a first value makes. */
export const inferType = (value: unknown): ColumnType =>
  typeof value === 'string' && hasTimeOfDay(value) && timestampText(value) ? 'timestamp' : typeOf(value);

function toText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (isNumeric(value)) return numberText(value);
  if (value instanceof Date) return dateText(value);
  return value instanceof Uint8Array ? base64.encode(value) : toJson(value as Input);
}

function toInteger(value: unknown): Input {
  if (Number.isSafeInteger(value)) return value as number;
  if (typeof value === 'string' ? !/^\s*(?:[+-]?\d+|0x[\da-fA-F]+)\s*$/.test(value) : !isNumeric(value))
    return undefined;
  const text = numberText(value);
  if (text.length < 16 && Number.isSafeInteger(Number(text))) return Number(text);
  const digits = toDecimal(text, { type: 'decimal', scale: 0 });
  return digits !== undefined && isInt64(BigInt(digits)) ? BigInt(digits) : undefined;
}

function toDouble(value: unknown): Input {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string') return isNumeric(value) ? Number(numberText(value)) : undefined;
  const text = numberText(value);
  return FLOAT_TEXT.test(text) ? Number(text.replace(/inf.*/i, 'Infinity')) : undefined;
}

/** Further decimals are rounded, but a column of whole numbers takes no fraction. */
function toDecimal(
  value: unknown,
  { precision = DECIMAL_DIGITS, scale = DECIMAL_SCALE }: TypeSpec,
): string | undefined {
  const decimal = typeof value === 'string' || isNumeric(value) ? parseDecimal(numberText(value)) : undefined;
  if (!decimal || (scale === 0 && trimDecimal(decimal).scale > 0)) return undefined;
  const unscaled = fitDecimal(decimal, { kind: 'number', precision, scale });
  return unscaled === undefined ? undefined : formatDecimal(unscaled, scale);
}

function toBoolean(value: unknown): Input {
  if (typeof value === 'boolean') return value;
  if (isNumeric(value)) return Number(numberText(value)) !== 0;
  if (typeof value !== 'string') return undefined;
  return /^(?:yes|true|t|y|1|no|false|f|n|0)$/i.test(value) ? /^[yt1]/i.test(value) : undefined;
}

/** A number counts seconds since 1970. */
function toTimestamp(value: unknown): string | undefined {
  if (typeof value === 'string') return timestampText(value);
  if (value instanceof Date) return dateText(value);
  return isNumeric(value) ? epochText(Number(numberText(value)) * 1000) : undefined;
}

function toUtc(value: unknown): string | undefined {
  const timestamp = toTimestamp(value);
  return timestamp && utcText(timestamp);
}

function toBinary(value: unknown): Input {
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (typeof value !== 'string') return undefined;
  return attempt(() => (value.startsWith('0x') ? hex.decode(value.slice(2)) : base64.decode(value)));
}

/** A document is copied, since its source may change it before it is sent. */
function toDocument(value: unknown): Input {
  if (typeof value === 'string') return attempt(() => parseJson(value) as Input);
  return typeOf(value) === 'json' ? (parseJson(toJson(value as Input)) as Input) : undefined;
}

export function converterFor(spec: TypeSpec): Converter {
  const { precision = Number.POSITIVE_INFINITY } = spec;
  const converters: Record<ColumnType, Converter> = {
    text(value) {
      const text = toText(value);
      return text.length <= precision || [...text].length <= precision ? text : undefined;
    },
    bigint: toInteger,
    double: toDouble,
    decimal: (value) => toDecimal(value, spec),
    bool: toBoolean,
    timestamp: spec.timezone === false ? toUtc : toTimestamp,
    date: (value) => toUtc(value)?.slice(0, 10),
    time: (value) => (typeof value === 'string' ? timeText(value) : undefined),
    binary: toBinary,
    json: toDocument,
  };
  return converters[spec.type];
}
