/** A query whose reader takes its rows as they come. It counts as running until the last is taken or the reader stops. */

import type { Catalog } from '../catalog/catalog.js';
import type { Table } from '../catalog/objects.js';
import type { Batch, Rows } from '../connection/rows.js';
import type { Sql } from '../engine/sql.js';

/** A result of up to this many rows is an ordinary one, which RESULT_SCAN can read again. */
const HEAD_ROWS = 100_000;

/** DuckDB SQL that only picks columns from a table. */
const BARE_SCAN = /^(?:SELECT|FROM|AS|[rtv]\d+\b|[ (),*])+$/;

/**
 * Whether a query is better streamed even for a reader that wants all of it. DuckDB then holds no copy of the result,
 * but plans it twice and runs it on one thread.
 */
export const copiesLargeTable = (query: Sql, scanned: readonly Table[], catalog: Catalog): boolean =>
  scanned.some(({ id }) => catalog.activity(id).mostRows > HEAD_ROWS) && BARE_SCAN.test(query);

/** The first rows, and the source itself if it has more. */
export async function readHead(
  source: AsyncGenerator<Batch>,
  width: number,
): Promise<{ rows: Rows; more?: AsyncGenerator<Batch> }> {
  const batches: Batch[] = [];
  let count = 0;
  while (count <= HEAD_ROWS) {
    const { done, value } = await source.next();
    if (done) return { rows: { count, width, batches } };
    batches.push(value);
    count += value.length;
  }
  return { rows: { count, width, batches }, more: source };
}

export interface Ending {
  /** Records a failure, and returns it as the reader should see it. */
  fail(cause: unknown): Error;
  finish(rowsRead: number): Promise<void>;
}

/** Ends the statement once: after its last batch, when its reader stops, or as soon as it is cancelled. */
export function untilEnd(
  source: AsyncIterableIterator<Batch>,
  signal: AbortSignal,
  ending: Ending,
): AsyncIterableIterator<Batch> {
  let [count, ended, failure]: [number, Promise<void>?, Error?] = [0];
  const end = (cause?: unknown): Promise<void> => {
    if (cause && !ended) failure = ending.fail(cause);
    ended ??= Promise.resolve(source.return?.()).then(() => ending.finish(count));
    return ended;
  };
  const done = { done: true, value: undefined } as const;
  if (signal.aborted) void end(signal.reason);
  signal.addEventListener('abort', () => end(signal.reason));
  return {
    async next() {
      const step = await source.next().catch((cause: unknown) => end(cause).then(() => done));
      if (step.done) await end();
      if (failure) throw failure;
      count += step.value?.length ?? 0;
      return step;
    },
    return: () => end().then(() => done),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
