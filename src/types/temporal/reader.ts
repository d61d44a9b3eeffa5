/** Reads the fields of a date or time out of text, by a format model or by AUTO detection. */

import type { TemporalFamily } from '../../errors/temporal.js';
import { DAY_NAMES, daysFromCivil, daysInMonth, MONTH_NAMES } from './calendar.js';
import { type Element, FIELDS, perModel, type Token, tokenize } from './model.js';

/** What a text states. Fields that it leaves out are those of 1970-01-01 00:00:00. */
export interface Reading {
  readonly days: number;
  readonly nanosOfDay: number;
  /** Minutes east of UTC. */
  readonly offset: number | undefined;
}

type Field = (typeof FIELDS)[Element] | 'fraction';
type Captures = Partial<Record<Field, string>>;

/** Two digits where they fit the field, else one. None is given back to what follows. */
const upTo = (twoDigits: string): string => `${twoDigits}|(?!${twoDigits})\\d`;
const names = (full: readonly string[]): string => [...full, ...full.map((name) => name.slice(0, 3))].join('|');

const ANY_TWO = upTo('\\d\\d');
const TO_12 = upTo('0\\d|1[0-2]');
const TO_23 = upTo('[01]\\d|2[0-3]');
const TO_31 = upTo('[0-2]\\d|3[01]');
const TO_59 = upTo('[0-5]\\d');
const MONTH_NAME = names(MONTH_NAMES);
const DAY_NAME = names(DAY_NAMES);
/** Each offset element reads every form, and needs a sign only straight after a digit. */
const ANY_OFFSET = `Z|(?:[+-]|(?<!\\d))(?:${ANY_TWO})(?::?\\d\\d|:\\d)?`;

const PATTERNS: Readonly<Record<Element, string>> = {
  YYYY: '\\d{4}|\\d{1,5}(?!\\d)',
  UUUU: '[+-]?\\d{1,5}(?!\\d)',
  YY: ANY_TWO,
  Y: ANY_TWO,
  MMMM: MONTH_NAME,
  MON: MONTH_NAME,
  MM: TO_12,
  MO: TO_12,
  DD: TO_31,
  D: TO_31,
  DY: DAY_NAME,
  HH24: TO_23,
  H24: TO_23,
  HH12: TO_12,
  H12: TO_12,
  MI: TO_59,
  ME: TO_59,
  SS: TO_59,
  S: TO_59,
  AM: '[AP]M',
  P: '[AP]',
  'TZH:TZM': ANY_OFFSET,
  TZHTZM: ANY_OFFSET,
  TZH: ANY_OFFSET,
};

/** A space in a model may be left out of the text, unless that would join two runs of digits. */
const GAP = '(?:\\s+(?!\\s)|(?<!\\d)(?!\\s)|(?![\\d\\s]))';

export const escapePattern = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

const modelReader = perModel((format): ((text: string) => Captures | undefined) => {
  const fields: Field[] = [];
  const patternOf = (token: Token): string => {
    if (token.kind === 'literal') return escapePattern(token.text);
    fields.push(token.kind === 'fraction' ? 'fraction' : FIELDS[token.element]);
    return `\\s*(${token.kind === 'fraction' ? '\\d*(?!\\d)' : PATTERNS[token.element]})`;
  };
  const pattern = new RegExp(`^${tokenize(format).map(patternOf).join('').replace(/\s+/g, GAP)}$`, 'i');
  return (text) => {
    const match = pattern.exec(text);
    return match ? Object.fromEntries(fields.map((field, i) => [field, match[i + 1]])) : undefined;
  };
});

const DAY = '(?<day>\\d\\d?)';
const YEAR = '(?<year>\\d{1,4})';
const MONTH = '(?<month>\\d\\d?)';
const NAMED_MONTH = `(?<month>${MONTH_NAME})`;
const SECONDS = '(?::(?<second>\\d\\d?)(?:\\.(?<fraction>\\d*))?)?';
const MINUTES = `:(?<minute>\\d\\d?)${SECONDS}`;
const CLOCK = `(?<hour>\\d\\d?)${MINUTES}`;
const CLOCK_12 = `(?<hour12>${TO_12})${MINUTES}\\s*(?<meridiem>[AP]M)`;
const RFC_DATE = `(?:${DAY_NAME}),\\s+${DAY}\\s+${NAMED_MONTH}\\s+${YEAR}\\s+`;
const OFFSET = '(?:\\s*(?<offset>Z|[+-]\\d\\d?(?::?\\d\\d)?))?';

const detectors = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(`^${source}$`, 'i'));

const AUTO_TIMESTAMPS = detectors(
  `${YEAR}-${MONTH}-${DAY}(?:(?:T|\\s+)(?<hour>\\d\\d?)(?:${MINUTES}${OFFSET})?)?`,
  `${DAY}-${NAMED_MONTH}-${YEAR}`,
  `${MONTH}/${DAY}/${YEAR}(?:\\s+(?<hour>\\d\\d?):(?<minute>\\d\\d?):(?<second>\\d\\d?))?`,
  RFC_DATE + CLOCK + OFFSET,
  RFC_DATE + CLOCK_12 + OFFSET,
  `(?:${DAY_NAME})\\s+${NAMED_MONTH}\\s+${DAY}\\s+${CLOCK}\\s+(?<offset>[+-]\\d{4})\\s+${YEAR}`,
);

const AUTO_FORMATS: Readonly<Record<TemporalFamily, readonly RegExp[]>> = {
  date: [...AUTO_TIMESTAMPS, ...detectors(`(?<year>[+-]?\\d{1,5})-${MONTH}-${DAY}`)],
  time: detectors(CLOCK + OFFSET, CLOCK_12),
  timestamp: AUTO_TIMESTAMPS,
};

function monthNumber(text: string): number {
  if (/^\d/.test(text)) return Number(text);
  return MONTH_NAMES.findIndex((name) => name.toUpperCase().startsWith(text.toUpperCase())) + 1;
}

function daysOf({ year = '1970', shortYear, month = '1', day = '1' }: Captures, centuryStart: number): number {
  const fullYear = shortYear ? centuryStart + ((Number(shortYear) - (centuryStart % 100) + 100) % 100) : Number(year);
  const [monthOfYear, dayOfMonth] = [monthNumber(month), Number(day)];
  if (monthOfYear < 1 || monthOfYear > 12 || dayOfMonth < 1) return Number.NaN;
  if (dayOfMonth > 28 && dayOfMonth > daysInMonth(fullYear, monthOfYear)) return Number.NaN;
  return daysFromCivil(fullYear, monthOfYear, dayOfMonth);
}

function hourOf({ hour = '0', hour12, meridiem }: Captures): number {
  const written = Number(hour12 ?? hour);
  if (written > 23) return Number.NaN;
  if (!meridiem) return written;
  if (/^p/i.test(meridiem)) return written < 12 ? written + 12 : written;
  return hour12 ? written % 12 : written;
}

function nanosOfDayOf(captures: Captures): number {
  const [minute, second] = [Number(captures.minute ?? 0), Number(captures.second ?? 0)];
  if (minute > 59 || second > 59) return Number.NaN;
  const fraction = Number((captures.fraction ?? '').slice(0, 9).padEnd(9, '0'));
  return (hourOf(captures) * 3600 + minute * 60 + second) * 1e9 + fraction;
}

function offsetOf({ offset }: Captures): number | undefined {
  if (offset === undefined) return undefined;
  const [, sign, hours = 0, minutes = 0] = /^([+-]?)(\d\d?):?(\d+)?/.exec(offset) ?? [];
  if (Number(hours) > 23 || Number(minutes) > 59) return Number.NaN;
  const distance = Number(hours) * 60 + Number(minutes);
  return sign === '-' ? 0 - distance : distance;
}

/** A field outside its range, which the functions above report as NaN, makes the text unreadable. */
function readingOf(captures: Captures | undefined, centuryStart: number): Reading | undefined {
  if (!captures) return undefined;
  const [days, nanosOfDay, offset] = [daysOf(captures, centuryStart), nanosOfDayOf(captures), offsetOf(captures)];
  return Number.isNaN(days + nanosOfDay + (offset ?? 0)) ? undefined : { days, nanosOfDay, offset };
}

export const readByModel = (text: string, format: string, centuryStart: number): Reading | undefined =>
  readingOf(modelReader(format)(text), centuryStart);

/** Tries each of the formats that AUTO detects. */
export function readDetected(text: string, family: TemporalFamily, centuryStart: number): Reading | undefined {
  for (const pattern of AUTO_FORMATS[family]) {
    const match = pattern.exec(text);
    if (match) return readingOf(match.groups, centuryStart);
  }
  return undefined;
}
