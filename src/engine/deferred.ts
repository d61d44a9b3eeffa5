/**
 * Lets SQL call work that another process does, without holding up the event loop.
 *
 * A callback cannot be asynchronous. So one starts the work for a chunk of rows, waits briefly, and returns either
 * the results or a ticket. With a ticket, it is DuckDB's own thread that sleeps, polling a second callback, until a
 * third can exchange the ticket for the results. Since the call stays an expression, DuckDB evaluates it for exactly
 * the rows that reach it, wherever it stands.
 */

import type { Connection, DataChunk, LogicalType, Vector } from '@duckdb/node-bindings';
import { fail } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { storageType } from '../types/storage.js';
import { duckdb } from './duckdb.js';
import { type Layout, layoutOf, logicalType } from './layout.js';
import { encodeColumn, firstRows, fixedColumn, isValid, type RawColumn, validityBytes, view } from './raw-column.js';
import { registerScalar, type ScalarFunction } from './registration.js';
import { type Sql, sql } from './sql.js';
import { readVector, writeVector } from './vector.js';

export interface ColumnBatch {
  /** How many rows, or groups, the chunk has. */
  readonly length: number;
  readonly columns: readonly RawColumn[];
  /** For each group, where its rows start in `columns`, then how many there are. */
  readonly groups?: readonly number[] | undefined;
}

export interface Job {
  /** Blocks for at most so long, and says whether the job has ended. */
  wait(milliseconds: number): boolean;
  /** The results in their storage types, with groups end to end. Throws if the job failed. */
  take(): ColumnBatch;
}

export interface DeferredCall {
  /** One for each of `takes`, or if `grouped` a single list of structs with those fields. */
  readonly args: readonly Sql[];
  readonly takes: readonly DataType[];
  readonly grouped: boolean;
  /** Several types make the result a list of structs, with fields `c0`, `c1` and so on. */
  readonly returns: DataType | readonly DataType[];
  start(batch: ColumnBatch): Job;
}

interface Ticket {
  readonly job: Job;
  readonly call: number;
  readonly length: number;
  readonly startedAt: number;
}

/** How long the event loop may be held without a turn. */
const BLOCKING_MILLISECONDS = 8;
/**
 * Each nap is a tenth of the time so far, so this many times this many outlast any statement's timeout. A loop cannot
 * end early, and two nested ones skip what is left much sooner than one.
 */
const NAPS = 15;
const MAX_TICKET = 2 ** 31 - 1;

const NO_TICKETS = fixedColumn(new Int32Array(duckdb.vector_size()), 4);

const isTable = (returns: DeferredCall['returns']): returns is readonly DataType[] => Array.isArray(returns);

function resultType(returns: DeferredCall['returns']): LogicalType {
  if (!isTable(returns)) return logicalType(returns);
  const names = returns.map((_, i) => `c${i}`);
  return duckdb.create_list_type(duckdb.create_struct_type(returns.map(logicalType), names));
}

/** The arguments of one call have the same types in every chunk. */
const knownLayouts = new WeakMap<readonly DataType[], readonly Layout[]>();

function learnLayouts(types: readonly DataType[], vectorAt: (index: number) => Vector): readonly Layout[] {
  const layouts = types.map((type, i) => layoutOf(duckdb.vector_get_column_type(vectorAt(i)), type));
  knownLayouts.set(types, layouts);
  return layouts;
}

function readVectors(types: readonly DataType[], vectorAt: (index: number) => Vector, length: number): RawColumn[] {
  const layouts = knownLayouts.get(types) ?? learnLayouts(types, vectorAt);
  const columns: RawColumn[] = [];
  for (let i = 0; i < layouts.length; i++) columns.push(readVector(vectorAt(i), layouts[i] as Layout, length));
  return columns;
}

/** The arguments that follow a callback's id. */
export const readArguments = (takes: readonly DataType[], input: DataChunk, length: number): ColumnBatch => ({
  length,
  columns: readVectors(takes, (i) => duckdb.data_chunk_get_vector(input, i + 1), length),
});

function readGroups(takes: readonly DataType[], input: DataChunk, length: number): ColumnBatch {
  const lists = duckdb.data_chunk_get_vector(input, 1);
  const validity: Uint8Array | null = duckdb.vector_get_validity(lists, validityBytes(length));
  const entries = view(Uint32Array, duckdb.vector_get_data(lists, length * 16));
  const groups = Array.from({ length: 2 * length }, (_, i) => (isValid(validity, i >> 1) ? (entries[2 * i] ?? 0) : 0));
  const [rows, size] = [duckdb.list_vector_get_child(lists), duckdb.list_vector_get_size(lists)];
  const fieldAt = (i: number): Vector => duckdb.struct_vector_get_child(rows, i);
  return { length, groups, columns: size ? readVectors(takes, fieldAt, size) : [] };
}

function writeBatch(output: Vector, { columns, groups }: ColumnBatch): void {
  const first = columns[0] as RawColumn;
  if (!groups) {
    writeVector(output, first);
    return;
  }
  duckdb.list_vector_reserve(output, first.length);
  duckdb.list_vector_set_size(output, first.length);
  const rows = duckdb.list_vector_get_child(output);
  if (first.length)
    for (const [i, column] of columns.entries()) writeVector(duckdb.struct_vector_get_child(rows, i), column);
  writeVector(output, fixedColumn(BigUint64Array.from(groups, BigInt), 16));
}

/** What stands for the results until they have come. */
function placeholder({ returns }: DeferredCall, length: number): ColumnBatch {
  if (!isTable(returns)) return { length, columns: [encodeColumn(new Array(length).fill(null), returns)] };
  return { length, columns: returns.map((type) => encodeColumn([], type)), groups: new Array(2 * length).fill(0) };
}

const released = (): never => fail(new Error('A deferred call was used after its release'));

export class DeferredCalls {
  readonly calls = new Map<number, DeferredCall>();
  private readonly tickets = new Map<number, Ticket>();
  /** The number in the names of each result type's callbacks. */
  private readonly suffixes = new Map<string, number>();
  private lastTicket = 0;
  /** When the event loop must next be given a turn, if it is being held. */
  private holdUntil: number | undefined;

  constructor(private readonly connection: Connection) {}

  /** The expression for the call that is held under this id. */
  expression(id: number, { args, returns }: DeferredCall): Sql {
    const suffix = this.suffixFor(returns);
    const inner = sql`list_reduce(range(${NAPS}), lambda nap, i: CASE WHEN nap > 0 THEN js_poll(begun.ticket, sleep_ms(nap)) END, first)`;
    const naps = sql`list_reduce(range(${NAPS}), lambda first, j: CASE WHEN first > 0 THEN ${inner} END, 1)`;
    const waited = sql`CASE WHEN begun.ticket < 0 THEN CASE WHEN js_poll(begun.ticket) > 0 THEN ${naps} END END`;
    const taken = sql`js_take${suffix}(begun.ticket, ${waited})`;
    const result = sql`CASE WHEN begun.ticket = 0 THEN begun.result ELSE ${taken} END`;
    return sql`invoke(lambda begun: ${result}, js_start${suffix}(${[id, ...args]}))`;
  }

  forget(id: number): void {
    if (!this.calls.delete(id)) return;
    for (const [number, { call }] of this.tickets) if (call === id) this.tickets.delete(number);
  }

  private suffixFor(returns: DeferredCall['returns']): number {
    const key = isTable(returns) ? `[${returns.map(storageType)}]` : storageType(returns);
    const known = this.suffixes.get(key);
    if (known !== undefined) return known;
    const suffix = this.suffixes.size;
    const register = (name: string, type: LogicalType, run: ScalarFunction['run']): void =>
      registerScalar(this.connection, { name, returns: type, volatile: true, run });
    const fields = [duckdb.create_logical_type(duckdb.Type.INTEGER), resultType(returns)];
    if (suffix === 0) register('js_poll', duckdb.create_logical_type(duckdb.Type.BIGINT), this.poll);
    register(`js_start${suffix}`, duckdb.create_struct_type(fields, ['ticket', 'result']), this.start);
    register(`js_take${suffix}`, resultType(returns), this.take);
    this.suffixes.set(key, suffix);
    return suffix;
  }

  private readonly start: ScalarFunction['run'] = (id, input, output, length) => {
    const call = this.calls.get(id) ?? released();
    const job = call.start((call.grouped ? readGroups : readArguments)(call.takes, input, length));
    const startedAt = performance.now();
    const isDone = job.wait(this.allowance());
    const tickets = isDone ? firstRows(NO_TICKETS, length) : this.issue({ job, call: id, length, startedAt });
    writeVector(duckdb.struct_vector_get_child(output, 0), tickets);
    writeBatch(duckdb.struct_vector_get_child(output, 1), isDone ? job.take() : placeholder(call, length));
  };

  private issue(ticket: Ticket): RawColumn {
    this.lastTicket = (this.lastTicket % MAX_TICKET) + 1;
    this.tickets.set(this.lastTicket, ticket);
    const numbers = new Int32Array(ticket.length).fill(this.lastTicket);
    // One row's negative ticket sends the chunk to sleep.
    numbers[0] = -this.lastTicket;
    return fixedColumn(numbers, 4);
  }

  private readonly poll: ScalarFunction['run'] = (number, _, output) => {
    const { job, startedAt } = this.tickets.get(-number) ?? released();
    const elapsed = performance.now() - startedAt;
    // A quick job may have been cut short only to give the event loop its turn.
    const isDone = job.wait(elapsed < BLOCKING_MILLISECONDS ? this.allowance() : 0);
    const nap = isDone ? 0 : Math.ceil(elapsed / 10);
    writeVector(output, fixedColumn(BigInt64Array.of(BigInt(nap)), 8));
  };

  private readonly take: ScalarFunction['run'] = (number, _, output, size) => {
    const { job, length } = this.tickets.get(-number) ?? released();
    this.tickets.delete(-number);
    if (size !== length) throw new Error('A chunk changed while its call ran');
    writeBatch(output, job.take());
  };

  /** How much longer the event loop may be held. Node runs queued callbacks back to back, so they share one limit. */
  private allowance(): number {
    if (this.holdUntil === undefined) {
      this.holdUntil = performance.now() + BLOCKING_MILLISECONDS;
      setImmediate(() => {
        this.holdUntil = undefined;
      });
    }
    return this.holdUntil - performance.now();
  }
}
