/** Runs a scalar function's handler on rows as they are submitted, in parcels that are shared among its workers. */

import { resultFields } from '../catalog/objects.js';
import type { RowSpan, RowWork } from '../engine/call-queue.js';
import type { ColumnBatch, Job } from '../engine/deferred.js';
import { bytesOf, type RawColumn } from '../engine/raw-column.js';
import { concatenated, joined } from '../engine/raw-joins.js';
import { at, fail } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { freeColumns, sliced } from './columns.js';
import { type Crew, type Outcome, ROWS_PER_WORKER } from './crew.js';
import type { Reply } from './messages.js';

/** A parcel grows from the first size, as far as the limits on its bytes and its time allow. */
const FIRST_PARCEL_ROWS = 1024;
/** Small parcels keep all workers equally busy, but pandas costs much the same for few rows as for many. */
const PARCEL_ROWS = 4096;
const VECTORIZED_PARCEL_ROWS = 16_384;
const MAX_PARCEL_BYTES = 2 ** 20;
const MAX_PARCEL_MILLISECONDS = 100;
/** A worker has more to go on with while the warehouse waits for a core. */
const PARCELS_PER_WORKER = 4;
/** Less work than this is not worth another process. */
const MILLISECONDS_PER_WORKER = 0.15;

/** The rows of one request. */
interface Parcel extends RowSpan {
  results?: RawColumn;
  untaken: number;
}

function slicedBatch({ length, columns }: ColumnBatch, from: number, to: number): ColumnBatch {
  return { length: to - from, columns: to - from < length ? columns.map((each) => sliced(each, from, to)) : columns };
}

export class RowQueue implements RowWork {
  readonly takes: readonly DataType[];
  readonly returns: DataType;
  private readonly unsent: ColumnBatch[] = [];
  /** Those that have been sent and not yet taken whole, in order. */
  private readonly parcels = new Set<Parcel>();
  private readonly taken: RawColumn[] = [];
  /** How many parcels each worker has. */
  private readonly loads: number[] = [];
  /** Each of these counts rows from the first. */
  private submitted = 0;
  private sent = 0;
  private claimed = 0;
  private parcelRows = FIRST_PARCEL_ROWS;
  private rowsPerWorker = ROWS_PER_WORKER;
  private failure: { readonly error: unknown; readonly row: number } | undefined;

  constructor(private readonly crew: Crew) {
    this.takes = crew.routine.parameters.map(({ type }) => type);
    this.returns = at(resultFields(crew.routine), 0).type;
  }

  submit(batch: ColumnBatch): RowSpan {
    const from = this.submitted;
    this.unsent.push(batch);
    this.submitted += batch.length;
    // The first claim shows that the query has started to wait.
    if (this.claimed > 0) this.dispatch();
    return { from, to: this.submitted };
  }

  claim(spans: readonly RowSpan[]): Job {
    for (const { to } of spans) this.claimed = Math.max(this.claimed, to);
    this.dispatch();
    const isDone = (): boolean => this.failure !== undefined || spans.every((span) => this.isComputed(span));
    return {
      // While later rows are waiting, the event loop is better spent on feeding the workers.
      wait: (milliseconds) => this.crew.wait(isDone, this.claimed < this.submitted ? 0 : milliseconds),
      take: () => {
        if (this.failure) throw this.failure.error;
        // The engine has copied whatever it took before.
        freeColumns(this.taken.splice(0));
        const results = concatenated(spans.flatMap((span) => this.take(span)));
        return { length: results.length, columns: [results] };
      },
    };
  }

  private parcelsOf({ from, to }: RowSpan): Parcel[] {
    return [...this.parcels].filter((parcel) => parcel.from < to && parcel.to > from);
  }

  private isComputed(span: RowSpan): boolean {
    return span.to <= this.sent && this.parcelsOf(span).every(({ results }) => results);
  }

  private take(span: RowSpan): RawColumn[] {
    return this.parcelsOf(span).map((parcel) => {
      const [from, to] = [Math.max(span.from, parcel.from), Math.min(span.to, parcel.to)];
      const results = parcel.results ?? fail(new Error('Rows were taken early'));
      parcel.untaken -= to - from;
      if (parcel.untaken === 0 && this.parcels.delete(parcel)) this.taken.push(results);
      return sliced(results, from - parcel.from, to - parcel.from);
    });
  }

  private dispatch(): void {
    while (this.sent < this.submitted && !this.failure) {
      const rows = this.submitted - this.sent;
      const loads = Array.from({ length: this.crew.size }, (_, i) => this.loads[i] ?? 0);
      const idle = loads.filter((load) => load === 0).length;
      const least = Math.min(...loads);
      if (rows < this.parcelRows ? idle === 0 || this.sent >= this.claimed : least === PARCELS_PER_WORKER) return;
      const shares = Math.max(Math.min(idle, Math.floor(rows / this.rowsPerWorker)), 1);
      this.send(loads.indexOf(least), Math.min(Math.ceil(rows / shares), this.parcelRows));
    }
  }

  /** Copies the next rows out of their chunks. */
  private nextColumns(length: number): RawColumn[] {
    const pieces: ColumnBatch[] = [];
    const emptied: ColumnBatch[] = [];
    for (let missing = length; missing > 0; missing -= at(pieces, -1).length) {
      const batch = this.unsent.shift() as ColumnBatch;
      if (batch.length > missing) this.unsent.unshift(slicedBatch(batch, missing, batch.length));
      else emptied.push(batch);
      pieces.push(slicedBatch(batch, 0, Math.min(missing, batch.length)));
    }
    const columns = this.takes.map((_, i) => joined(pieces.map((piece) => at(piece.columns, i))));
    freeColumns(emptied.flatMap((batch) => batch.columns));
    return columns;
  }

  private send(worker: number, length: number): void {
    const parcel: Parcel = { from: this.sent, to: this.sent + length, untaken: length };
    this.sent = parcel.to;
    this.parcels.add(parcel);
    const load = (this.loads[worker] ?? 0) + 1;
    this.loads[worker] = load;
    const startedAt = performance.now();
    this.guard(parcel, () => {
      const stored = this.nextColumns(length);
      const columns = stored.map((column, i) => this.crew.outgoing(column, at(this.takes, i)));
      const bytes = bytesOf(columns);
      this.crew.send(worker, { message: this.crew.callRequest(length), columns }, (outcome) => {
        freeColumns([...stored, ...columns]);
        if (!(outcome instanceof Error)) {
          this.adapt(
            outcome.message,
            (bytes + bytesOf(outcome.columns)) / length,
            (performance.now() - startedAt) / load / length,
          );
          this.loads[worker] = at(this.loads, worker) - 1;
          this.dispatch();
        }
        this.guard(parcel, () => this.receive(parcel, outcome));
      });
    });
  }

  private receive(parcel: Parcel, outcome: Outcome): void {
    if (outcome instanceof Error) throw outcome;
    parcel.results = this.crew.incoming(outcome.columns[0], this.returns, parcel.to - parcel.from);
  }

  private adapt({ isVectorized }: Reply, bytesPerRow: number, millisecondsPerRow: number): void {
    const wanted = isVectorized ? VECTORIZED_PARCEL_ROWS : PARCEL_ROWS;
    const most = Math.min(wanted, MAX_PARCEL_BYTES / bytesPerRow, MAX_PARCEL_MILLISECONDS / millisecondsPerRow);
    this.parcelRows = Math.max(Math.floor(most), FIRST_PARCEL_ROWS);
    this.rowsPerWorker = Math.max(MILLISECONDS_PER_WORKER / millisecondsPerRow, 1);
  }

  /** The work may run from the event loop, so its failure is kept for the query. */
  private guard({ from }: Parcel, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!this.failure || from < this.failure.row) this.failure = { error, row: from };
    }
  }
}
