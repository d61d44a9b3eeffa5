/** Turns a column's values into what tap-snowflake's records hold. */

import { DAY } from '../common/durations.js';
import { remembering } from '../common/remembering.js';
import { asBuffer } from '../types/binary.js';
import type { DataType } from '../types/data-type.js';
import { formatValue } from '../types/format.js';
import type { SessionParameters } from '../types/parameters.js';
import { floorDiv, NANOS_PER_DAY, NANOS_PER_MINUTE, NANOS_PER_SECOND } from '../types/temporal/calendar.js';
import { zoneNamed } from '../types/temporal/zone.js';
import type { Timestamp, Value } from '../types/value.js';
import { decodeVariant } from '../types/variant/encoding.js';
import type { Variant } from '../types/variant/tree.js';
import { hasType, type Schema } from './catalog.js';
import { type Datum, jsonOf } from './datum.js';

/** It is never given NULL. */
export type Reader = (value: Value) => Datum;

const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'));
export const MAX_CACHED_DAYS = 100_000;

export const dayText = remembering(MAX_CACHED_DAYS, (days: number) => new Date(days * DAY).toISOString().slice(0, -14));

const hoursAndMinutes = (seconds: number): string =>
  `${TWO_DIGITS[Math.floor(seconds / 3600)]}:${TWO_DIGITS[Math.floor(seconds / 60) % 60]}`;

/** Six decimals as in Python, or nine where that would drop some. */
function clockText(nanos: number): string {
  const [seconds, fraction] = [Math.floor(nanos / 1e9), nanos % 1e9];
  const decimals = fraction === 0 ? '000000' : String(1e9 + fraction).slice(1, fraction % 1000 === 0 ? 7 : 10);
  return `${hoursAndMinutes(seconds)}:${TWO_DIGITS[seconds % 60]}.${decimals}`;
}

export const zoneText = (minutes: number): string =>
  minutes === 0 ? '+00:00' : `${minutes < 0 ? '-' : '+'}${hoursAndMinutes(Math.abs(minutes) * 60)}`;

/** The offset is cut to whole minutes, as RFC 3339 demands. */
function timestampText(instant: bigint, offsetNanos: bigint): string {
  const minutes = offsetNanos / NANOS_PER_MINUTE;
  const wall = minutes === 0n ? instant : instant + minutes * NANOS_PER_MINUTE;
  const days = floorDiv(wall, NANOS_PER_DAY);
  return `${dayText(Number(days))}T${clockText(Number(wall - days * NANOS_PER_DAY))}${zoneText(Number(minutes))}`;
}

/** Whether a number is written as a string. */
export const isQuoted = (schema: Schema): boolean => hasType(schema, 'string') && !hasType(schema, 'number');

export function documentOf(variant: Variant, parameters: SessionParameters): Datum {
  if (typeof variant !== 'object' || variant === null) return variant ?? null;
  if (Array.isArray(variant)) return variant.map((item) => documentOf(item, parameters));
  if (variant instanceof Map)
    return new Map(Array.from(variant, ([key, member]) => [key, documentOf(member, parameters)]));
  return readerFor(variant.type, {}, parameters)(variant.value);
}

function removeMember(datum: Datum | undefined, [key = '', ...rest]: readonly string[]): void {
  if (!(datum instanceof Map)) return;
  if (rest.length > 0) removeMember(datum.get(key), rest);
  else datum.delete(key);
}

export function withoutMembers(read: Reader, paths: readonly (readonly string[])[]): Reader {
  if (paths.length === 0) return read;
  return (value) => {
    const datum = read(value);
    for (const path of paths) removeMember(datum, path);
    return datum;
  };
}

export function readerFor(type: DataType, schema: Schema, parameters: SessionParameters): Reader {
  switch (type.kind) {
    case 'number':
    case 'float': {
      const scale = type.kind === 'number' ? type.scale : 0;
      const read: Reader = (value) => (scale === 0 ? (value as bigint) : { unscaled: value as bigint, scale });
      if (!isQuoted(schema)) return read;
      return (value) => (typeof value === 'number' && !Number.isFinite(value) ? null : jsonOf(read(value)));
    }
    case 'text':
    case 'boolean':
      return (value) => value as Datum;
    case 'binary':
      return (value) => asBuffer(value as Uint8Array).toString('hex');
    case 'date':
      return (value) => dayText(value as number);
    case 'time':
      return (value) => clockText(Number(value)).replace(/\.0+$/, '');
    case 'timestamp_ntz':
    case 'timestamp_tz':
      return (value) =>
        timestampText((value as Timestamp).nanos, BigInt((value as Timestamp).offset * 60) * NANOS_PER_SECOND);
    case 'timestamp_ltz': {
      const zone = zoneNamed(parameters.TIMEZONE);
      return (value) => timestampText((value as Timestamp).nanos, zone.offsetAt((value as Timestamp).nanos));
    }
    default:
      // Documents are strings, unless the catalog declares them as what they are.
      if (type.kind === 'vector' || !(hasType(schema, 'object') || hasType(schema, 'array')))
        return (value) => formatValue(value, type, parameters);
      return (value) => documentOf(decodeVariant(value as string), parameters);
  }
}
