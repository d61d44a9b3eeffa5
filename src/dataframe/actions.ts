/** The actions that run a statement and read its rows. */

import type { Table as ArrowTable } from '@uwdata/flechette';
import type { ExecuteOptions, Result, ResultColumn } from '../connection/connection.js';
import type { Batch } from '../connection/rows.js';
import { DataFrameError } from './errors.js';
import { allRows, batchesOf, readRows, rowReader } from './output/results.js';
import { textTable } from './output/text-table.js';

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
  /** With a `limit`, no more rows than that will be read. */
  protected abstract execute(options: ExecuteOptions, limit?: number): Promise<Result>;

  async collect({ maxRows, ...options }: CollectOptions = {}): Promise<R[]> {
    const wanted = (width: number): number => maxRows ?? Math.floor(MAX_COLLECTED_VALUES / width);
    const result = await this.execute({ ...options, stream: true, wanted });
    const most = wanted(result.columns.length);
    const rows = await readRows(result, most + 1);
    if (rows.count <= most) return allRows({ ...result, rows }) as R[];
    throw new DataFrameError(
      `collect() stops at ${most} rows. Iterate instead, with \`for await (const row of frame)\`, or raise maxRows.`,
    );
  }

  async first(): Promise<R | undefined> {
    const result = await this.execute({ stream: true, wanted: () => 1 }, 1);
    const [batch] = (await readRows(result, 1)).batches;
    return batch && (rowReader(result)({ length: 1, column: (index) => batch.column(index) })[0] as R);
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

  /** The columns and their types. */
  async schema(): Promise<readonly ResultColumn[]> {
    return (await this.execute({ describeOnly: true })).columns;
  }

  /** An Arrow table, of the library Flechette. Decimals and timestamps keep every digit. */
  async toArrow(options: RunOptions = {}): Promise<ArrowTable> {
    const { arrowTable } = await import('./output/arrow.js');
    const result = await this.execute({ ...options, stream: true });
    return arrowTable({ ...result, rows: await readRows(result) });
  }

  /** The first rows, drawn as a table. */
  async toText(limit = 10): Promise<string> {
    const result = await this.execute({ stream: true, wanted: () => limit }, limit);
    return textTable({ ...result, rows: await readRows(result, limit) }, limit);
  }

  async show(limit = 10): Promise<void> {
    console.log(await this.toText(limit));
  }
}
