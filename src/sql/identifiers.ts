/** Snowflake's reserved words, and how a normalised name is written back as SQL. */

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Words that are never an identifier unless quoted. */
export const RESERVED = wordSet(`
  ALL ALTER AND ANY AS BETWEEN BY CHECK COLUMN CONNECT CREATE CURRENT DELETE DISTINCT DROP ELSE EXISTS FOLLOWING FOR
  FROM GRANT GROUP HAVING ILIKE IN INCREMENT INSERT INTERSECT INTO IS LIKE MINUS NOT NULL OF ON OR ORDER QUALIFY REGEXP
  REVOKE RLIKE ROW ROWS SAMPLE SELECT SET SOME START TABLE TABLESAMPLE THEN TO TRIGGER UNION UNIQUE UPDATE VALUES
  WHENEVER WHERE WITH`);

/** Reserved words that also name a function. */
export const RESERVED_FUNCTIONS = wordSet('INSERT LIKE ILIKE RLIKE REGEXP');

/** Functions that need no parentheses, and whose names therefore cannot name a column. */
export const BARE_FUNCTIONS = wordSet(
  'CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP',
);

/** Words that cannot name a table or be its alias. */
export const JOIN_WORDS = wordSet('CROSS FULL INNER JOIN LATERAL LEFT NATURAL RIGHT USING');

const PLAIN = /^[A-Z_][A-Z0-9_$]*$/;

export const quoteIdentifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The name as SQL: bare if that would read back as the same name. */
export const quoteIfNeeded = (name: string): string =>
  PLAIN.test(name) && !RESERVED.has(name) ? name : quoteIdentifier(name);

/** A dotted name as SQL and as messages write it. The empty middle part of `db..t` stays empty. */
export const formatName = (parts: readonly string[]): string =>
  parts
    .map((part, index) => (part === '' && index > 0 && index < parts.length - 1 ? '' : quoteIfNeeded(part)))
    .join('.');

const STRING_ESCAPES: Readonly<Record<string, string>> = { "'": "''", '\\': '\\\\', '\0': '\\x00' };

/** Any text as a Snowflake string literal. */
export const quoteString = (text: string): string =>
  `'${text.replace(/['\\\0]/g, (character) => STRING_ESCAPES[character] ?? character)}'`;
