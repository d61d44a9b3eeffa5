/** Numbers commits, remembers their times and statements, and keeps tables' histories for their retention time. */

import type { Catalog, CatalogCommit } from '../../catalog/catalog.js';
import type { Table } from '../../catalog/objects.js';
import { historyName, tableName } from '../../catalog/physical.js';
import { DAY, HOUR } from '../../common/durations.js';
import type { TableChange } from '../../compiler/dml/change.js';
import { eachRow } from '../../connection/rows.js';
import type { Engine } from '../../engine/engine.js';
import { quote, type Sql, sql } from '../../engine/sql.js';
import { at } from '../../errors/sql-error.js';
import { INTEGER, VARCHAR } from '../../types/data-type.js';
import type { Clock } from '../clock.js';
import { Queue } from '../queue.js';
import { LoadHistory, type LoadState } from './load-history.js';
import { rewrites } from './row-writes.js';

const PRUNING_INTERVAL = HOUR;

/** One statement of one commit. In a folder, these are the rows of the table `commits`. */
export interface Entry {
  readonly number: number;
  /** Milliseconds since 1970. It rises with the number. */
  readonly time: number;
  readonly queryId: string;
}

export interface Commit {
  readonly changes: readonly TableChange[];
  readonly queryIds: readonly string[];
  readonly signal?: AbortSignal | undefined;
}

/** What a snapshot keeps of the log. */
export interface LogState {
  readonly entries: readonly Entry[];
  readonly histories: ReadonlySet<string>;
  readonly loads: LoadState;
}

export class CommitLog {
  onCommit: (() => void) | undefined;
  /** The time of the last commit before the warehouse opened. */
  recoveredTime = 0;
  readonly loads: LoadHistory;
  /** The commits to one table follow each other, so they become visible in the order of their numbers. */
  private readonly queue = new Queue<number>();
  /** The number of the commit under way, by table. */
  private readonly underWay = new Map<number, number>();
  /** The number of the latest commit that has begun since the warehouse opened, by table. */
  private readonly lastBegun = new Map<number, number>();
  /** No other table has had a later commit. */
  private recoveredNumber = 0;
  private readonly histories = new Set<string>();
  /** In the order of their numbers. */
  private entries: Entry[] = [];
  private lastNumber = 0;
  private prunedAt: number;

  private constructor(
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    private readonly clock: Clock,
  ) {
    this.prunedAt = clock.now();
    this.loads = new LoadHistory(catalog);
    catalog.onRemoval((id) => {
      this.lastBegun.delete(id);
      this.histories.delete(historyName({ id }));
    });
  }

  static async open(engine: Engine, catalog: Catalog, clock: Clock): Promise<CommitLog> {
    const log = new CommitLog(engine, catalog, clock);
    if (catalog.persistent) await log.recover();
    return log;
  }

  hasHistory(table: Table): boolean {
    return this.histories.has(historyName(table));
  }

  keepHistory(table: Table): Promise<void> {
    return this.queue.run([table.id], () => this.createHistory(table));
  }

  /** A number such that every commit up to it that changes one of these tables has finished. */
  settled(tables: readonly number[]): number {
    const unfinished = tables.flatMap((id) => this.underWay.get(id) ?? []);
    return Math.min(this.entries.at(-1)?.number ?? 0, Math.min(...unfinished) - 1);
  }

  /** If so, the table is surely as that commit left it. */
  isUntouchedSince(table: number, commit: number): boolean {
    return (this.lastBegun.get(table) ?? this.recoveredNumber) <= commit;
  }

  entryOf(queryId: string): Entry | undefined {
    return this.entries.findLast((entry) => entry.queryId === queryId);
  }

  /** The number of the last commit made by then. */
  numberAt(time: number): number {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (at(this.entries, middle).time <= time) low = middle + 1;
      else high = middle;
    }
    return this.entries[low - 1]?.number ?? 0;
  }

  /** Numbers a commit, and has `run` apply its changes in one transaction with the statements that record it. */
  async commit<T>(
    { changes, queryIds, signal }: Commit,
    run: (statements: Sql[], number: number) => Promise<T>,
  ): Promise<T> {
    if (this.clock.now() - this.prunedAt > PRUNING_INTERVAL) await this.prune();
    const ids = changes.map(({ table }) => table.id);
    const write = async (): Promise<T> => {
      for (const change of changes) if (rewrites(change)) await this.createHistory(change.table);
      const [number, time] = [++this.lastNumber, this.clock.tick()];
      const entries = queryIds.map((queryId) => ({ number, time, queryId }));
      for (const id of ids) {
        this.underWay.set(id, number);
        this.lastBegun.set(id, number);
      }
      const result = await run([...this.storing(entries), ...this.loads.statements(changes)], number);
      // A later commit, to another table, may have finished first.
      const later = this.entries.splice(this.entries.findLastIndex((entry) => entry.number < number) + 1);
      for (const entry of [...entries, ...later]) this.entries.push(entry);
      this.loads.apply(changes);
      for (const id of ids) this.catalog.touch(id);
      return result;
    };
    const finish = (): void => {
      for (const id of ids) this.underWay.delete(id);
      this.onCommit?.();
    };
    return this.queue.run(ids, () => write().finally(finish), signal);
  }

  /** Runs `work` while no commit to any existing table is under way. */
  pausing<T>(work: () => Promise<T>): Promise<T> {
    const tables = [...this.catalog.all()].filter(({ kind }) => kind === 'table').map(({ id }) => id);
    return this.queue.run(tables, work);
  }

  state(): LogState {
    return { entries: [...this.entries], histories: new Set(this.histories), loads: this.loads.state() };
  }

  /** Plans a return to an earlier state. Numbering goes on from the latest commit. */
  planReturn({ entries, histories, loads }: LogState): CatalogCommit {
    const kept = entries.findLastIndex((entry, i) => entry === this.entries[i]) + 1;
    const forget = sql`DELETE FROM commits WHERE number > ${entries[kept - 1]?.number ?? 0}`;
    const regain = kept < entries.length ? this.storing(entries.slice(kept)) : [];
    return {
      statements: this.catalog.persistent ? [forget, ...regain, ...this.loads.storing(loads)] : [],
      apply: () => {
        this.entries = [...entries];
        // Tables that had been removed may be back.
        this.recoveredNumber = this.lastNumber;
        this.loads.returnTo(loads);
        this.histories.clear();
        for (const name of histories) this.histories.add(name);
      },
    };
  }

  private storing(entries: readonly Entry[]): Sql[] {
    if (!this.catalog.persistent) return [];
    const rows = entries.map(({ number, time, queryId }) => sql`(${number}, ${time}, ${quote(queryId)})`);
    return [sql`INSERT INTO commits VALUES ${rows}`];
  }

  private async createHistory(table: Table): Promise<void> {
    if (this.hasHistory(table)) return;
    const name = historyName(table);
    await this.engine.run(sql`CREATE TABLE ${name} AS SELECT 0::BIGINT AS died, * FROM ${tableName(table)} LIMIT 0`);
    this.histories.add(name);
  }

  private async recover(): Promise<void> {
    const { engine } = this;
    await engine.run(sql`CREATE TABLE IF NOT EXISTS commits (number BIGINT, time BIGINT, query_id VARCHAR)`);
    const stored = await engine.query(sql`FROM commits ORDER BY number`, [INTEGER, INTEGER, VARCHAR]);
    for (const [number, time, queryId] of eachRow(stored)) {
      this.entries.push({ number: Number(number), time: Number(time), queryId: queryId as string });
    }
    this.recoveredNumber = this.entries.at(-1)?.number ?? 0;
    this.lastNumber = this.recoveredNumber;
    this.recoveredTime = this.entries.at(-1)?.time ?? 0;
    this.clock.advanceTo(this.recoveredTime);
    const names = await engine.query(sql`SELECT table_name FROM duckdb_tables() WHERE table_name LIKE 'h%'`, [VARCHAR]);
    for (const [name] of eachRow(names)) this.histories.add(name as string);
    await this.loads.recover(engine);
    await this.prune();
  }

  /** Forgets the versions that are past their table's retention time and that no stream needs, and the commits that no table needs. */
  private async prune(): Promise<void> {
    const now = this.clock.now();
    this.prunedAt = now;
    let oldestNeeded = this.lastNumber;
    for (const table of [...this.catalog.all()]) {
      if (table.kind !== 'table') continue;
      // A statement that found a moment within the retention time may still be running.
      const retained = this.numberAt(now - this.catalog.retentionDays(table) * DAY - PRUNING_INTERVAL);
      oldestNeeded = Math.min(oldestNeeded, retained);
      const readers = this.catalog
        .ofKind('stream')
        .filter(({ lapsed, tables }) => !lapsed && tables.includes(table.id));
      const horizon = Math.min(retained, ...readers.map(({ offset }) => offset.commit));
      if (!this.hasHistory(table) || horizon === 0) continue;
      const forget = sql`DELETE FROM ${historyName(table)} WHERE died <= ${horizon}`;
      // The table may be altered or dropped meanwhile; the next pruning makes up for a failure.
      await this.queue.run([table.id], () => this.engine.run(forget)).catch(() => undefined);
    }
    // The last commit always stays, so that numbering continues from it.
    oldestNeeded = Math.min(oldestNeeded, this.entries.at(-1)?.number ?? 0);
    if (oldestNeeded <= (this.entries[0]?.number ?? 0)) return;
    this.entries = this.entries.filter(({ number }) => number >= oldestNeeded);
    if (this.catalog.persistent) await this.engine.run(sql`DELETE FROM commits WHERE number < ${oldestNeeded}`);
  }
}
