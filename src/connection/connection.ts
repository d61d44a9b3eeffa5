/** The small interface through which anything runs a statement, whether embedded, remote or inside a procedure. */

import type { DataType } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import type { TypedValue } from '../types/value.js';
import type { Batch, Rows, Spool } from './rows.js';

export interface ResultColumn {
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
}

export type StatementType =
  | 'select'
  | 'insert'
  | 'multiInsert'
  | 'update'
  | 'delete'
  | 'merge'
  | 'use'
  | 'session'
  | 'show'
  | 'describe'
  | 'transaction'
  | 'ddl'
  | 'call'
  | 'copy'
  | 'unload'
  | 'list'
  | 'remove'
  | 'put'
  | 'get';

export interface RowChanges {
  readonly inserted: number;
  readonly updated: number;
  readonly deleted: number;
}

interface TransferEnds {
  /** The path on the client's machine. */
  readonly local: string;
  /** The id of the stage's owner, and the path within the stage. */
  readonly stage: number;
  readonly path: string;
  readonly parallel: number;
}

export interface Upload extends TransferEnds {
  readonly direction: 'upload';
  readonly overwrite: boolean;
  readonly autoCompress: boolean;
  readonly sourceCompression: string;
}

export interface Download extends TransferEnds {
  readonly direction: 'download';
  readonly paths: readonly string[];
}

/** What a PUT or GET has allowed its client to move. */
export type Transfer = Upload | Download;

export interface Result {
  /** Present for a PUT or GET whose caller `movesFiles`. */
  readonly transfer?: Transfer | undefined;
  readonly queryId: string;
  readonly statementType: StatementType;
  readonly columns: readonly ResultColumn[];
  readonly rows: Rows;
  /** The rows that follow `rows` in a streamed result. Its reader must finish it or return from it. */
  readonly more?: AsyncIterableIterator<Batch> | undefined;
  /** Present for DML. */
  readonly changes?: RowChanges;
  /** The session's parameters as the statement left them; they say how values are shown. */
  readonly parameters: SessionParameters;
}

/** Values by bind name: `1` for the first `?` and for `:1`, `X` for `:x`. */
export type Binds = Readonly<Record<string, TypedValue>>;

export interface ExecuteOptions {
  readonly binds?: Binds;
  /** One set of binds for each row of an array-bound statement. */
  readonly batch?: readonly Binds[];
  /** Compile the statement and return its columns, running nothing. */
  readonly describeOnly?: boolean;
  /** Lets a large result arrive in parts, as `more`, so that it need not fit in memory. */
  readonly stream?: boolean;
  /** Beside `stream`: the most rows that will be read, given the number of columns. A result may end just past them. */
  readonly wanted?: (width: number) => number;
  /** Rows that the statement reads as `FROM $1`, `FROM $2` and so on. Only for a connection that `takesRows`. */
  readonly piped?: readonly Pick<Result, 'columns' | 'rows'>[] | undefined;
  /** The caller carries out the `transfer` of a PUT or GET itself, as a driver does. */
  readonly movesFiles?: boolean;
  readonly signal?: AbortSignal;
}

export interface Connection {
  /** Whether rows can be handed over in memory, as `piped`. */
  readonly takesRows?: boolean;
  /** A place for such rows to wait. */
  openSpool?(): Spool;
  /** Runs one statement. A failure is a SqlError. */
  execute(text: string, options?: ExecuteOptions): Promise<Result>;
  close(): Promise<void>;
}

/** Whether statements of this type answer with a message, and not with data or counts. */
export const givesStatus = (type: StatementType): boolean => ['ddl', 'use', 'session', 'transaction'].includes(type);
