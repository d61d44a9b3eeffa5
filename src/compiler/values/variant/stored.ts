/** DuckDB SQL over the stored text of VARIANT values, which `types/variant` describes. */

import { quote, type Sql, type SqlPart, sql } from '../../../engine/sql.js';
import { MARK, TAGS, type Tag, tagPrefix, UNDEFINED } from '../../../types/variant/encoding.js';

export const UNDEFINED_SQL = quote(UNDEFINED);

/** DuckDB's JSON type would validate any text that it is mixed with, so it never leaves this folder. */
export const asText = (json: SqlPart): Sql => sql`CAST(${json} AS VARCHAR)`;

export const startsWith = (stored: SqlPart, prefix: string): Sql => sql`starts_with(${stored}, ${quote(prefix)})`;

export const hasTag = (stored: SqlPart, tag: Tag): Sql => startsWith(stored, tagPrefix(tag));

/** False only if there is no tagged scalar anywhere in the value. */
export const mayHoldTags = (stored: SqlPart): Sql => sql`contains(${stored}, ${quote(MARK)})`;

export const isPlainString = (stored: SqlPart): Sql =>
  sql`(${startsWith(stored, '"')} AND NOT ${startsWith(stored, `"${MARK}`)})`;

export const isPlainNumber = (stored: SqlPart): Sql => sql`(${stored} >= '-' AND ${stored} < ':')`;

export const unquoted = (stored: SqlPart): Sql => sql`json_extract_string(${stored}, '$')`;

export const tagged = (tag: Tag, payload: SqlPart): Sql => sql`(${quote(tagPrefix(tag))} || ${payload} || '"')`;

/** A list of an array's stored elements; empty for any other value. */
export const elementList = (array: SqlPart): Sql => sql`CAST(json_extract(${array}, '$[*]') AS VARCHAR[])`;

/** The array of a list of stored elements. */
export const listToArray = (list: SqlPart): Sql => sql`('[' || array_to_string(${list}, ',') || ']')`;

/** A value as an array holds it. */
export const asElement = (stored: SqlPart): Sql => sql`coalesce(${stored}, ${UNDEFINED_SQL})`;

/** An array's element as a value of its own. Repeats its argument. */
export const fromElement = (element: SqlPart): Sql => sql`CASE WHEN ${element} <> ${UNDEFINED_SQL} THEN ${element} END`;

/** The stored ARRAY of a DuckDB list of VARCHAR that holds no NULL. */
export function textListToArray(list: SqlPart): Sql {
  const escapeAfter = (json: Sql, before: string): Sql =>
    sql`replace(${json}, ${quote(`${before}"${MARK}`)}, ${quote(`${before}"${MARK}${TAGS.text}${MARK}`)})`;
  return escapeAfter(escapeAfter(asText(sql`to_json(${list})`), '['), ',');
}
