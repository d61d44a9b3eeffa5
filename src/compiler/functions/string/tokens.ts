/** Tokens: the runs of characters between delimiters, where each character of a text is a delimiter. */

import { type Sql, sql } from '../../../engine/sql.js';
import type { Typed } from '../../values/typed.js';

export function tokens(subject: string, delimiters: string): string[] {
  const [first, ...others] = delimiters;
  const pieces = first
    ? others.reduce((text, other) => text.split(other).join(first), subject).split(first)
    : [subject];
  return pieces.filter((piece) => piece !== '');
}

/** The same, as a DuckDB list. */
export function tokenList(subject: Typed, delimiters: Typed): Sql {
  const pattern = sql`CASE ${delimiters} WHEN '' THEN '(?s).+' ELSE '[^' || regexp_escape(${delimiters}) || ']+' END`;
  return sql`regexp_extract_all(${subject}, ${pattern})`;
}
