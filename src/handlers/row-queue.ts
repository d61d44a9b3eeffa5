/**
 * Runs a scalar function's handler on rows as they are submitted, in parcels that are shared among its workers.
 * What runs for each chunk uses counted loops, which V8 compiles sooner than iterators: its compiler competes with
 * the workers for a core.
 */

import { type Routine, resultFields } from '../catalog/objects.js';
import type { RowSpan, RowWork } from '../engine/call-queue.js';
import type { ColumnBatch, Job } from '../engine/deferred.js';
import { bytesOf, type RawColumn } from '../engine/raw-column.js';
import { concatenated, joined } from '../engine/raw-joins.js';
import { at, fail } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { freeColumns, sliced } from './columns.js';
import { type Crew, type Outcome, ROWS_PER_WORKER } from './crew.js';
import type { Reply } from './messages.js';

/** Small parcels keep all workers equally busy, but pandas costs much the same for few rows as for many. */
const MIN_PARCEL_ROWS = 1024;
const PARCEL_ROWS = 8192;
const VECTORIZED_PARCEL_ROWS = 32_768;
const MAX_PARCEL_BYTES = 2 ** 20;
const MAX_PARCEL_MILLISECONDS = 100;
/** A worker has more to go on with while the warehouse waits for a core. */
const PARCELS_PER_WORKER = 8;
/** Less work than this is not worth another process. */
const MILLISECONDS_PER_WORKER = 0.15;
/** The query is to keep this far ahead of its results. */
const LEAD_ROWS = 16_384;
/** After so many claims in a row, the input has paused or ended. */
const LULL = 8;

/** How a routine's rows are best shared out, going by its last parcel. */
interface Pace {
  parcelRows: number;
  rowsPerWorker: number;
}

const paces = new WeakMap<Routine, Pace>();

/** The rows of one request. */
interface Parcel extends RowSpan {
  results: RawColumn | undefined;
  untaken: number;
}

const slicedBatch = ({ columns }: ColumnBatch, from: number, to: number): ColumnBatch => ({
  length: to - from,
  columns: columns.map((column) => sliced(column, from, to)),
});

export class RowQueue implements RowWork {
  readonly takes: readonly DataType[];
  readonly returns: DataType;
  private readonly pace: Pace;
  private readonly unsent: ColumnBatch[] = [];
  /** Those that have been sent and not yet taken whole, in order. */
  private readonly parcels: Parcel[] = [];
  private readonly taken: RawColumn[] = [];
  /** How many parcels each worker has. */
  private readonly loads: number[] = [];
  private claimsInARow = 0;
  /** These three count rows from the first. */
  private sent = 0;
  submitted = 0;
  claimed = 0;
  private failure: { readonly error: unknown; readonly row: number } | undefined;

  constructor(
    private readonly crew: Crew,
    private readonly runsAhead: boolean,
  ) {
    const { routine } = crew;
    this.takes = routine.parameters.map(({ type }) => type);
    this.returns = at(resultFields(routine), 0).type;
    this.pace = paces.get(routine) ?? { parcelRows: MIN_PARCEL_ROWS, rowsPerWorker: ROWS_PER_WORKER };
    paces.set(routine, this.pace);
  }

  submit(batch: ColumnBatch): RowSpan {
    const from = this.submitted;
    this.unsent.push(batch);
    this.submitted += batch.length;
    this.claimsInARow = 0;
    if (this.runsAhead) this.dispatch();
    return { from, to: this.submitted };
  }

  claim(spans: readonly RowSpan[]): Job {
    for (let i = 0; i < spans.length; i++) this.claimed = Math.max(this.claimed, (spans[i] as RowSpan).to);
    this.claimsInARow++;
    this.dispatch();
    const isDone = (): boolean => this.failure !== undefined || this.areComputed(spans);
    return {
      wait: (milliseconds) => this.crew.wait(isDone, this.wantsRows ? 0 : milliseconds, this.claimed < this.sent),
      take: () => this.take(spans),
    };
  }

  /** Whether the event loop is better spent on taking in more rows than on waiting. */
  private get wantsRows(): boolean {
    return this.runsAhead && this.submitted > LEAD_ROWS && this.submitted - this.claimed < LEAD_ROWS;
  }

  private areComputed(spans: readonly RowSpan[]): boolean {
    for (let i = 0; i < spans.length; i++) {
      const { from, to } = spans[i] as RowSpan;
      if (to > this.sent) return false;
      for (let next = from; next < to; next = this.parcelOf(next).to) if (!this.parcelOf(next).results) return false;
    }
    return true;
  }

  private parcelOf(row: number): Parcel {
    let index = 0;
    while ((this.parcels[index] as Parcel).to <= row) index++;
    const parcel = this.parcels[index] as Parcel;
    return parcel.from <= row ? parcel : fail(new Error('Rows were claimed twice'));
  }

  private take(spans: readonly RowSpan[]): ColumnBatch {
    if (this.failure) throw this.failure.error;
    // The engine has copied whatever it took before.
    if (this.taken.length) freeColumns(this.taken.splice(0));
    const pieces: RawColumn[] = [];
    for (let i = 0; i < spans.length; i++) this.takeSpan(spans[i] as RowSpan, pieces);
    const results = concatenated(pieces);
    return { length: results.length, columns: [results] };
  }

  private takeSpan(span: RowSpan, pieces: RawColumn[]): void {
    for (let from = span.from, to = from; from < span.to; from = to) {
      const parcel = this.parcelOf(from);
      const results = parcel.results ?? fail(new Error('Rows were taken early'));
      to = Math.min(span.to, parcel.to);
      pieces.push(sliced(results, from - parcel.from, to - parcel.from));
      parcel.untaken -= to - from;
      if (parcel.untaken > 0) continue;
      this.parcels.splice(this.parcels.indexOf(parcel), 1);
      this.taken.push(results);
    }
  }

  private dispatch(): void {
    while (this.submitted - this.sent >= this.fewestRows && this.sendNext());
  }

  /** Until the query waits, or no more rows are coming, too few for a parcel or to share out are held back. */
  private get fewestRows(): number {
    if (this.sent < this.claimed || this.claimsInARow > LULL) return 1;
    return Math.max(this.pace.parcelRows, this.crew.size * MIN_PARCEL_ROWS);
  }

  private sendNext(): boolean {
    const { loads, pace } = this;
    while (loads.length < this.crew.size) loads.push(0);
    const least = Math.min(...loads);
    if (least === PARCELS_PER_WORKER || this.failure) return false;
    const rows = this.submitted - this.sent;
    const idle = this.sent < this.claimed ? loads.filter((load) => load === 0).length : 0;
    const shares = Math.max(Math.min(idle, Math.floor(rows / pace.rowsPerWorker)), 1);
    this.send(loads.indexOf(least), Math.min(Math.ceil(rows / shares), pace.parcelRows));
    return true;
  }

  /** Copies the next rows out of their chunks. */
  private nextColumns(length: number): RawColumn[] {
    let [count, excess] = [0, -length];
    while (excess < 0) excess += (this.unsent[count++] as ColumnBatch).length;
    const pieces = this.unsent.splice(0, count);
    const emptied = pieces.slice(0, excess ? -1 : count);
    if (excess) {
      const last = pieces.pop() as ColumnBatch;
      pieces.push(slicedBatch(last, 0, last.length - excess));
      this.unsent.unshift(slicedBatch(last, last.length - excess, last.length));
    }
    const columns = this.takes.map((_, i) => joined(pieces.map((piece) => piece.columns[i] as RawColumn)));
    for (const piece of emptied) freeColumns(piece.columns);
    return columns;
  }

  private send(worker: number, length: number): void {
    const parcel: Parcel = { from: this.sent, to: this.sent + length, results: undefined, untaken: length };
    this.sent = parcel.to;
    this.parcels.push(parcel);
    const load = at(this.loads, worker) + 1;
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
    // Whole chunks need no cutting.
    this.pace.parcelRows = Math.max(2 ** Math.floor(Math.log2(most)), MIN_PARCEL_ROWS);
    this.pace.rowsPerWorker = Math.max(MILLISECONDS_PER_WORKER / millisecondsPerRow, 1);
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
