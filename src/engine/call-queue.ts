/** A deferred call in two steps: submitting a row gives it a number, by which its result is collected later. */

import { resourceExhausted } from '../errors/engine.js';
import type { DataType } from '../types/data-type.js';
import type { ColumnBatch, DeferredCall, Job } from './deferred.js';
import { duckdb } from './duckdb.js';
import { firstRows, fixedColumn, type RawColumn, view } from './raw-column.js';
import type { Sql } from './sql.js';

/** The rows whose numbers are `from` and up to, but not including, `to`. */
export interface RowSpan {
  readonly from: number;
  readonly to: number;
}

export interface RowWork {
  readonly takes: readonly DataType[];
  readonly returns: DataType;
  /** How many rows it has been given, and up to which it has been asked for results. */
  readonly submitted: number;
  readonly claimed: number;
  submit(batch: ColumnBatch): RowSpan;
  /** The results of these rows, end to end. Each row may be claimed once. */
  claim(spans: readonly RowSpan[]): Job;
}

export interface CallQueue {
  /** An expression for the row's number, which is a `ROW_TAG`. */
  submit(args: readonly Sql[]): Sql;
  /** An expression for the result. The number must not be NULL. */
  collect(number: Sql): Sql;
}

/** A row's number in a query is its last 29 bits, which tell apart all the rows that can be waiting. */
export const ROW_TAG: DataType = { kind: 'number', precision: 9, scale: 0 };
const TAG_MASK = 2 ** 29 - 1;
const MAX_WAITING_ROWS = 2 ** 28;

const TAGS = new Int32Array(duckdb.vector_size());
const TAGGED = fixedColumn(TAGS, 4);

function count(tags: Int32Array, first: number, length: number): void {
  for (let row = 0; row < length; row++) tags[row] = (first + row) & TAG_MASK;
}

/** Returns the rows' numbers, in a buffer that the next call overwrites. */
export function submitRows(work: RowWork, batch: ColumnBatch): RawColumn {
  if (work.submitted - work.claimed > MAX_WAITING_ROWS)
    throw resourceExhausted(`more than ${MAX_WAITING_ROWS} rows are waiting for a handler`);
  count(TAGS, work.submit(batch).from & TAG_MASK, batch.length);
  return firstRows(TAGGED, batch.length);
}

function endOfRun(tags: Int32Array, start: number): number {
  const shift = (tags[start] as number) - start;
  let end = start + 1;
  while (end < tags.length && tags[end] === end + shift) end++;
  return end;
}

function spansOf(tags: Int32Array, submitted: number): RowSpan[] {
  const spans: RowSpan[] = [];
  for (let start = 0, end = 0; start < tags.length; start = end) {
    end = endOfRun(tags, start);
    const from = submitted - ((submitted - (tags[start] as number)) & TAG_MASK);
    spans.push({ from, to: from + end - start });
  }
  return spans;
}

export const collection = (work: RowWork, number: Sql): DeferredCall => ({
  args: [number],
  takes: [ROW_TAG],
  grouped: false,
  returns: work.returns,
  start: ({ columns }) => work.claim(spansOf(view(Int32Array, (columns[0] as RawColumn).data), work.submitted)),
});

/** Both steps at once. */
export const inPlace = (work: RowWork, args: readonly Sql[]): DeferredCall => ({
  args,
  takes: work.takes,
  grouped: false,
  returns: work.returns,
  start: (batch) => work.claim([work.submit(batch)]),
});
