/** Writes dates, times and timestamps as text. */

import { at } from '../../errors/sql-error.js';
import type { DataType } from '../data-type.js';
import { DEFAULT_PARAMETERS, type SessionParameters } from '../parameters.js';
import type { Timestamp, Value } from '../value.js';
import {
  type CivilDate,
  civilFromDays,
  DAY_NAMES,
  floorDiv,
  MONTH_NAMES,
  NANOS_PER_DAY,
  NANOS_PER_MINUTE,
  weekdayOf,
} from './calendar.js';
import { type Element, isAuto, outputTokens, perModel, type Token } from './model.js';
import { zoneNamed } from './zone.js';

interface Fields extends CivilDate {
  readonly weekday: number;
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly nanosecond: number;
  /** Minutes east of UTC. */
  readonly offset: number;
  /** The digits of a second that a bare FF writes. */
  readonly scale: number;
}

type Writer = (fields: Fields) => string;

const pad = (value: number, width = 2): string => String(value).padStart(width, '0');
const shortYear = ({ year }: Fields): number => ((year % 100) + 100) % 100;
const hour12 = ({ hour }: Fields): number => hour % 12 || 12;
const offsetMinutes: Writer = ({ offset }) => pad(Math.abs(offset) % 60);
const offsetHours: Writer = ({ offset }) => (offset < 0 ? '-' : '+') + pad(Math.trunc(Math.abs(offset) / 60));

const orZulu =
  (write: Writer): Writer =>
  (fields) =>
    fields.offset === 0 ? 'Z' : write(fields);

const WRITERS: Readonly<Record<Element, Writer>> = {
  YYYY: ({ year }) => (year < 0 ? String(year) : pad(year, 4)),
  UUUU: ({ year }) => (year < 0 ? `-${pad(-year, 4)}` : `${year > 9999 ? '+' : ''}${pad(year, 4)}`),
  YY: (fields) => pad(shortYear(fields)),
  Y: (fields) => String(shortYear(fields)),
  MMMM: ({ month }) => at(MONTH_NAMES, month - 1),
  MON: ({ month }) => at(MONTH_NAMES, month - 1).slice(0, 3),
  MM: ({ month }) => pad(month),
  MO: ({ month }) => String(month),
  DD: ({ day }) => pad(day),
  D: ({ day }) => String(day),
  DY: ({ weekday }) => at(DAY_NAMES, weekday).slice(0, 3),
  HH24: ({ hour }) => pad(hour),
  H24: ({ hour }) => String(hour),
  HH12: (fields) => pad(hour12(fields)),
  H12: (fields) => String(hour12(fields)),
  MI: ({ minute }) => pad(minute),
  ME: ({ minute }) => String(minute),
  SS: ({ second }) => pad(second),
  S: ({ second }) => String(second),
  AM: ({ hour }) => (hour < 12 ? 'AM' : 'PM'),
  P: ({ hour }) => (hour < 12 ? 'A' : 'P'),
  'TZH:TZM': orZulu((fields) => `${offsetHours(fields)}:${offsetMinutes(fields)}`),
  TZHTZM: orZulu((fields) => offsetHours(fields) + offsetMinutes(fields)),
  TZH: orZulu(offsetHours),
};

function writerOf(token: Token): Writer {
  if (token.kind === 'element') return WRITERS[token.element];
  if (token.kind === 'literal') return () => token.text;
  return ({ nanosecond, scale }) => pad(nanosecond, 9).slice(0, token.digits ?? scale);
}

const writersOf = perModel((format) => outputTokens(format).map(writerOf));

function fieldsAt(days: number, nanosOfDay: number, offset: number, scale: number): Fields {
  const { year, month, day } = civilFromDays(days);
  const seconds = Math.floor(nanosOfDay / 1e9);
  return {
    year,
    month,
    day,
    weekday: weekdayOf(days),
    hour: Math.floor(seconds / 3600),
    minute: Math.floor(seconds / 60) % 60,
    second: seconds % 60,
    nanosecond: nanosOfDay % 1e9,
    offset,
    scale,
  };
}

/** The digits of a second that a bare FF writes for a type. */
export const fractionDigits = (type: DataType): number => ('scale' in type ? type.scale : 9);

function fieldsOf(value: Value, type: DataType, parameters: SessionParameters): Fields {
  const scale = fractionDigits(type);
  if (type.kind === 'date') return fieldsAt(value as number, 0, 0, scale);
  if (type.kind === 'time') return fieldsAt(0, Number(value), 0, scale);
  const { nanos, offset } = value as Timestamp;
  const shift =
    type.kind === 'timestamp_ltz' ? zoneNamed(parameters.TIMEZONE).offsetAt(nanos) : BigInt(offset) * NANOS_PER_MINUTE;
  const days = floorDiv(nanos + shift, NANOS_PER_DAY);
  return fieldsAt(Number(days), Number(nanos + shift - days * NANOS_PER_DAY), Number(shift / NANOS_PER_MINUTE), scale);
}

function sessionFormat({ kind }: DataType, parameters: SessionParameters): string {
  switch (kind) {
    case 'date':
      return parameters.DATE_OUTPUT_FORMAT;
    case 'time':
      return parameters.TIME_OUTPUT_FORMAT;
    case 'timestamp_ntz':
      return parameters.TIMESTAMP_NTZ_OUTPUT_FORMAT || parameters.TIMESTAMP_OUTPUT_FORMAT;
    case 'timestamp_ltz':
      return parameters.TIMESTAMP_LTZ_OUTPUT_FORMAT || parameters.TIMESTAMP_OUTPUT_FORMAT;
    default:
      return parameters.TIMESTAMP_TZ_OUTPUT_FORMAT || parameters.TIMESTAMP_OUTPUT_FORMAT;
  }
}

/** The format model that applies: the one given, else the session's, else the default. AUTO gives way to the next. */
export function outputFormat(type: DataType, parameters: SessionParameters, format = 'AUTO'): string {
  if (!isAuto(format)) return format;
  const session = sessionFormat(type, parameters);
  return session === '' || isAuto(session) ? sessionFormat(type, DEFAULT_PARAMETERS) : session;
}

/** A DATE, TIME or TIMESTAMP that is not NULL, as TO_CHAR writes it. */
export function formatTemporal(value: Value, type: DataType, parameters: SessionParameters, format?: string): string {
  const fields = fieldsOf(value, type, parameters);
  let text = '';
  for (const write of writersOf(outputFormat(type, parameters, format))) text += write(fields);
  return text;
}
