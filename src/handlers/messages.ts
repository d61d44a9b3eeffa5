/** What the warehouse and a worker say to each other. Every request gets one reply, in order. */

import type { ResultColumn, RowChanges } from '../connection/connection.js';
import type { DataType, Field } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';

export type Shape = 'scalar' | 'table' | 'aggregate' | 'procedure';

/** Runs a routine's code once, and keeps its handler under `key`. */
export interface LoadRequest {
  readonly op: 'load';
  readonly key: string;
  readonly name: string;
  readonly shape: Shape;
  readonly body: string;
  readonly handler: string;
  readonly parameters: readonly Field[];
  /** One field, unless the routine returns a table. */
  readonly returns: readonly Field[];
  readonly returnsTable: boolean;
  /** Whether it has an external access integration. */
  readonly hasNetwork: boolean;
}

/**
 * Calls a handler on the frame's rows, or on its groups of them. Grouped rows have an extra
 * first column that numbers them from 1, in order. So do a table function's results: it names the row that produced
 * each, or is minus the partition's first for those produced at its end. A procedure is called on one row.
 * Each VARCHAR argument has a NUL added, since splitting text at those is several times quicker than at offsets.
 */
export interface CallRequest {
  readonly op: 'call';
  readonly key: string;
  /** How many rows, or groups, there are. */
  readonly length: number;
  /** Where each group starts, then how many rows it has. */
  readonly groups?: readonly number[] | undefined;
  readonly timezone: string;
  /** Which of a table function's arguments are the same in every row. */
  readonly constants?: readonly boolean[] | undefined;
}

export type Request = LoadRequest | CallRequest;

export interface Failure {
  /** In the words of the handler's language. */
  readonly message: string;
  /** Those of the statement whose failure a procedure did not catch. */
  readonly code?: string;
  readonly sqlState?: string;
}

export interface Reply {
  readonly error?: Failure;
  /** What the handler printed or logged. */
  readonly log?: readonly string[];
  /** Whether a scalar function takes its rows in batches. */
  readonly isVectorized?: boolean;
  /** How many rows a table function produced for each group. */
  readonly counts?: readonly number[];
  /** The statement whose result a procedure returns as its table. */
  readonly queryId?: string;
  /** In place of a reply, the worker asks for something and waits for the response. */
  readonly ask?: Ask;
}

/** A value that JavaScript binds. Numbers are text, since JSON has no NaN. */
export type BoundValue =
  | null
  | boolean
  | string
  | { readonly number: string }
  | { readonly kind: string; readonly nanos: string; readonly offset: number };

export type Ask =
  | { readonly op: 'execute'; readonly text: string; readonly binds: readonly BoundValue[] }
  | { readonly op: 'batch'; readonly queryId: string; readonly index: number }
  | { readonly op: 'secret'; readonly alias: string }
  | { readonly op: 'file'; readonly location: string; readonly scoped: boolean }
  | FetchAsk;

/** A body, of the request or of the response, is the data of the frame's one column. */
export interface FetchAsk {
  readonly op: 'fetch';
  readonly url: string;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
}

/** The frame's columns are the result's first batch. */
export interface Executed {
  readonly queryId: string;
  readonly columns: readonly ResultColumn[];
  readonly rowCount: number;
  readonly changes: RowChanges | undefined;
  /** Sent when they have changed. */
  readonly parameters: SessionParameters | undefined;
}

export interface Fetched {
  readonly url: string;
  readonly status: number;
  readonly statusText: string;
  readonly headers: Readonly<Record<string, string>>;
}

export type Secret = Readonly<Record<'type' | 'text' | 'username' | 'password', string | null | undefined>>;

export interface Response {
  readonly op: 'response';
  readonly value?: Executed | Fetched | Secret;
  readonly error?: Required<Failure>;
}

export const ROW_NUMBER: DataType = { kind: 'number', precision: 18, scale: 0 };
