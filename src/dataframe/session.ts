/** The session that a program holds. */

import type { Connection } from '../connection/connection.js';
import { formatName } from '../sql/identifiers.js';
import { DataFrame } from './dataframe.js';
import { DataFrameError } from './errors.js';
import { HeldRows } from './held-rows.js';
import { planOf } from './plan/plan.js';
import { tableFunction } from './plan/reshapes.js';
import { rangePlan, rowsPlan, statementPlan } from './plan/sources.js';
import { DEFINITION, isRoutine, type Procedure, type Routine } from './routines/definition.js';
import { registered } from './routines/registry.js';
import { Files } from './stages/files.js';
import { Reader } from './stages/reader.js';
import { Statements } from './statements.js';
import { type QualifiedName, readName, readParts, sqlName } from './syntax.js';
import { Table } from './table.js';
import type { TableFunctionCall } from './table-functions.js';
import type { Inferred, RowOf } from './typing.js';
import type { Input } from './values/literals.js';
import type { Native, Row } from './values/native.js';
import { checkWidths, type InputRows, inferType } from './values/row-source.js';

/** The row of each table, by name in upper case. `quinzee types` writes the declarations that fill it. */
// biome-ignore lint/suspicious/noEmptyInterface: programs add to it
export interface Tables {}

type TableName = Extract<keyof Tables, string> | Lowercase<Extract<keyof Tables, string>>;
type RowOfTable<S extends string> = Tables[(S extends keyof Tables ? S : Uppercase<S>) & keyof Tables];

export class Session {
  readonly read: Reader;
  readonly file: Files;
  readonly #statements: Statements;

  constructor(connection: Connection) {
    this.#statements = new Statements(connection);
    this.read = new Reader(this.#statements);
    this.file = new Files(this.#statements);
  }

  /** One statement, with a value for each `?` or `:1`. It runs when its rows are asked for. */
  sql<R = Row>(text: string, values: readonly Input[] = []): DataFrame<R> {
    return new DataFrame(this.#statements, statementPlan(this.#statements, text, [...values]));
  }

  table<const S extends TableName>(name: S): Table<RowOfTable<S>>;
  table<R = Row>(name: QualifiedName): Table<R>;
  table(name: QualifiedName): unknown {
    return new Table(this.#statements, readParts(name));
  }

  /** Rows as objects, whose keys are read as names. Types are inferred, unless a schema gives the columns and theirs. */
  createDataFrame<O extends { readonly [K in keyof O]: Input }>(rows: readonly O[]): DataFrame<Inferred<O>>;
  createDataFrame<const Schema extends Readonly<Record<string, string>>>(
    rows: InputRows | readonly { readonly [K in keyof NoInfer<Schema>]?: Input }[],
    schema: Schema,
  ): DataFrame<RowOf<Schema>>;
  createDataFrame(given: readonly object[], schema?: Readonly<Record<string, string>>): unknown {
    const keys = new Set(Object.keys(schema ?? {}));
    for (const row of given) if (!Array.isArray(row)) for (const key of Object.keys(row)) keys.add(key);
    const columns = [...keys];
    const stray = schema && columns[Object.keys(schema).length];
    if (stray !== undefined) throw new DataFrameError(`A row has the key '${stray}', which the schema lacks.`);
    if (columns.length === 0)
      throw new DataFrameError("These rows name no columns. Give a schema, such as { id: 'int' }.");
    const cell = (row: object, key: string): Input => (Object.hasOwn(row, key) ? (row as Row)[key] : null);
    const rows = given.map((row): Input[] => (Array.isArray(row) ? [...row] : columns.map((key) => cell(row, key))));
    checkWidths(rows, columns.length);
    const types = columns.map((key, i) => schema?.[key] ?? inferType(rows, i));
    return new DataFrame(this.#statements, rowsPlan(rows, columns.map(readName), types));
  }

  /** Whole numbers from `start` up to but without `end`, in order. */
  range(end: number): DataFrame<{ ID: number }>;
  range(start: number, end: number, step?: number): DataFrame<{ ID: number }>;
  range(first: number, end?: number, step = 1): unknown {
    return new DataFrame(this.#statements, end === undefined ? rangePlan(0, first, 1) : rangePlan(first, end, step));
  }

  tableFunction<R>({ call }: TableFunctionCall<R>): DataFrame<R> {
    return new DataFrame(
      this.#statements,
      planOf((compilation) => tableFunction(call, compilation)),
    );
  }

  /** Creates a function or procedure now, for SQL to call by name. DataFrames and `call` do so on first use. */
  async register(routine: Routine): Promise<string> {
    return formatName(await registered(routine[DEFINITION], this.#statements));
  }

  /** Calls a procedure and returns its value. */
  call<Args extends readonly unknown[], Returns>(
    procedure: Procedure<Args, Returns>,
    ...args: NoInfer<Args>
  ): Promise<Returns>;
  call(procedure: QualifiedName, ...args: Input[]): Promise<Native>;
  async call(procedure: QualifiedName | Routine, ...args: Input[]): Promise<Native> {
    const name = isRoutine(procedure) ? await this.register(procedure) : sqlName(procedure);
    return this.#statements.value(`CALL ${name}(${args.map(() => '?').join(', ')})`, args);
  }

  /** Inserts any number of rows, all or none. Each value is converted to its column's type. */
  insert(table: QualifiedName, columns: readonly string[], rows: InputRows): Promise<void> {
    return this.#statements.insert(sqlName(table), columns.map(readName), rows);
  }

  /** For the loader: a place on disk for rows that later statements read. Only a warehouse in this process has one. */
  holdRows(): HeldRows | undefined {
    const spool = this.#statements.connection.openSpool?.();
    return spool && new HeldRows(this.#statements, spool);
  }

  /** Commits when `work` returns and rolls back when it throws. DDL inside is refused, since it would commit. */
  transaction<T>(work: (session: this) => T | PromiseLike<T>): Promise<T> {
    return this.#statements.transaction(() => work(this));
  }

  inTransaction(): Promise<boolean> {
    return this.#statements.inTransaction();
  }

  /** Rolls back any open transaction and drops the session's temporary objects. */
  close(): Promise<void> {
    return this.#statements.connection.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
