/** Splits a format model, such as `YYYY-MM-DD"T"HH24`, into elements and literal text. */

import { remembering } from '../../common/remembering.js';
import { unsupported } from '../../errors/sql-error.js';

/** Each element and the field that it stands for. An element comes before any other that it starts with. */
export const FIELDS = {
  YYYY: 'year',
  UUUU: 'year',
  YY: 'shortYear',
  Y: 'shortYear',
  MMMM: 'month',
  MM: 'month',
  MON: 'month',
  MO: 'month',
  DD: 'day',
  DY: 'weekday',
  D: 'day',
  HH24: 'hour',
  HH12: 'hour12',
  H24: 'hour',
  H12: 'hour12',
  MI: 'minute',
  ME: 'minute',
  SS: 'second',
  S: 'second',
  AM: 'meridiem',
  P: 'meridiem',
  'TZH:TZM': 'offset',
  TZHTZM: 'offset',
  TZH: 'offset',
} as const;

export type Element = keyof typeof FIELDS;

export type Token =
  | { readonly kind: 'element'; readonly element: Element }
  /** A bare FF states no digits. */
  | { readonly kind: 'fraction'; readonly digits: number | undefined }
  | { readonly kind: 'literal'; readonly text: string };

const SYNONYMS: Readonly<Record<string, Element>> = { PM: 'AM', HH: 'HH24', H: 'H24' };

const TOKEN = new RegExp(`"([^"]*)"?|FF(\\d?)|(TZD|PM|${Object.keys(FIELDS).join('|')}|HH|H)|.`, 'gis');

const MAX_CACHED_MODELS = 1000;

function tokenOf([text, quoted, digits, element]: RegExpExecArray): Token {
  if (digits !== undefined) return { kind: 'fraction', digits: digits ? Number(digits) : undefined };
  if (element === undefined) return { kind: 'literal', text: quoted ?? text };
  const name = element.toUpperCase();
  if (name === 'TZD') throw unsupported('format element TZD');
  return { kind: 'element', element: SYNONYMS[name] ?? (name as Element) };
}

/** Inside a word such as `hours`, these are only letters. */
const SHORT_ELEMENT = /^([YDHSP]|MO|ME)$/i;

const isLetters = ([text]: RegExpExecArray): boolean => /^[a-z]/i.test(text);

export function tokenize(format: string): Token[] {
  const words: RegExpExecArray[][] = [];
  for (const match of format.matchAll(TOKEN)) {
    const word = words.at(-1);
    if (word?.every(isLetters) && isLetters(match)) word.push(match);
    else words.push([match]);
  }
  return words.flatMap((word) => {
    const isProse = word.map(tokenOf).some(({ kind }) => kind === 'literal');
    return word.map(
      (match): Token =>
        isProse && SHORT_ELEMENT.test(match[0]) ? { kind: 'literal', text: match[0] } : tokenOf(match),
    );
  });
}

/** As `tokenize`, for writing. Snowflake merges a run such as DDD, though not on every path, so that is refused. */
export function outputTokens(format: string): Token[] {
  const tokens = tokenize(format);
  const fields = tokens.map((token) => token.kind === 'element' && FIELDS[token.element].replace('shortY', 'y'));
  if (fields.some((field, i) => field && field === fields[i + 1])) {
    throw unsupported(`adjacent elements for one field in the format ${format}`);
  }
  return tokens;
}

/** Remembers what `compile` makes of each format model. */
export const perModel = <T>(compile: (format: string) => T): ((format: string) => T) =>
  remembering(MAX_CACHED_MODELS, compile);

export const isAuto = (format: string): boolean => format.toUpperCase() === 'AUTO';
