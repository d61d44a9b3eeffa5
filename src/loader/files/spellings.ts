/** The ways in which people and spreadsheets write numbers and dates. Each reads a cell into its plain form. */

import { MONTH_NAMES } from '../../types/temporal/calendar.js';
import { timestampText } from '../records/timestamps.js';

export type DecimalMark = '.' | ',';
export type DateOrder = 'dmy' | 'mdy';

export interface Spelling {
  readonly kind: 'bool' | 'number' | 'time';
  /** What sets it apart from another spelling that may read the same cells differently. */
  readonly choice?: DecimalMark | DateOrder;
  read(cell: string): string | undefined;
}

/** A leading zero or plus marks a code or a telephone number, which stays text. */
const PLAIN_NUMBER = /^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d{1,2})?$/;

/** Accounts write a negative number in brackets, or with its sign last. */
const signed = (cell: string): string => cell.replace(/^−|^\((.+)\)$|^(.+)-$/, '-$1$2');

function numberSpelling(mark: DecimalMark, thousands: DecimalMark): Spelling {
  // Groups set off by plain spaces may be a telephone number, unless decimals follow.
  const grouped = new RegExp(
    `^-?[1-9]\\d{0,2}(?:(?:[${thousands}'’\u00a0\u202f]\\d{3}){1,4}(?=[${mark}]|$)|(?: \\d{3})+(?=[${mark}]))`,
  );
  return {
    kind: 'number',
    choice: mark,
    read(cell) {
      if (mark === '.' && PLAIN_NUMBER.test(cell)) return cell;
      const joined = signed(cell.replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))).replace(grouped, (whole) =>
        whole.replace(/[^\d-]/g, ''),
      );
      const plain = joined.replace(mark, '.');
      return !joined.includes(thousands) && PLAIN_NUMBER.test(plain) ? plain : undefined;
    },
  };
}

const CLOCK = /(?:T|,? +)(\d\d?)(:\d\d)(:\d\d(?:[.,]\d+)?)? ?([ap]m)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const YEAR_FIRST = /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)$/;
const UNMISTAKABLE = [
  YEAR_FIRST,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[- ](?<month>[a-z]{3,9})[.,]?[- ](?<year>\d{4}|\d\d)$/i,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/i,
];
const DATES: Readonly<Record<DateOrder, readonly RegExp[]>> = {
  dmy: [...UNMISTAKABLE, /^(?<day>\d\d?)[-/](?<month>\d\d?)(?:[-/](?=\d{4})|\/)(?<year>\d{4}|\d\d)$/],
  mdy: [...UNMISTAKABLE, /^(?<month>\d\d?)[-/](?<day>\d\d?)(?:[-/](?=\d{4})|\/)(?<year>\d{4}|\d\d)$/],
};

/** As in Snowflake, a year of two digits lies between 1970 and 2069. */
const CENTURY_PIVOT = 70;

const twoDigits = (number: string | number): string => String(number).padStart(2, '0');

function readDate(cell: string, order: DateOrder): string | undefined {
  const parts = DATES[order].find((pattern) => pattern.test(cell))?.exec(cell)?.groups;
  if (!parts) return undefined;
  const { year = '', month = '', day = '' } = parts;
  const century = year.length === 4 ? '' : Number(year) < CENTURY_PIVOT ? '20' : '19';
  const number =
    Number(month) || MONTH_NAMES.findIndex((name) => name.toLowerCase().startsWith(month.toLowerCase())) + 1;
  return `${century}${year}-${twoDigits(number)}-${twoDigits(day)}`;
}

function readDateTime(cell: string, order: DateOrder): string | undefined {
  if (cell[4] === '-' && timestampText(cell)) return cell;
  const [clock = '', hour, minute, second = '', half, zone = ''] = CLOCK.exec(cell) ?? [];
  const date = readDate(cell.slice(0, cell.length - clock.length).replace(WEEKDAY, ''), order);
  if (!date || (half && Number(hour) > 12)) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const plain = clock ? `${date}T${twoDigits(hours)}${minute}${second}${zone.replace(/^[a-z]+$/i, 'Z')}` : date;
  return timestampText(plain) && plain;
}

export const SPELLINGS: readonly Spelling[] = [
  { kind: 'bool', read: (cell) => (/^(?:true|false)$/i.test(cell) ? cell : undefined) },
  numberSpelling('.', ','),
  numberSpelling(',', '.'),
  { kind: 'time', choice: 'dmy', read: (cell) => readDateTime(cell, 'dmy') },
  { kind: 'time', choice: 'mdy', read: (cell) => readDateTime(cell, 'mdy') },
];

/** Among numbers, dates or booleans these mean that there is no value. Among text they stay. */
export const isNullWord = (cell: string): boolean => /^(?:null|none|nan|#?n\/a|na|\\n|-)$/i.test(cell);
