/** Runs a scalar, table or aggregate function's handler on each chunk of rows that the engine hands over. */

import { availableParallelism } from 'node:os';
import { resultFields } from '../catalog/objects.js';
import type { ColumnBatch, DeferredCall, Job } from '../engine/deferred.js';
import type { Sql } from '../engine/sql.js';
import { at, fail } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { concatenated } from './columns.js';
import { type Crew, type Outcome, shapeOf } from './crew.js';
import { ROW_NUMBER } from './messages.js';

const MAX_WORKERS = Math.min(availableParallelism(), 4);
/** Fewer rows than this are not worth another process. */
const ROWS_PER_WORKER = 512;
/** Spinning would take a core from the workers. */
const NAP_MILLISECONDS = 0.02;

const napping = new Int32Array(new SharedArrayBuffer(4));

class Chunk implements Job {
  private readonly outcomes: Outcome[] = [];
  private readonly sizes: number[] = [];
  private pending: number;

  constructor(
    private readonly crew: Crew,
    private readonly batch: ColumnBatch,
    takes: readonly DataType[],
    private readonly gives: readonly DataType[],
    constants: readonly boolean[] | undefined,
  ) {
    const { length, groups } = batch;
    const columns = batch.columns.map((column, i) => crew.outgoing(column, at(takes, i)));
    const rows = columns[0]?.length ?? length;
    const parts = Math.max(Math.min(MAX_WORKERS, length, Math.floor(rows / ROWS_PER_WORKER)), 1);
    this.pending = parts;
    for (let part = 0; part < parts; part++) {
      const [from, to] = [Math.floor((length * part) / parts), Math.floor((length * (part + 1)) / parts)];
      this.sizes.push(to - from);
      const message = { ...crew.callRequest(from, to), groups, constants };
      crew.send(part, { message, columns }, (outcome) => {
        this.outcomes[part] = outcome;
        this.pending = outcome instanceof Error ? 0 : this.pending - 1;
      });
    }
  }

  wait(milliseconds: number): boolean {
    const deadline = performance.now() + milliseconds;
    while (this.pending > 0 && performance.now() < deadline) {
      Atomics.wait(napping, 0, 0, NAP_MILLISECONDS);
      this.crew.poll();
    }
    return this.pending <= 0;
  }

  take(): ColumnBatch {
    const { routine } = this.crew;
    const replies = this.outcomes.map((outcome) => (outcome instanceof Error ? fail(outcome) : outcome));
    const isTable = shapeOf(routine) === 'table';
    const counts = replies.map(({ message: { counts = [] } }, part) => {
      const size = at(this.sizes, part);
      if (!isTable) return [size];
      return counts.length === size && counts.every((count) => Number.isInteger(count) && count >= 0)
        ? counts
        : this.crew.malformed();
    });
    const totals = counts.map((list) => list.reduce((sum, count) => sum + count, 0));
    const columns = this.gives.map((type, i) =>
      concatenated(replies.map((reply, part) => this.crew.incoming(reply.columns[i], type, at(totals, part)))),
    );
    let end = 0;
    const groups = counts.flat().flatMap((count) => {
      end += count;
      return [end - count, count];
    });
    return { length: this.batch.length, columns, groups: isTable ? groups : undefined };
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
  return { args, takes, grouped, returns, start: (batch) => new Chunk(crew, batch, takes, gives, constants) };
}
