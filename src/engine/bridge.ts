/**
 * Lets SQL call JavaScript and read rows held in memory. DuckDB cannot drop a function, so there is one for each
 * result type and one for all relations, registered on first use; their first argument is the id of what to serve.
 */

import type { Connection, DataChunk, TableFunctionBindInfo, TableFunctionInfo, Vector } from '@duckdb/node-bindings';
import type { Batch, Rows } from '../connection/rows.js';
import { at, fail } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import { storageType } from '../types/storage.js';
import type { Value } from '../types/value.js';
import { type CallQueue, collection, ROW_TAG, type RowWork, submitRows } from './call-queue.js';
import { type DeferredCall, DeferredCalls, readArguments } from './deferred.js';
import { duckdb } from './duckdb.js';
import { layoutOf, logicalType } from './layout.js';
import { Ordinals } from './ordinals.js';
import { rawColumn } from './raw-batch.js';
import { decimalWidth, decodeColumn, encodeColumn, type RawColumn } from './raw-column.js';
import { resized } from './raw-integers.js';
import { guarded, registerScalar, type ScalarFunction } from './registration.js';
import { raw, type Sql, sql } from './sql.js';
import { readVector, writeVector } from './vector.js';

export interface Callback {
  readonly args: readonly { readonly sql: Sql; readonly type: DataType }[];
  readonly returns: DataType;
  readonly volatile: boolean;
  run(values: readonly Value[]): Value;
}

/** The callbacks and relations of one statement. They can be used on any connection until `release`. */
export interface Attachments {
  /** An expression that runs JavaScript for each row. */
  callback(call: Callback): Sql;
  /** A FROM item over the rows, in their order. Its columns are `c0`, `c1` and so on. */
  relation(types: readonly DataType[], rows: Rows): Sql;
  /** An expression whose value another process computes. */
  deferred(call: DeferredCall): Sql;
  /** A BIGINT expression that gives each row another number from 1 up, in no set order. */
  ordinal(): Sql;
  /** As `deferred`, for work that can run ahead of the query. */
  queue(work: RowWork): CallQueue;
  release(): void;
}

interface Relation {
  readonly types: readonly DataType[];
  readonly rows: Rows;
}

interface Scan {
  readonly chunks: Iterator<readonly RawColumn[], void>;
}

const CHUNK_ROWS = duckdb.vector_size();
const MAX_ID = 2 ** 31 - 1;

function storedColumn(batch: Batch, index: number, type: DataType): RawColumn {
  const column = rawColumn(batch, index, type);
  return type.kind === 'number' ? resized(column, decimalWidth(type.precision)) : column;
}

/** Only the columns that the query reads are encoded, or computed if the batch is lazy. */
function* chunksOf({ types, rows }: Relation, wanted: readonly number[]): Generator<RawColumn[], void> {
  for (const batch of rows.batches) {
    if (batch.length > 0 && batch.length <= CHUNK_ROWS) {
      yield wanted.map((i) => storedColumn(batch, i, at(types, i)));
      continue;
    }
    const columns = wanted.map((i) => ({ type: at(types, i), values: batch.column(i) }));
    for (let start = 0; start < batch.length; start += CHUNK_ROWS) {
      yield columns.map(({ type, values }) => encodeColumn(values.slice(start, start + CHUNK_ROWS), type));
    }
  }
}

function scanChunk(info: TableFunctionInfo, output: DataChunk): void {
  const { value: columns = [] } = (duckdb.function_get_init_data(info) as Scan).chunks.next() as {
    value?: readonly RawColumn[];
  };
  duckdb.data_chunk_set_size(output, columns[0]?.length ?? 0);
  for (const [i, column] of columns.entries()) writeVector(duckdb.data_chunk_get_vector(output, i), column);
}

function runCallback({ args, returns, run }: Callback, input: DataChunk, output: Vector, length: number): void {
  const columns = args.map(({ type }, i) => {
    const vector = duckdb.data_chunk_get_vector(input, i + 1);
    return decodeColumn(readVector(vector, layoutOf(duckdb.vector_get_column_type(vector), type), length), type);
  });
  const results = new Array<Value>(length);
  for (let row = 0; row < length; row++) results[row] = run(columns.map((column) => column[row] as Value));
  writeVector(output, encodeColumn(results, returns));
}

export class Bridge {
  private readonly callbacks = new Map<number, { call: Callback; signal: AbortSignal | undefined }>();
  private readonly relations = new Map<number, Relation>();
  private readonly queues = new Map<number, RowWork>();
  private readonly dispatchers = new Map<string, Sql>();
  private readonly deferred: DeferredCalls;
  private readonly ordinals: Ordinals;
  private scanner: Sql | undefined;
  private submitter: Sql | undefined;
  private lastId = 0;

  /** The connection serves registration alone, which would otherwise wait for a running query. */
  constructor(private readonly connection: Connection) {
    this.deferred = new DeferredCalls(connection);
    this.ordinals = new Ordinals(connection);
  }

  attach(signal?: AbortSignal): Attachments {
    const ids: number[] = [];
    const hold = <T>(registry: Map<number, T>, entry: T): number => {
      this.lastId = (this.lastId % MAX_ID) + 1;
      registry.set(this.lastId, entry);
      ids.push(this.lastId);
      return this.lastId;
    };
    const deferred = (call: DeferredCall): Sql => this.deferred.expression(hold(this.deferred.calls, call), call);
    return {
      callback: (call) => sql`${this.dispatcher(call)}(${[hold(this.callbacks, { call, signal }), ...call.args]})`,
      relation: (types, rows) => {
        this.scanner ??= this.registerScanner();
        return sql`${this.scanner}(${hold(this.relations, { types, rows })})`;
      },
      ordinal: () => this.ordinals.expression(hold(this.ordinals.counters, { last: 0 })),
      deferred,
      queue: (work) => {
        this.submitter ??= this.registerSubmitter();
        const id = hold(this.queues, work);
        return {
          submit: (args) => sql`${this.submitter as Sql}(${[id, ...args]})`,
          collect: (number) => deferred(collection(work, number)),
        };
      },
      release: () => {
        for (const id of ids.splice(0)) {
          this.callbacks.delete(id);
          this.relations.delete(id);
          this.ordinals.counters.delete(id);
          this.queues.delete(id);
          this.deferred.forget(id);
        }
      },
    };
  }

  private dispatcher({ returns, volatile }: Callback): Sql {
    const key = `${storageType(returns)} ${volatile}`;
    const known = this.dispatchers.get(key);
    if (known) return known;
    const name = raw(`js${this.dispatchers.size}`);
    registerScalar(this.connection, { name, volatile, returns: logicalType(returns), run: this.dispatch });
    this.dispatchers.set(key, name);
    return name;
  }

  private readonly dispatch: ScalarFunction['run'] = (id, input, output, length) => {
    const { call, signal } = this.callbacks.get(id) ?? fail(new Error('A callback was used after its release'));
    signal?.throwIfAborted();
    runCallback(call, input, output, length);
  };

  private registerSubmitter(): Sql {
    const name = raw('js_submit');
    const run: ScalarFunction['run'] = (id, input, output, length) => {
      const work = this.queues.get(id) ?? fail(new Error('A queue was used after its release'));
      writeVector(output, submitRows(work, readArguments(work.takes, input, length)));
    };
    registerScalar(this.connection, { name, volatile: true, returns: logicalType(ROW_TAG), run });
    return name;
  }

  private registerScanner(): Sql {
    const name = raw('js_rows');
    const scanner = duckdb.create_table_function();
    duckdb.table_function_set_name(scanner, name);
    duckdb.table_function_add_parameter(scanner, duckdb.create_logical_type(duckdb.Type.INTEGER));
    duckdb.table_function_set_bind(
      scanner,
      guarded((info) => this.bindScan(info)),
    );
    duckdb.table_function_supports_projection_pushdown(scanner, true);
    duckdb.table_function_set_init(scanner, (info) => {
      const wanted = Array.from({ length: duckdb.init_get_column_count(info) }, (_, i) =>
        duckdb.init_get_column_index(info, i),
      );
      const scan: Scan = { chunks: chunksOf(duckdb.init_get_bind_data(info) as Relation, wanted) };
      duckdb.init_set_init_data(info, scan);
    });
    duckdb.table_function_set_function(scanner, guarded(scanChunk));
    duckdb.register_table_function(this.connection, scanner);
    duckdb.destroy_table_function_sync(scanner);
    return name;
  }

  private bindScan(info: TableFunctionBindInfo): void {
    const id = duckdb.get_int32(duckdb.bind_get_parameter(info, 0));
    const relation = this.relations.get(id) ?? fail(new Error('A relation was used after its release'));
    for (const [i, type] of relation.types.entries()) duckdb.bind_add_result_column(info, `c${i}`, logicalType(type));
    duckdb.bind_set_cardinality(info, relation.rows.count, true);
    duckdb.bind_set_bind_data(info, relation);
  }
}
