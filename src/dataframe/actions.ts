/** The actions that run a statement and read its rows. */

import type { ExecuteOptions, Result, ResultColumn } from '../connection/connection.js';
import type { Batch } from '../connection/rows.js';
import { DataFrameError } from './errors.js';
import { batchesOf, rowReader } from './results.js';
import { textTable } from './text-table.js';

export interface RunOptions {
  /** Cancels the statement. */
  readonly signal?: AbortSignal;
}

export interface CollectOptions extends RunOptions {
  /** More rows than this are an error. By default, as many as hold ten million values. */
  readonly maxRows?: number;
}

/** Part of a result as the warehouse holds it: by column, with exact values. */
export interface Page extends Pick<Result, 'columns' | 'parameters'> {
  readonly batch: Batch;
}

const MAX_COLLECTED_VALUES = 10_000_000;

export abstract class Actions<R> implements AsyncIterable<R> {
  protected abstract execute(options: ExecuteOptions, limit?: number): Promise<Result>;

  async collect({ maxRows, ...options }: CollectOptions = {}): Promise<R[]> {
    const result = await this.execute({ ...options, stream: true });
    const most = maxRows ?? Math.floor(MAX_COLLECTED_VALUES / result.columns.length);
    const batches: Batch[] = [];
    let count = 0;
    for await (const batch of batchesOf(result)) {
      batches.push(batch);
      count += batch.length;
      if (count > most) {
        throw new DataFrameError(
          `collect() stops at ${most} rows. Iterate instead, with \`for await (const row of frame)\`, or raise maxRows.`,
        );
      }
    }
    const [read, rows] = [rowReader(result), [] as R[]];
    for (const batch of batches) for (const row of read(batch)) rows.push(row as R);
    return rows;
  }

  async first(): Promise<R | undefined> {
    const result = await this.execute({ stream: true }, 1);
    for await (const batch of batchesOf(result)) if (batch.length > 0) return rowReader(result)(batch)[0] as R;
    return undefined;
  }

  /** The rows in arrays of a few thousand, in constant memory. */
  async *batches(options: RunOptions = {}): AsyncGenerator<R[]> {
    const result = await this.execute({ ...options, stream: true });
    const read = rowReader(result);
    for await (const batch of batchesOf(result)) yield read(batch) as R[];
  }

  /** Like `batches`, for a program that writes values out in a format of its own. */
  async *pages(options: RunOptions = {}): AsyncGenerator<Page> {
    const result = await this.execute({ ...options, stream: true });
    for await (const batch of batchesOf(result))
      yield { columns: result.columns, parameters: result.parameters, batch };
  }

  /** Written by hand, since a generator would cost several promises for each row. */
  [Symbol.asyncIterator](): AsyncIterator<R> {
    const batches = this.batches();
    let rows: Iterator<R> = [].values();
    const next = (): Promise<IteratorResult<R>> => {
      const row = rows.next();
      if (!row.done) return Promise.resolve(row);
      return batches.next().then((batch) => {
        if (batch.done) return batch;
        rows = batch.value.values();
        return next();
      });
    };
    return { next, return: () => batches.return(undefined) as Promise<IteratorResult<R>> };
  }

  /** The columns and their types. Nothing runs. */
  async schema(): Promise<readonly ResultColumn[]> {
    return (await this.execute({ describeOnly: true })).columns;
  }

  /** The first rows, drawn as a table. */
  async toText(limit = 10): Promise<string> {
    return textTable(await this.execute({}, limit), limit);
  }

  async show(limit = 10): Promise<void> {
    console.log(await this.toText(limit));
  }
}
