/** The two ways of splitting a text, each in JavaScript and as a DuckDB list. */

import { quote, type Sql, sql } from '../../../engine/sql.js';
import type { Typed } from '../../values/typed.js';
import type { Fold } from './collate.js';

/** The pieces between separators, which are found in the folded text. An empty separator splits nothing. */
export function pieces(subject: string, separator: string, fold?: Fold): string[] {
  if (separator === '') return [subject];
  if (!fold) return subject.split(separator);
  let next = 0;
  return pieces(fold(subject), fold(separator)).map((piece) => {
    const from = next;
    next += piece.length + separator.length;
    return subject.slice(from, from + piece.length);
  });
}

export const pieceList = (subject: Typed, separator: Typed): Sql =>
  sql`CASE WHEN ${separator} <> '' THEN string_split(${subject}, ${separator})
    WHEN ${separator} = '' AND ${subject} IS NOT NULL THEN [${subject}] END`;

/** The runs of characters between delimiters, where each character of `delimiters` is one. */
export function tokens(subject: string, delimiters: string): string[] {
  const [first = '', ...others] = delimiters;
  const uniform = others.reduce((text, other) => text.split(other).join(first), subject);
  return pieces(uniform, first).filter((piece) => piece !== '');
}

/** Replacing a few delimiters one by one is several times faster than a regular expression. */
const FEW_DELIMITERS = 6;

export function tokenList(subject: Typed, delimiters: Typed): Sql {
  const [first, ...others] = [...String(delimiters.constant ?? '')].map(quote);
  if (first && others.length < FEW_DELIMITERS) {
    const uniform = others.reduce((text, other) => sql`replace(${text}, ${other}, ${first})`, subject.sql);
    return sql`list_filter(string_split(${uniform}, ${first}), lambda token: token <> '')`;
  }
  const pattern = sql`CASE ${delimiters} WHEN '' THEN '(?s).+' ELSE '[^' || regexp_escape(${delimiters}) || ']+' END`;
  return sql`regexp_extract_all(${subject}, ${pattern})`;
}
