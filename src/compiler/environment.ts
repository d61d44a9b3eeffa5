/** Everything that the compiler needs from outside the statement. The warehouse supplies one for each statement. */

import type { Routine, Table } from '../catalog/objects.js';
import type { Resolver } from '../catalog/resolver.js';
import type { ResultColumn } from '../connection/connection.js';
import type { Rows } from '../connection/rows.js';
import type { Sql } from '../engine/sql.js';
import type { Span } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import type { TypedValue, Value } from '../types/value.js';

/** What context functions report. Inside an owner's rights procedure these describe the procedure's view. */
export interface SessionFacts {
  readonly id: number;
  readonly user: string;
  readonly role: string;
  readonly secondaryRoles: 'all' | readonly string[];
  readonly warehouse: string | null;
  readonly client: string;
  readonly statementText: string;
  /** When the statement began, in nanoseconds since 1970. */
  readonly now: bigint;
  readonly transactionId: string | null;
  readonly lastTransactionId: string | null;
  /** As LAST_QUERY_ID counts: from the start if positive, back from the latest if negative. */
  queryId(position: number): string | null;
  variable(name: string): TypedValue | undefined;
}

export interface StoredResult {
  readonly columns: readonly ResultColumn[];
  readonly rows: Rows;
}

export interface Environment {
  readonly session: SessionFacts;
  readonly parameters: SessionParameters;
  /** Finds objects from the current namespace, with the current rights. */
  readonly resolver: Resolver;
  /** The value of `?`, `:1` or `:name`. */
  bind(name: string): TypedValue | undefined;
  /** The value of a bare name that is no column: a variable, when the text is a Scripting expression. */
  local(parts: readonly string[]): TypedValue | undefined;
  /** A FROM item for the table as this session sees it: the row id, then the columns. */
  scan(table: Table): Sql;
  /** A FROM item over rows in memory, which lasts as long as the statement. */
  relation(result: StoredResult): Sql;
  /** An earlier result that this session may read; anything else is an error. */
  storedResult(queryId: string, span: Span): StoredResult;
  /** The result of the nth statement before this one in a `->>` chain. */
  pipedResult(position: number, span: Span): StoredResult;
  /** The rows of a query on which compilation depends. The first call abandons compilation to run it. */
  prefetch(query: Sql, types: readonly DataType[]): readonly (readonly Value[])[];
  /** An expression that runs JavaScript for each row. `run` sees NULLs too, and may throw a SqlError. */
  callback(call: Callback): Sql;
  /** An expression that calls a function whose body is not plain SQL. Arguments have the declared types. */
  callHandler(routine: Routine, args: readonly Sql[]): Sql;
}

export interface Callback {
  readonly args: readonly { readonly sql: Sql; readonly type: DataType }[];
  readonly returns: DataType;
  readonly volatile: boolean;
  run(values: readonly Value[]): Value;
}
