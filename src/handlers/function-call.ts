/** Runs a scalar, table or aggregate function's handler on each chunk of rows that the engine hands over. */

import { availableParallelism } from 'node:os';
import { resultFields } from '../catalog/objects.js';
import type { ColumnBatch, DeferredCall, Job } from '../engine/deferred.js';
import { concatenated } from '../engine/raw-joins.js';
import type { Sql } from '../engine/sql.js';
import { at, fail } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { sliced } from './columns.js';
import { type Crew, type Outcome, shapeOf } from './crew.js';
import { ROW_NUMBER } from './messages.js';

const MAX_WORKERS = Math.min(availableParallelism(), 4);
/** Less than both of these is not worth another process. */
const ROWS_PER_WORKER = 512;
const MILLISECONDS_PER_WORKER = 0.15;
/** Spinning would take a core from the workers. */
const NAP_MILLISECONDS = 0.01;

const napping = new Int32Array(new SharedArrayBuffer(4));

/** What the chunks of one call share. */
interface Call {
  readonly crew: Crew;
  readonly takes: readonly DataType[];
  readonly gives: readonly DataType[];
  readonly constants: readonly boolean[] | undefined;
  /** How long the quickest worker of the latest chunk took for a row. */
  millisecondsPerRow: number | undefined;
}

/** The rows, or the groups, from `from` up to `to`. */
function portion({ columns, groups }: ColumnBatch, from: number, to: number): ColumnBatch {
  const length = to - from;
  if (!groups) return { length, columns: columns.map((column) => sliced(column, from, to)) };
  const extents = Array.from(
    { length },
    (_, i) => [at(groups, 2 * (from + i)), at(groups, 2 * (from + i) + 1)] as const,
  );
  const first = Math.min(...extents.map(([start]) => start));
  const end = Math.max(...extents.map(([start, count]) => start + count));
  return {
    length,
    columns: columns.map((column) => sliced(column, first, end)),
    groups: extents.flatMap(([start, count]) => [start - first, count]),
  };
}

class Chunk implements Job {
  private readonly outcomes: Outcome[] = [];
  private readonly sizes: number[] = [];
  private readonly expectedMilliseconds: number;
  private pending: number;

  constructor(
    private readonly call: Call,
    private readonly batch: ColumnBatch,
  ) {
    const { crew, takes, constants, millisecondsPerRow } = call;
    const { length } = batch;
    const whole = { ...batch, columns: batch.columns.map((column, i) => crew.outgoing(column, at(takes, i))) };
    const rows = batch.columns[0]?.length ?? length;
    const work = (millisecondsPerRow ?? 0) * rows;
    const wanted = millisecondsPerRow === undefined ? rows / ROWS_PER_WORKER : work / MILLISECONDS_PER_WORKER;
    const parts = crew.host.pool.isBusy ? 1 : Math.max(Math.min(MAX_WORKERS, length, Math.floor(wanted)), 1);
    const startedAt = performance.now();
    this.expectedMilliseconds = work / parts;
    this.pending = parts;
    for (let part = 0; part < parts; part++) {
      const [from, to] = [Math.floor((length * part) / parts), Math.floor((length * (part + 1)) / parts)];
      const { columns, groups } = parts > 1 ? portion(whole, from, to) : whole;
      this.sizes.push(to - from);
      crew.send(part, { message: { ...crew.callRequest(to - from), groups, constants }, columns }, (outcome) => {
        if (this.pending === parts) call.millisecondsPerRow = ((performance.now() - startedAt) * parts) / (rows || 1);
        this.outcomes[part] = outcome;
        this.pending = outcome instanceof Error ? 0 : this.pending - 1;
      });
    }
  }

  wait(milliseconds: number): boolean {
    const deadline = performance.now() + milliseconds;
    let nap = Math.max(Math.min(this.expectedMilliseconds / 2, milliseconds), NAP_MILLISECONDS);
    for (; this.pending > 0 && performance.now() < deadline; nap = NAP_MILLISECONDS) {
      Atomics.wait(napping, 0, 0, nap);
      this.call.crew.poll();
    }
    return this.pending <= 0;
  }

  take(): ColumnBatch {
    const { crew, gives } = this.call;
    const replies = this.outcomes.map((outcome) => (outcome instanceof Error ? fail(outcome) : outcome));
    const isTable = shapeOf(crew.routine) === 'table';
    const counts = replies.map(({ message: { counts = [] } }, part) => {
      const size = at(this.sizes, part);
      if (!isTable) return [size];
      return counts.length === size && counts.every((count) => Number.isInteger(count) && count >= 0)
        ? counts
        : crew.malformed();
    });
    const totals = counts.map((list) => list.reduce((sum, count) => sum + count, 0));
    const columns = gives.map((type, i) =>
      concatenated(replies.map((reply, part) => crew.incoming(reply.columns[i], type, at(totals, part)))),
    );
    if (!isTable) return { length: this.batch.length, columns };
    let end = 0;
    const groups = counts.flat().flatMap((count) => {
      end += count;
      return [end - count, count];
    });
    return { length: this.batch.length, columns, groups };
  }
}

/** A table or aggregate function takes one list of numbered rows; see `CallRequest`. */
export function handlerCall(crew: Crew, args: readonly Sql[], constants?: readonly boolean[]): DeferredCall {
  const { routine } = crew;
  const shape = shapeOf(routine);
  const grouped = shape !== 'scalar';
  const takes = [...(grouped ? [ROW_NUMBER] : []), ...routine.parameters.map(({ type }) => type)];
  const gives = [...(shape === 'table' ? [ROW_NUMBER] : []), ...resultFields(routine).map(({ type }) => type)];
  const returns = shape === 'table' ? gives : at(gives, 0);
  const call: Call = { crew, takes, gives, constants, millisecondsPerRow: undefined };
  return { args, takes, grouped, returns, start: (batch) => new Chunk(call, batch) };
}
