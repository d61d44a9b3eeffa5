/** Recognises ISO 8601 dates and times, and writes them in one form that Snowflake reads in any time zone. */

import { daysInMonth } from '../../types/temporal/calendar.js';

/** Most timestamps are already in that form, on a day that every month has. */
const NORMAL =
  /^[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d)$/;

const DAY = /(?!0000)(\d{4})([-/]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])/.source;
const CLOCK = /([01]\d|2[0-3])(?::?([0-5]\d)(?::?([0-5]\d)(?:[.,](\d+))?)?)?/.source;
const ZONE = /(?:Z|([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?)?/.source;
const TIMESTAMP = new RegExp(`^${DAY}(?:[T ]${CLOCK}${ZONE})?$`);
const TIME = new RegExp(`^(?=\\d\\d:)${CLOCK}$`);

const LAST_MILLISECOND = Date.parse('9999-12-31T23:59:59.999Z');
const FIRST_MILLISECOND = Date.parse('0001-01-01T00:00:00Z');

const clockText = ([hour = '00', minute = '00', second = '00', fraction]: (string | undefined)[]): string =>
  `${hour}:${minute}:${second}${fraction ? `.${fraction.slice(0, 9)}` : ''}`;

/** A date alone is its midnight, and a time without an offset is in UTC. */
export function timestampText(text: string): string | undefined {
  if (NORMAL.test(text)) return text;
  const [, year, , month, day, ...rest] = TIMESTAMP.exec(text) ?? [];
  if (!year || Number(day) > daysInMonth(Number(year), Number(month))) return undefined;
  const [hours, minutes = '00'] = rest.slice(4);
  return `${year}-${month}-${day}T${clockText(rest)}${hours ? `${hours}:${minutes}` : 'Z'}`;
}

export const hasTimeOfDay = (text: string): boolean => /[T ]/.test(text);

export function timeText(text: string): string | undefined {
  const match = TIME.exec(text);
  return match ? clockText(match.slice(1)) : undefined;
}

export const epochText = (milliseconds: number): string | undefined =>
  milliseconds >= FIRST_MILLISECOND && milliseconds <= LAST_MILLISECOND
    ? new Date(Math.round(milliseconds)).toISOString()
    : undefined;

/** The same instant in UTC, without a zone and with nine decimals, so that the texts sort as the times do. */
export function utcText(timestamp: string): string {
  const fraction = /\.(\d+)/.exec(timestamp)?.[1] ?? '';
  const seconds = timestamp.endsWith('Z') ? timestamp : new Date(timestamp).toISOString();
  return `${seconds.slice(0, 19)}.${fraction.padEnd(9, '0')}`;
}
