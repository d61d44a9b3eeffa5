/** The values of a record as Python would hold them, and their JSON. An integer is a bigint, and a float a number. */

import { type Decimal, formatDecimal } from '../types/decimal.js';
import { doublePayload, quoteJson } from '../types/variant/encoding.js';

export type Datum = null | boolean | string | bigint | number | Decimal | Datum[] | Members;
export type Members = Map<string, Datum>;

export const isDecimal = (datum: Datum): datum is Decimal =>
  typeof datum === 'object' && datum !== null && 'unscaled' in datum;

export function jsonOf(datum: Datum): string {
  if (typeof datum === 'string') return quoteJson(datum);
  if (typeof datum === 'number') return Number.isFinite(datum) ? doublePayload(datum) : 'null';
  if (typeof datum !== 'object' || datum === null) return String(datum);
  if (isDecimal(datum)) return formatDecimal(datum.unscaled, datum.scale);
  if (Array.isArray(datum)) return `[${datum.map(jsonOf).join(',')}]`;
  return `{${Array.from(datum, ([key, member]) => `${quoteJson(key)}:${jsonOf(member)}`).join(',')}}`;
}

/** Reads what JSON.parse gives. */
export function datumOf(value: unknown): Datum {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value !== 'object' || value === null) return (value ?? null) as Datum;
  if (Array.isArray(value)) return value.map(datumOf);
  return new Map(Object.entries(value).map(([key, member]) => [key, datumOf(member)]));
}
