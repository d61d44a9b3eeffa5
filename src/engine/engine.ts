/** DuckDB, locked down, behind a pool of connections. Every call may use another connection, so none keeps state. */

import { join } from 'node:path';
import type { Connection, Database } from '@duckdb/node-bindings';
import type { Batch, Rows, Spool } from '../connection/rows.js';
import { canceled, folderInUse, folderUnreadable } from '../errors/engine.js';
import type { DataType } from '../types/data-type.js';
import { type Appended, append } from './append.js';
import { type Attachments, Bridge } from './bridge.js';
import { duckdb } from './duckdb.js';
import { EngineConnection, type Executor } from './engine-connection.js';
import { type Folder, holdFolder, newSpillName, removeOldSpills, temporaryFolder } from './folder.js';
import { type Operator, PROFILE_SETTINGS, profiled } from './profile.js';
import type { Gather } from './raw-batch.js';
import { openSpool, spooled } from './spool.js';
import { joinSql, quote, raw, type Sql, sql } from './sql.js';
import { startTrimming } from './trimming.js';

export type { Attachments, Callback } from './bridge.js';
export type { CallQueue } from './call-queue.js';
export type { Executor } from './engine-connection.js';

/** An attached database in memory, for tables that must not outlive the process. A transaction writes to only one. */
export const SCRATCH = raw('scratch');

const SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
};

const lockDown = (dir: string): Sql => sql`
  ATTACH ':memory:' AS ${SCRATCH};
  SET GLOBAL TimeZone = 'UTC';
  SET allowed_directories = [${quote(dir)}];
  SET enable_external_access = false;
  SET allowed_configs = [${PROFILE_SETTINGS}, 'streaming_buffer_size', 'memory_limit'];
  SET lock_configuration = true`;

function memoryLimit(): string | undefined {
  const megabytes = Math.trunc(Number(process.env.QUINZEE_MEMORY_MB));
  return megabytes > 0 ? `${megabytes}MiB` : undefined;
}

async function openDatabase(file: string, { path }: Folder, spill: string): Promise<Database> {
  const config = duckdb.create_config();
  const size = memoryLimit();
  const limit = size ? { memory_limit: size } : {};
  for (const [name, value] of Object.entries({ ...SETTINGS, ...limit, temp_directory: join(path, spill) })) {
    duckdb.set_config(config, name, value);
  }
  try {
    return await duckdb.open(file, config);
  } catch (error) {
    throw String(error).includes('Could not set lock') ? folderInUse(path) : folderUnreadable(path, error);
  }
}

async function undoingFailure<T>(connection: Executor, work: (connection: Executor) => Promise<T>): Promise<T> {
  try {
    return await work(connection);
  } catch (error) {
    // A failed COMMIT has already ended the transaction, and then ROLLBACK fails too.
    await connection.run(sql`ROLLBACK`).catch(() => undefined);
    throw error;
  }
}

export interface QueryOptions {
  readonly gather?: Gather | undefined;
  readonly onProfile?: ((operators: readonly Operator[]) => void) | undefined;
}

export class Engine implements Executor {
  private readonly bridge: Bridge;
  private readonly idle: EngineConnection[] = [];
  private readonly busy = new Set<EngineConnection>();
  private readonly pending = new Set<Promise<unknown>>();
  private closing: Promise<void> | undefined;

  private constructor(
    private readonly database: Database,
    private readonly registrar: Connection,
    private readonly folder: Folder,
    private readonly isPersistent: boolean,
  ) {
    this.bridge = new Bridge(registrar);
  }

  /** Opens the warehouse in `dir`, creating it if need be, or else a new one in memory. */
  static async open({ dir }: { readonly dir?: string | undefined } = {}): Promise<Engine> {
    const folder = dir === undefined ? temporaryFolder() : holdFolder(dir);
    try {
      const [file, spill] = [dir === undefined ? ':memory:' : join(folder.path, 'warehouse.db'), newSpillName()];
      const database = await openDatabase(file, folder, spill);
      removeOldSpills(folder, spill);
      const engine = new Engine(database, await duckdb.connect(database), folder, dir !== undefined);
      await engine.run(lockDown(folder.path));
      return engine;
    } catch (error) {
      folder.release();
      throw error;
    }
  }

  /** The only folder whose files DuckDB may touch. For a warehouse in memory it is removed on closing. */
  get dir(): string {
    return this.folder.path;
  }

  run(statement: Sql, signal?: AbortSignal): Promise<number> {
    return this.borrow((connection) => connection.run(statement, signal));
  }

  query(
    query: Sql,
    types: readonly DataType[],
    signal?: AbortSignal,
    { gather, onProfile }: QueryOptions = {},
  ): Promise<Rows> {
    return this.borrow((connection) => {
      const run = (): Promise<Rows> => connection.query(query, types, signal, gather);
      return onProfile ? profiled(connection, this.dir, run, onProfile) : run();
    });
  }

  /** Gathers rows that may be too many to hold in memory. */
  readonly spool: Gather = (source, types) => spooled(source, types, this.dir);

  /** Holds a connection until the reader has finished or returned, which closing the engine waits for. */
  async *stream(query: Sql, types: readonly DataType[], signal?: AbortSignal): AsyncGenerator<Batch> {
    let giveBack = (): void => {};
    const connection = await new Promise<EngineConnection>((lend, refuse) => {
      const hold = (lent: EngineConnection) =>
        new Promise<void>((resolve) => {
          giveBack = resolve;
          lend(lent);
        });
      this.borrow(hold).catch(refuse);
    });
    try {
      yield* connection.stream(query, types, signal);
    } finally {
      giveBack();
    }
  }

  /** Says whether it added the rows. It does so only while DuckDB is idle, since this thread must wait for no lock. */
  appendIfIdle(table: Sql, columns: Appended): boolean {
    const connection = this.idle.at(-1);
    if (!connection || this.pending.size > 0 || this.closing) return false;
    append(connection.handle, table, columns);
    return true;
  }

  /** Commits all of the statements or none, in one round trip. */
  async runAtomically(statements: readonly Sql[], signal?: AbortSignal): Promise<void> {
    if (statements.length === 0) return;
    const script = joinSql(statements, '; ');
    // A lone statement is a transaction already, and a cheaper one.
    if (!script.includes(';')) await this.run(script, signal);
    else await this.rollingBack((connection) => connection.run(sql`BEGIN; ${script}; COMMIT`, signal));
  }

  /**
   * Commits what `work` does, unless it throws. It must let every failure through, since DuckDB abandons a
   * transaction at its first, and must make its attachments beforehand, since the transaction sees no later ones.
   */
  transaction<T>(work: (transaction: Executor) => Promise<T>): Promise<T> {
    return this.rollingBack(async (connection) => {
      await connection.run(sql`BEGIN`);
      const result = await work(connection);
      await connection.run(sql`COMMIT`);
      return result;
    });
  }

  /** For work that spans transactions. However it ends, `cleanUp` must leave the connection as it was. */
  withConnection<T>(cleanUp: Sql, work: (connection: Executor) => Promise<T>): Promise<T> {
    return this.borrow(async (connection) => {
      try {
        return await undoingFailure(connection, work);
      } finally {
        // This fails only when the warehouse is closing.
        await connection.run(cleanUp).catch(() => undefined);
      }
    });
  }

  /** Starts the set of callbacks and relations of one statement. Callbacks stop once the signal aborts. */
  attach(signal?: AbortSignal): Attachments {
    return this.bridge.attach(signal);
  }

  /** For a bulk of rows on their way in. While it holds many, a warehouse in a folder is kept small in memory. */
  openSpool(): Spool {
    return openSpool(this.dir, () => this.keepSmall());
  }

  /** Keeps a warehouse in a folder small in memory, until the function that it returns is called. */
  keepSmall(): (() => void) | undefined {
    const size = memoryLimit();
    const restore = size ? sql`SET memory_limit = ${quote(size)}` : sql`RESET memory_limit`;
    return this.isPersistent ? startTrimming(this, SCRATCH, restore) : undefined;
  }

  /** Cancels what is running, waits for it, and lets go of the folder. */
  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  private async shutDown(): Promise<void> {
    for (const connection of this.busy) connection.interrupt();
    await Promise.allSettled(this.pending);
    for (const { handle } of this.idle) duckdb.disconnect_sync(handle);
    duckdb.disconnect_sync(this.registrar);
    duckdb.close_sync(this.database);
    this.folder.release();
  }

  private rollingBack<T>(work: (connection: Executor) => Promise<T>): Promise<T> {
    return this.borrow((connection) => undoingFailure(connection, work));
  }

  private async borrow<T>(work: (connection: EngineConnection) => Promise<T>): Promise<T> {
    if (this.closing) throw canceled();
    const loan = this.lend(work);
    this.pending.add(loan);
    try {
      return await loan;
    } finally {
      this.pending.delete(loan);
    }
  }

  private async lend<T>(work: (connection: EngineConnection) => Promise<T>): Promise<T> {
    const connection = this.idle.pop() ?? new EngineConnection(await duckdb.connect(this.database));
    this.busy.add(connection);
    try {
      if (this.closing) throw canceled();
      return await work(connection);
    } finally {
      this.busy.delete(connection);
      this.idle.push(connection);
    }
  }
}
