/** Runs a table or aggregate function's handler on each chunk of groups that the engine hands over. */

import { resultFields } from '../catalog/objects.js';
import type { ColumnBatch, DeferredCall, Job } from '../engine/deferred.js';
import { concatenated } from '../engine/raw-joins.js';
import type { Sql } from '../engine/sql.js';
import { at, fail } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { sliced } from './columns.js';
import { type Crew, type Outcome, ROWS_PER_WORKER, shapeOf } from './crew.js';
import { ROW_NUMBER } from './messages.js';

/** What the chunks of one call share. */
interface Call {
  readonly crew: Crew;
  readonly takes: readonly DataType[];
  readonly gives: readonly DataType[];
  readonly constants: readonly boolean[] | undefined;
}

/** The groups from `from` up to `to`. */
function portion({ columns, groups = [] }: ColumnBatch, from: number, to: number): ColumnBatch {
  const length = to - from;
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
  private pending: number;

  constructor(
    private readonly call: Call,
    private readonly batch: ColumnBatch,
  ) {
    const { crew, takes, constants } = call;
    const { length } = batch;
    const rows = batch.columns[0]?.length ?? length;
    const parts = Math.max(Math.min(crew.size, length, Math.floor(rows / ROWS_PER_WORKER)), 1);
    this.pending = parts;
    for (let part = 0; part < parts; part++) {
      const [from, to] = [Math.floor((length * part) / parts), Math.floor((length * (part + 1)) / parts)];
      const { columns: stored, groups } = parts > 1 ? portion(batch, from, to) : batch;
      const columns = stored.map((column, i) => crew.outgoing(column, at(takes, i)));
      this.sizes.push(to - from);
      crew.send(part, { message: { ...crew.callRequest(to - from), groups, constants }, columns }, (outcome) => {
        this.outcomes[part] = outcome;
        this.pending = outcome instanceof Error ? 0 : this.pending - 1;
      });
    }
  }

  wait(milliseconds: number): boolean {
    return this.call.crew.wait(() => this.pending <= 0, milliseconds);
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

/** The function takes one list of numbered rows; see `CallRequest`. */
export function groupCall(crew: Crew, args: readonly Sql[], constants?: readonly boolean[]): DeferredCall {
  const { routine } = crew;
  const isTable = shapeOf(routine) === 'table';
  const takes = [ROW_NUMBER, ...routine.parameters.map(({ type }) => type)];
  const gives = [...(isTable ? [ROW_NUMBER] : []), ...resultFields(routine).map(({ type }) => type)];
  const call: Call = { crew, takes, gives, constants };
  const returns = isTable ? gives : at(gives, 0);
  return { args, takes, grouped: true, returns, start: (batch) => new Chunk(call, batch) };
}
