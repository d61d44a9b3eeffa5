/** One DuckDB connection, which runs one statement at a time and fails only with SqlErrors. */

import type { Connection, DataChunk, Result } from '@duckdb/node-bindings';
import type { Batch, Rows } from '../connection/rows.js';
import { canceled } from '../errors/engine.js';
import { SqlError } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { duckdb } from './duckdb.js';
import { debug, translateFailure } from './failure.js';
import { batchesOf, chunkReader, type Gather, hasRows, inMemory } from './raw-batch.js';
import { type Sql, sql } from './sql.js';

export interface Executor {
  /** Runs statements separated by semicolons, and returns how many rows the last one changed. */
  run(statement: Sql, signal?: AbortSignal): Promise<number>;
  /** Returns the first columns, which must be in the storage types of `types`; any integer serves as a whole NUMBER. */
  query(query: Sql, types: readonly DataType[], signal?: AbortSignal): Promise<Rows>;
}

/** DuckDB forgets an interrupt that comes before its query has started, so it is repeated. */
const INTERRUPT_INTERVAL_MS = 10;

/** How far DuckDB may get ahead of a stream's reader. More is no faster. */
const LIMIT_STREAM = sql`SET streaming_buffer_size = '2MiB'`;

const abortError = ({ reason }: AbortSignal): SqlError => (reason instanceof SqlError ? reason : canceled());

export class EngineConnection implements Executor {
  private interrupts: NodeJS.Timeout | undefined;
  private isRunning = false;
  private hasStreamed = false;

  constructor(readonly handle: Connection) {}

  run(statement: Sql, signal?: AbortSignal): Promise<number> {
    return this.execute(statement, duckdb.rows_changed, signal);
  }

  query(query: Sql, types: readonly DataType[], signal?: AbortSignal, gather: Gather = inMemory): Promise<Rows> {
    return this.execute(query, (result) => gather(batchesOf(result, types, signal), types), signal);
  }

  /** Like `query`, but DuckDB computes only a little ahead of the reader. The connection is busy until the end. */
  async *stream(query: Sql, types: readonly DataType[], signal?: AbortSignal): AsyncGenerator<Batch> {
    if (!this.hasStreamed) await this.run(LIMIT_STREAM, signal);
    this.hasStreamed = true;
    debug('%s', query);
    const prepared = await this.interruptibly(() => duckdb.prepare(this.handle, query), signal);
    let result: Result | undefined;
    let next: Promise<DataChunk | null> | undefined;
    try {
      const rows = await this.interruptibly(() => duckdb.execute_prepared_streaming(prepared), signal);
      result = rows;
      const read = chunkReader(rows, types);
      const fetch = (): Promise<DataChunk | null> => {
        next = this.interruptibly(() => duckdb.fetch_chunk(rows), signal);
        // It may fail before anyone awaits it.
        next.catch(() => undefined);
        return next;
      };
      for (let chunk = await fetch(); hasRows(chunk); chunk = (await next) ?? null) {
        void fetch();
        yield read(chunk);
      }
    } finally {
      this.interrupt();
      await next?.catch(() => undefined);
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
