/** Runs a table or aggregate function's handler on each chunk of groups that the engine hands over. */

import { resultFields } from '../catalog/objects.js';
import type { ColumnBatch, DeferredCall, Job } from '../engine/deferred.js';
import type { RawColumn } from '../engine/raw-column.js';
import { joined } from '../engine/raw-joins.js';
import type { Sql } from '../engine/sql.js';
import { at } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { freeColumns, sliced } from './columns.js';
import { type Crew, type Outcome, ROWS_PER_WORKER, shapeOf } from './crew.js';
import { ROW_NUMBER } from './messages.js';

/** With parts of about this size, workers go on while their earlier results are converted. */
const PART_ROWS = 8192;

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

/** What a worker made of some groups. */
interface Answer {
  /** How many rows each group produced. */
  readonly counts: readonly number[];
  readonly columns: readonly RawColumn[];
}

function checked({ crew, gives }: Call, outcome: Outcome, groups: number): Answer {
  if (outcome instanceof Error) throw outcome;
  const counts = shapeOf(crew.routine) === 'table' ? (outcome.message.counts ?? []) : new Array(groups).fill(1);
  if (counts.length !== groups || !counts.every((count) => Number.isInteger(count) && count >= 0)) crew.malformed();
  const total = counts.reduce((sum, count) => sum + count, 0);
  return { counts, columns: gives.map((type, i) => crew.incoming(outcome.columns[i], type, total)) };
}

class Chunk implements Job {
  private readonly answers: Answer[] = [];
  private failure: unknown;
  private pending: number;

  constructor(
    private readonly call: Call,
    private readonly batch: ColumnBatch,
  ) {
    const { crew, takes, constants } = call;
    const { length } = batch;
    const rows = batch.columns[0]?.length ?? length;
    const workers = Math.max(Math.min(crew.size, Math.floor(rows / ROWS_PER_WORKER)), 1);
    const parts = Math.min(workers * Math.ceil((rows || 1) / PART_ROWS / workers), length);
    this.pending = parts;
    for (let part = 0; part < parts; part++) {
      const [from, to] = [Math.floor((length * part) / parts), Math.floor((length * (part + 1)) / parts)];
      const { columns: stored, groups } = parts > 1 ? portion(batch, from, to) : batch;
      const columns = stored.map((column, i) => crew.outgoing(column, at(takes, i)));
      const message = { ...crew.callRequest(to - from), groups, constants };
      crew.send(part % workers, { message, columns }, (outcome) => {
        try {
          this.answers[part] = checked(call, outcome, to - from);
          this.pending--;
        } catch (error) {
          this.failure ??= error;
        }
      });
    }
  }

  wait(milliseconds: number): boolean {
    const { crew } = this.call;
    return crew.wait(() => this.pending === 0 || this.failure !== undefined, milliseconds, this.pending > crew.size);
  }

  take(): ColumnBatch {
    if (this.failure !== undefined) throw this.failure;
    const { answers, batch, call } = this;
    const columns = call.gives.map((_, i) => joined(answers.map((answer) => at(answer.columns, i))));
    freeColumns([batch, ...answers].flatMap((each) => each.columns));
    if (shapeOf(call.crew.routine) !== 'table') return { length: batch.length, columns };
    const groups: number[] = [];
    let end = 0;
    for (const count of answers.flatMap(({ counts }) => counts)) {
      groups.push(end, count);
      end += count;
    }
    return { length: batch.length, columns, groups };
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
