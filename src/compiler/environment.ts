/** Everything that the compiler needs from outside the statement. The warehouse supplies one for each statement. */

import type { Routine, Table } from '../catalog/objects.js';
import type { Resolver } from '../catalog/resolver.js';
import type { ResultColumn, RowChanges } from '../connection/connection.js';
import type { Rows } from '../connection/rows.js';
import type { Callback, CallQueue } from '../engine/engine.js';
import type { Sql } from '../engine/sql.js';
import type { Span, SqlError } from '../errors/sql-error.js';
import type { LoadRecord } from '../files/loads.js';
import type { Workbench } from '../files/scan.js';
import type { FileStore } from '../files/store.js';
import type { DataType } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import type { TypedValue, Value } from '../types/value.js';
import type { Pipelines } from './pipelines.js';
import type { Typed } from './values/typed.js';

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

/** `AT (…)` or `BEFORE (…)`, with its argument computed. */
export interface Moment {
  readonly before: boolean;
  readonly kind: 'timestamp' | 'offset' | 'statement' | 'stream';
  readonly value: TypedValue;
}

/** What a routine or block printed or logged. */
export interface LogLine {
  readonly source: string;
  /** The role that owns the source. */
  readonly owner: number;
  readonly message: string;
}

/** A statement as the query history shows it. Times are milliseconds since 1970. */
export interface QuerySummary {
  readonly id: string;
  /** With its secrets redacted. */
  readonly text: string;
  readonly type: string;
  readonly parentId: string | null;
  readonly sessionId: number;
  readonly user: string;
  readonly role: string;
  readonly database: string | null;
  readonly schema: string | null;
  readonly warehouse: string | null;
  readonly tag: string;
  readonly status: 'RUNNING' | 'BLOCKED' | 'SUCCESS' | 'FAILED_WITH_ERROR';
  readonly error: SqlError | undefined;
  readonly startedAt: number;
  readonly endedAt: number | undefined;
  readonly rowsProduced: number | undefined;
  readonly changes: RowChanges | undefined;
  readonly transactionId: bigint | undefined;
  readonly log?: LogLine[];
}

/** The warehouse's queries, sessions and transactions, as far as the statement's rights reach. */
export interface Activity {
  /** In the order of ending, then those that have not. */
  queries(): readonly QuerySummary[];
  /** Cancels a session's other queries, and says how many there were. */
  cancelSession(id: number): number;
  /** Each of these three says whether it found something to act on. */
  cancelQuery(id: string): boolean;
  abortSession(id: number): boolean;
  abortTransaction(id: bigint): boolean;
  /** Holds back the result of the query that is running. */
  delay(milliseconds: number): void;
}

/** What POLICY_CONTEXT has the context functions report. */
export interface Simulation {
  readonly user?: string | undefined;
  readonly role?: string | undefined;
  /** The ids of the active roles, and all that they inherit. */
  readonly roles?: ReadonlySet<number> | undefined;
}

/** A plain object, so a spread copies it. */
export interface Environment {
  readonly activity: Activity;
  readonly pipelines: Pipelines;
  readonly session: SessionFacts;
  readonly parameters: SessionParameters;
  /** Finds objects from the current namespace, with the current rights. */
  readonly resolver: Resolver;
  readonly files: FileStore;
  /** In a policy's body: the rights that read the protected object, in that object's schema. */
  readonly reader?: Resolver;
  readonly simulated?: Simulation | undefined;
  /** Keeps values out of the errors that the statement meets as it runs, since it reads through a secure object. */
  concealValues(): void;
  /** Keeps the statement from being profiled, since counts of rows would tell what is hidden from it. */
  concealCounts(): void;
  /** The value of `?`, `:1` or `:name`. */
  bind(name: string): TypedValue | undefined;
  /** The value of a bare name that is no column: a variable, when the text is a Scripting expression. */
  local(parts: readonly string[]): TypedValue | undefined;
  /** A FROM item for the table as this session sees it: the row id, then the columns. */
  scan(table: Table): Sql;
  /** As `scan`, for the committed rows of an earlier moment. */
  scanAt(table: Table, moment: Moment, span: Span): Sql;
  /** The files that have been loaded into the table, as this session sees them. */
  loads(table: Table): readonly LoadRecord[];
  /** A FROM item over rows in memory, with columns `c0`, `c1` and so on. It lasts as long as the statement. */
  relation(result: StoredResult): Sql;
  /** An earlier result that this session may read; anything else is an error. */
  storedResult(queryId: string, span: Span): StoredResult;
  /** The result of the nth statement before this one in a `->>` chain. */
  pipedResult(position: number, span: Span): StoredResult;
  /** The rows of a query on which compilation depends. The first call abandons compilation to run it. */
  prefetch(query: Sql, types: readonly DataType[]): readonly (readonly Value[])[];
  /** As `prefetch`, for the result of any work. */
  prepare<T>(work: (bench: Workbench) => Promise<T>): T;
  /** An expression that runs JavaScript for each row. `run` sees NULLs too, and may throw a SqlError. */
  callback(call: Callback): Sql;
  /** An expression that calls a function whose body is not plain SQL. Arguments have the declared types. */
  callHandler(routine: Routine, args: readonly Sql[], constants?: readonly boolean[]): Sql;
  /** As `callHandler` for a Python or JavaScript function, in two steps. */
  queueHandler(routine: Routine): CallQueue;
  /** As `prepare`, for the table that a procedure returns. The procedure may only read. */
  procedureResult(routine: Routine, args: readonly Typed[]): StoredResult;
  /** The Python packages in this machine's cache, and every version that can be installed of those named. */
  packages(
    names: readonly string[],
  ): readonly { readonly name: string; readonly version: string; readonly minor: number }[];
}
