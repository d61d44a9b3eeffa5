/** The session that a program holds. */

import type { Connection, ExecuteOptions, Result } from '../connection/connection.js';
import { Actions } from './actions.js';
import type { Input } from './literals.js';
import type { Native, Row } from './native.js';
import type { InputRows } from './row-source.js';
import { Statements } from './statements.js';
import { type QualifiedName, readName, sqlName } from './syntax.js';

export class DataFrame<R = Row> extends Actions<R> {
  constructor(protected readonly execute: (options: ExecuteOptions) => Promise<Result>) {
    super();
  }
}

export class Session {
  readonly #statements: Statements;

  constructor(connection: Connection) {
    this.#statements = new Statements(connection);
  }

  /** One statement, with a value for each `?` or `:1`. It runs when its rows are asked for. */
  sql<R = Row>(text: string, values: readonly Input[] = []): DataFrame<R> {
    return new DataFrame((options) => this.#statements.run(text, values, options));
  }

  /** Calls a procedure and returns its value. */
  call(procedure: QualifiedName, ...args: Input[]): Promise<Native> {
    return this.#statements.value(`CALL ${sqlName(procedure)}(${args.map(() => '?').join(', ')})`, args);
  }

  /** Inserts any number of rows, all or none. Each value is converted to its column's type. */
  insert(table: QualifiedName, columns: readonly string[], rows: InputRows): Promise<void> {
    return this.#statements.insert(sqlName(table), columns.map(readName), rows);
  }

  /** Commits when `work` returns and rolls back when it throws. As on Snowflake, any DDL inside commits at once. */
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
