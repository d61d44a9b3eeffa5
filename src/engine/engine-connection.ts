/** One DuckDB connection, which runs one statement at a time and fails only with SqlErrors. */

import type { Connection, Result } from '@duckdb/node-bindings';
import type { Batch, Rows } from '../connection/rows.js';
import { canceled } from '../errors/engine.js';
import { SqlError } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { duckdb } from './duckdb.js';
import { debug, translateFailure } from './failure.js';
import { chunkReader, readResult } from './raw-batch.js';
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

  /** Like `query`, but DuckDB computes only a little ahead of the reader. The connection is busy until the end. */
  async *stream(query: Sql, types: readonly DataType[], signal?: AbortSignal): AsyncGenerator<Batch> {
    debug('%s', query);
    const prepared = await this.interruptibly(() => duckdb.prepare(this.handle, query), signal);
    let result: Result | undefined;
    try {
      const rows = await this.interruptibly(() => duckdb.execute_prepared_streaming(prepared), signal);
      result = rows;
      const read = chunkReader(rows, types);
      for (;;) {
        const chunk = await this.interruptibly(() => duckdb.fetch_chunk(rows), signal);
        const batch = chunk && read(chunk);
        if (!batch?.length) return;
        yield batch;
      }
    } finally {
      if (result) duckdb.destroy_result_sync(result);
      duckdb.destroy_prepare_sync(prepared);
    }
  }

  readonly interrupt = (): void => {
    if (!this.isRunning) return;
    duckdb.interrupt(this.handle);
    this.interrupts ??= setInterval(this.interrupt, INTERRUPT_INTERVAL_MS);
  };

  private execute<T>(text: Sql, read: (result: Result) => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    debug('%s', text);
    return this.interruptibly(async () => {
      const result = await duckdb.query(this.handle, text);
      try {
        return await read(result);
      } finally {
        duckdb.destroy_result_sync(result);
      }
    }, signal);
  }

  private async interruptibly<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (signal?.aborted) throw abortError(signal);
    this.isRunning = true;
    signal?.addEventListener('abort', this.interrupt);
    try {
      return await work();
    } catch (error) {
      if (signal?.aborted) throw abortError(signal);
      throw this.interrupts ? canceled() : translateFailure(error);
    } finally {
      this.isRunning = false;
      signal?.removeEventListener('abort', this.interrupt);
      clearInterval(this.interrupts);
      this.interrupts = undefined;
    }
  }
}
