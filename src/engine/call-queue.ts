/** A deferred call in two steps: submitting a row gives it a number, by which its result is collected later. */

import { at } from '../errors/sql-error.js';
import { type DataType, FLOAT } from '../types/data-type.js';
import type { ColumnBatch, DeferredCall, Job } from './deferred.js';
import { duckdb } from './duckdb.js';
import { free } from './garbage.js';
import { fixedColumn, type RawColumn, view } from './raw-column.js';
import type { Sql } from './sql.js';

/** The rows whose numbers are `from` and up to, but not including, `to`. */
export interface RowSpan {
  readonly from: number;
  readonly to: number;
}

export interface RowWork {
  readonly takes: readonly DataType[];
  readonly returns: DataType;
  submit(batch: ColumnBatch): RowSpan;
  /** The results of these rows, end to end. Each row may be claimed once. */
  claim(spans: readonly RowSpan[]): Job;
}

export interface CallQueue {
  /** An expression for the row's number, which is a DOUBLE. */
  submit(args: readonly Sql[]): Sql;
  /** An expression for the result. The number must not be NULL. */
  collect(number: Sql): Sql;
}

const NUMBERS = new Float64Array(duckdb.vector_size());

/** Returns the rows' numbers, in a buffer that the next call overwrites. */
export function submitRows(work: RowWork, batch: ColumnBatch): RawColumn {
  const { from } = work.submit(batch);
  const numbers = NUMBERS.subarray(0, batch.length);
  for (let row = 0; row < numbers.length; row++) numbers[row] = from + row;
  return fixedColumn(numbers, 8);
}

function spansOf(numbers: Float64Array): RowSpan[] {
  const spans: RowSpan[] = [];
  for (let start = 0, end = 1; start < numbers.length; start = end++) {
    const from = numbers[start] as number;
    while (end < numbers.length && numbers[end] === from + end - start) end++;
    spans.push({ from, to: from + end - start });
  }
  return spans;
}

export const collection = (work: RowWork, number: Sql): DeferredCall => ({
  args: [number],
  takes: [FLOAT],
  grouped: false,
  returns: work.returns,
  start({ columns }) {
    const { data } = at(columns, 0);
    const spans = spansOf(view(Float64Array, data));
    free([data]);
    return work.claim(spans);
  },
});

/** Both steps at once. */
export const inPlace = (work: RowWork, args: readonly Sql[]): DeferredCall => ({
  args,
  takes: work.takes,
  grouped: false,
  returns: work.returns,
  start: (batch) => work.claim([work.submit(batch)]),
});
