/** Builds DuckDB SQL from fragments. A plain string is never a fragment, so users' text cannot become SQL. */

import type { SqlError } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { storageType } from '../types/storage.js';

declare const fragment: unique symbol;
export type Sql = string & { readonly [fragment]: true };

/** A list is joined with commas. */
export type SqlPart = Sql | number | bigint | { readonly sql: Sql } | readonly SqlPart[];

function render(part: SqlPart): string {
  if (typeof part === 'string') return part;
  // Parentheses keep `a - ${-1}` from becoming a comment.
  if (typeof part !== 'object') return part < 0 ? `(${part})` : `${part}`;
  return 'sql' in part ? part.sql : part.map(render).join(', ');
}

export function sql(strings: TemplateStringsArray, ...parts: readonly SqlPart[]): Sql {
  let text = strings[0] as string;
  for (let i = 0; i < parts.length; i++) text += render(parts[i] as SqlPart) + strings[i + 1];
  return text as Sql;
}

/** Marks text that the program itself wrote, such as a keyword or a generated name. */
export const raw = (text: string): Sql => text as Sql;

export const EMPTY = raw('');

export const joinSql = (parts: readonly SqlPart[], separator: string): Sql => raw(parts.map(render).join(separator));

export function quote(text: string): Sql {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  // DuckDB reads a statement only as far as its first NUL.
  return raw(quoted.includes('\0') ? `(${quoted.replaceAll('\0', "' || chr(0) || '")})` : quoted);
}

export const storageSql = (type: DataType): Sql => raw(storageType(type));

/** DuckDB's own cast to the storage type, with none of Snowflake's rules. */
export const stored = (value: SqlPart, type: DataType): Sql => sql`CAST(${value} AS ${storageSql(type)})`;

/** Starts the DuckDB error message that carries a SqlError: the mark, code, SQLSTATE, then the message. */
export const ERROR_MARK = '\uFDEF';

/** Stands for a value in the message given to `raise`. */
export const SLOT = '\uFDEE';

/** An expression that fails with the error. Each SLOT in its message takes the next of `values`, as text. */
export function raise(error: SqlError, ...values: readonly SqlPart[]): Sql {
  const pieces = `${ERROR_MARK}${error.code}${error.sqlState}${error.message}`.split(SLOT).map(quote);
  return sql`error(concat(${pieces.flatMap((piece, i) => [piece, ...values.slice(i, i + 1)])}))`;
}
