/** Reads the fields of a date or time out of text, by a format model or by AUTO detection. */

import { DAY_NAMES, daysFromCivil, daysInMonth, MONTH_NAMES } from './calendar.js';
import { type Element, perModel, type Token } from './model.js';

/** What a text states. Fields that it leaves out are those of 1970-01-01 00:00:00. */
export interface Reading {
  readonly days: number;
  readonly nanosOfDay: number;
  /** Minutes east of UTC. */
  readonly offset: number | undefined;
}

type Field = 'year' | 'shortYear' | 'month' | 'day' | 'hour' | 'hour12' | 'minute' | 'second' | 'fraction';
type Captures = Partial<Record<Field | 'meridiem' | 'offset' | 'offsetMinute' | 'weekday', string>>;

/** Takes as many digits as there are, up to the limit, and gives none back. */
const digits = (most: number): string => `\\d{${most}}|\\d{1,${most - 1}}(?!\\d)`;
const names = (full: readonly string[]): string => [...full, ...full.map((name) => name.slice(0, 3))].join('|');

const TWO_DIGITS = digits(2);
const MONTH_NAME = names(MONTH_NAMES);
const DAY_NAME = names(DAY_NAMES);
const OFFSET_HOUR = `(?:[+-]|(?<!\\d))(?:${TWO_DIGITS})`;

const PATTERNS: Readonly<Record<Element, readonly [keyof Captures, string]>> = {
  YYYY: ['year', digits(4)],
  YY: ['shortYear', TWO_DIGITS],
  Y: ['shortYear', TWO_DIGITS],
  MMMM: ['month', MONTH_NAME],
  MON: ['month', MONTH_NAME],
  MM: ['month', TWO_DIGITS],
  MO: ['month', TWO_DIGITS],
  DD: ['day', TWO_DIGITS],
  D: ['day', TWO_DIGITS],
  DY: ['weekday', DAY_NAME],
  HH24: ['hour', TWO_DIGITS],
  H24: ['hour', TWO_DIGITS],
  HH12: ['hour12', TWO_DIGITS],
  H12: ['hour12', TWO_DIGITS],
  MI: ['minute', TWO_DIGITS],
  ME: ['minute', TWO_DIGITS],
  SS: ['second', TWO_DIGITS],
  S: ['second', TWO_DIGITS],
  AM: ['meridiem', '[AP]M'],
  P: ['meridiem', '[AP]'],
  'TZH:TZM': ['offset', `Z|${OFFSET_HOUR}:(?:${TWO_DIGITS})`],
  TZHTZM: ['offset', `Z|${OFFSET_HOUR}(?:${TWO_DIGITS})`],
  TZH: ['offset', `Z|${OFFSET_HOUR}`],
  TZM: ['offsetMinute', TWO_DIGITS],
};

export const escapePattern = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** White space may precede any element, and is needed where the model has some. */
const modelReader = perModel((tokens): ((text: string) => Captures | undefined) => {
  const fields: (keyof Captures)[] = [];
  const patternOf = (token: Token): string => {
    if (token.kind === 'literal') return escapePattern(token.text);
    const [field, pattern] = token.kind === 'fraction' ? (['fraction', digits(9)] as const) : PATTERNS[token.element];
    fields.push(field);
    return `\\s*(${pattern})`;
  };
  const source = tokens.map(patternOf).join('').trim();
  const pattern = new RegExp(`^${source.replace(/\s+(?:\\s\*)?/g, '\\s+')}$`, 'i');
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
const MERIDIEM = '(?:\\s*(?<meridiem>[AP]M))?';
const CLOCK = `(?<hour>\\d\\d?):(?<minute>\\d\\d?)${SECONDS}`;
const OFFSET = '(?:\\s*(?<offset>Z|[+-]\\d\\d?(?::?\\d\\d)?))?';

const detectors = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(`^${source}$`, 'i'));

const AUTO_TIMES = detectors(CLOCK + MERIDIEM + OFFSET);

const AUTO_DATES = detectors(
  `${YEAR}-${MONTH}-${DAY}(?:(?:T|\\s+)(?<hour>\\d\\d?)(?::(?<minute>\\d\\d?)${SECONDS}${OFFSET})?)?`,
  `${DAY}-${NAMED_MONTH}-${YEAR}`,
  `${MONTH}/${DAY}/${YEAR}(?:\\s+(?<hour>\\d\\d?):(?<minute>\\d\\d?):(?<second>\\d\\d?))?`,
  `(?:${DAY_NAME}),\\s+${DAY}\\s+${NAMED_MONTH}\\s+${YEAR}\\s+${CLOCK}${MERIDIEM}${OFFSET}`,
  `(?:${DAY_NAME})\\s+${NAMED_MONTH}\\s+${DAY}\\s+${CLOCK}\\s+(?<offset>[+-]\\d{4})\\s+${YEAR}`,
);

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
  if (!meridiem && !hour12) return written < 24 ? written : Number.NaN;
  if (written > 12) return Number.NaN;
  return (written % 12) + (/^p/i.test(meridiem ?? '') ? 12 : 0);
}

function nanosOfDayOf(captures: Captures): number {
  const [minute, second] = [Number(captures.minute ?? 0), Number(captures.second ?? 0)];
  if (minute > 59 || second > 59) return Number.NaN;
  const fraction = Number((captures.fraction ?? '').slice(0, 9).padEnd(9, '0'));
  return (hourOf(captures) * 3600 + minute * 60 + second) * 1e9 + fraction;
}

function offsetOf({ offset, offsetMinute }: Captures): number | undefined {
  if (offset === undefined) return undefined;
  const [, sign, hours = 0, minutes = offsetMinute ?? 0] = /^([+-]?)(\d\d?):?(\d+)?/.exec(offset) ?? [];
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

/** Reads a time of day, or else a date with or without one, in any of the formats that AUTO detects. */
export function readDetected(text: string, timeOnly: boolean, centuryStart: number): Reading | undefined {
  for (const pattern of timeOnly ? AUTO_TIMES : AUTO_DATES) {
    const match = pattern.exec(text);
    if (match) return readingOf(match.groups, centuryStart);
  }
  return undefined;
}
