/** One DuckDB connection, which runs one statement at a time and fails only with SqlErrors. */

import type { Connection, Result } from '@duckdb/node-bindings';
import type { Rows } from '../connection/rows.js';
import { canceled } from '../errors/engine.js';
import { SqlError } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { duckdb } from './duckdb.js';
import { debug, translateFailure } from './failure.js';
import { readResult } from './raw-batch.js';
import type { Sql } from './sql.js';

export interface Executor {
  /** Runs statements separated by semicolons, and returns how many rows the last one changed. */
  run(statement: Sql, signal?: AbortSignal): Promise<number>;
  /** Returns the first columns, which must be in the storage types of `types`; any integer serves as a whole NUMBER. */
  query(query: Sql, types: readonly DataType[], signal?: AbortSignal): Promise<Rows>;
}

/** DuckDB forgets an interrupt that comes before its query has started, so it is repeated. */
const INTERRUPT_INTERVAL_MS = 10;

const abortError = ({ reason }: AbortSignal): SqlError => (reason instanceof SqlError ? reason : canceled());

export class EngineConnection implements Executor {
  private interrupts: NodeJS.Timeout | undefined;
  private isRunning = false;

  constructor(readonly handle: Connection) {}

  run(statement: Sql, signal?: AbortSignal): Promise<number> {
    return this.execute(statement, duckdb.rows_changed, signal);
  }

  query(query: Sql, types: readonly DataType[], signal?: AbortSignal): Promise<Rows> {
    return this.execute(query, (result) => readResult(result, types, signal), signal);
  }

  readonly interrupt = (): void => {
    if (!this.isRunning) return;
    duckdb.interrupt(this.handle);
    this.interrupts ??= setInterval(this.interrupt, INTERRUPT_INTERVAL_MS);
  };

  private async execute<T>(text: Sql, read: (result: Result) => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    if (signal?.aborted) throw abortError(signal);
    debug('%s', text);
    let result: Result | undefined;
    this.isRunning = true;
    signal?.addEventListener('abort', this.interrupt);
    try {
      result = await duckdb.query(this.handle, text);
      return await read(result);
    } catch (error) {
      if (signal?.aborted) throw abortError(signal);
      throw this.interrupts ? canceled() : translateFailure(error);
    } finally {
      this.isRunning = false;
      signal?.removeEventListener('abort', this.interrupt);
      clearInterval(this.interrupts);
      this.interrupts = undefined;
      if (result) duckdb.destroy_result_sync(result);
    }
  }
}
