/**
 * What a name in a script can stand for. A script is compiled for each run and cannot call itself, so each symbol
 * holds its own current state.
 */

import type { ResultColumn } from '../connection/connection.js';
import type { Rows } from '../connection/rows.js';
import type { ExceptionDetails } from '../errors/scripting.js';
import { type DataType, NULL_TYPE } from '../types/data-type.js';
import type { TypedValue, Value } from '../types/value.js';
import type { Task } from './host.js';
import type { Job } from './jobs.js';

export interface Table {
  readonly columns: readonly ResultColumn[];
  readonly rows: Rows;
}

export interface Variable {
  readonly kind: 'variable';
  /** That of NULL until it has been inferred. */
  type: DataType;
  value: Value;
  readonly readOnly: boolean;
}

/** The current row of a FOR loop. */
export interface Row {
  readonly kind: 'row';
  columns: readonly ResultColumn[];
  values: readonly Value[];
}

export interface ResultSet {
  readonly kind: 'resultSet';
  table?: Table | undefined;
  /** The ASYNC statement that fills it when awaited. */
  job?: Job | undefined;
}

export interface Cursor {
  readonly kind: 'cursor';
  /** Runs its query with the values of OPEN … USING. */
  read(using: readonly TypedValue[]): Task<Table>;
  open?: { readonly table: Table; readonly remaining: Iterator<Value[], void> } | undefined;
  /** A FOR loop closes its cursor, and yet CLOSE may follow. */
  closedByLoop?: boolean;
}

/** Handlers match these by identity, so an inner namesake is another exception. */
export interface ExceptionType {
  readonly kind: 'exception';
  readonly name: string;
  readonly details?: ExceptionDetails;
}

export interface NestedProcedure {
  readonly kind: 'procedure';
  readonly parameters: ReadonlyMap<string, Variable>;
  run(): Task<Table>;
}

export type ScriptSymbol = NestedProcedure | Variable | Row | ResultSet | Cursor | ExceptionType;

export type SymbolOf<Kind extends ScriptSymbol['kind']> = Extract<ScriptSymbol, { readonly kind: Kind }>;

export const variable = (type = NULL_TYPE, readOnly = false): Variable => ({
  kind: 'variable',
  type,
  value: null,
  readOnly,
});

export const snapshot = ({ type, value }: TypedValue): TypedValue => ({ type, value });
