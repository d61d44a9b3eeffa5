/** Names as tap-snowflake shows them, which is as SQLAlchemy does: in lower case where no quotes are needed. */

import { wordSet } from '../sql/identifiers.js';

/** SQLAlchemy's list differs a little from Snowflake's. */
const KEPT_UPPER = wordSet(`
  ALL ALTER AND ANY AS BETWEEN BY CHECK COLUMN CONNECT COPY CREATE CURRENT DELETE DISTINCT DROP ELSE EXISTS FOR FROM
  GRANT GROUP HAVING IN INCREMENT INSERT INTERSECT INTO IS LIKE MINUS NOT NULL OF ON OR ORDER REGEXP REVOKE RLIKE ROW
  ROWS SAMPLE SELECT SET SOME START TABLE THEN TO TRIGGER UNION UNIQUE UPDATE VALUES WHENEVER WHERE WITH`);

/** A name stays in upper case if one of its `siblings` really is its lower-case form. */
export function singerName(name: string, siblings: ReadonlySet<string>): string {
  const lower = name.toLowerCase();
  return /^[A-Z_][A-Z\d_$]*$/.test(name) && !KEPT_UPPER.has(name) && !siblings.has(lower) ? lower : name;
}

/** The one of `names` that a catalog means by `wanted`. */
export const findName = (wanted: string, names: readonly string[]): string | undefined =>
  names.includes(wanted) ? wanted : names.find((name) => name === wanted.toUpperCase());
