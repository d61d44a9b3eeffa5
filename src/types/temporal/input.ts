/** Turns text into dates, times and timestamps. */

import { formatMismatch, type TemporalFamily, temporalNotRecognized } from '../../errors/temporal.js';
import type { DataType, TimestampType } from '../data-type.js';
import type { SessionParameters } from '../parameters.js';
import type { Timestamp, Value } from '../value.js';
import { floorDiv, floorMod, NANOS_PER_DAY, NANOS_PER_MINUTE, NANOS_PER_SECOND, truncateNanos } from './calendar.js';
import { isAuto } from './model.js';
import { type Reading, readByModel, readDetected } from './reader.js';
import { zoneNamed } from './zone.js';

/** A count below this is in seconds; each further factor of 1,000 makes it a count of the next smaller unit. */
const MILLIS_PER_YEAR = 31_536_000_000n;

const familyOf = ({ kind }: DataType): TemporalFamily => (kind === 'date' || kind === 'time' ? kind : 'timestamp');

const INPUT_FORMATS = {
  date: 'DATE_INPUT_FORMAT',
  time: 'TIME_INPUT_FORMAT',
  timestamp: 'TIMESTAMP_INPUT_FORMAT',
} as const;

/** The format model that text is read by, which may be AUTO. */
export const inputFormat = (type: DataType, parameters: SessionParameters, format?: string): string =>
  format ?? (parameters[INPUT_FORMATS[familyOf(type)]] || 'AUTO');

/** Nanoseconds since 1970, from a count whose size decides its unit. */
function nanosFromEpochCount(count: bigint): bigint {
  const size = count < 0n ? -count : count;
  let unit = NANOS_PER_SECOND;
  for (let limit = MILLIS_PER_YEAR; size >= limit && unit > 1n; limit *= 1000n) unit /= 1000n;
  return count * unit;
}

/** The value at some nanoseconds since 1970. Types without a zone take the wall clock in UTC. */
function temporalFromEpoch(nanos: bigint, type: DataType, parameters: SessionParameters): Value {
  if (type.kind === 'date') return Number(floorDiv(nanos, NANOS_PER_DAY));
  const kept = truncateNanos(nanos, (type as TimestampType).scale);
  if (type.kind === 'time') return floorMod(kept, NANOS_PER_DAY);
  const shift = type.kind === 'timestamp_tz' ? zoneNamed(parameters.TIMEZONE).offsetAt(nanos) : 0n;
  return { nanos: kept, offset: Number(shift / NANOS_PER_MINUTE) };
}

function timestampOf(reading: Reading, { kind, scale }: TimestampType, parameters: SessionParameters): Timestamp {
  const wall = truncateNanos(BigInt(reading.days) * NANOS_PER_DAY + BigInt(reading.nanosOfDay), scale);
  if (kind === 'timestamp_ntz') return { nanos: wall, offset: 0 };
  if (reading.offset !== undefined) {
    const nanos = wall - BigInt(reading.offset) * NANOS_PER_MINUTE;
    return { nanos, offset: kind === 'timestamp_tz' ? reading.offset : 0 };
  }
  const zone = zoneNamed(parameters.TIMEZONE);
  const instant = zone.instantOf(wall);
  if (kind === 'timestamp_ltz') return { nanos: instant, offset: 0 };
  // The offset holds whole minutes, so the instant absorbs the seconds of local mean time.
  const shift = zone.offsetAt(instant);
  return { nanos: instant + (shift % NANOS_PER_MINUTE), offset: Number(shift / NANOS_PER_MINUTE) };
}

/** As `parseTemporal`, with NULL for text that is not recognized. */
export function tryParseTemporal(text: string, type: DataType, parameters: SessionParameters, format?: string): Value {
  const trimmed = text.trim();
  const model = inputFormat(type, parameters, format);
  const centuryStart = parameters.TWO_DIGIT_CENTURY_START;
  const auto = isAuto(model);
  if (auto && /^[+-]?\d{1,21}$/.test(trimmed)) {
    return temporalFromEpoch(nanosFromEpochCount(BigInt(trimmed)), type, parameters);
  }
  const reading = auto
    ? readDetected(trimmed, familyOf(type), centuryStart)
    : readByModel(trimmed, model, centuryStart);
  if (!reading) return null;
  if (type.kind === 'date') return reading.days;
  if (type.kind === 'time') return truncateNanos(BigInt(reading.nanosOfDay), type.scale);
  return timestampOf(reading, type as TimestampType, parameters);
}

/** Reads a DATE, TIME or TIMESTAMP by a format model, which by default is the session's input format. */
export function parseTemporal(text: string, type: DataType, parameters: SessionParameters, format?: string): Value {
  const value = tryParseTemporal(text, type, parameters, format);
  if (value !== null) return value;
  throw format === undefined
    ? temporalNotRecognized(familyOf(type), text)
    : formatMismatch(familyOf(type), text, format);
}
