/**
 * Committed rows and their history. This is part of the stored format:
 *
 * - `commits` has a row for each statement of each commit: the commit's number, its time and the query id.
 * - A row's id is the number of the commit that inserted it, times 2^32, plus an ordinal. An update keeps it.
 * - A table's history holds each version of a row that a commit replaced or deleted; `died` is that commit's number.
 */

import type { Catalog } from '../../catalog/catalog.js';
import type { Table } from '../../catalog/objects.js';
import { columnName, historyName, ROW_ID, tableName } from '../../catalog/physical.js';
import type { TableChange } from '../../compiler/dml/change.js';
import { eachRow } from '../../connection/rows.js';
import type { Engine } from '../../engine/engine.js';
import { EMPTY, joinSql, quote, type Sql, sql } from '../../engine/sql.js';
import { INTEGER, VARCHAR } from '../../types/data-type.js';
import type { Clock } from '../clock.js';
import { Queue } from '../queue.js';

export const DAY = 86_400_000;
const PRUNING_INTERVAL = DAY / 24;

/** Where the ids of the rows that a commit inserts begin. */
export const firstRowId = (commit: number): bigint => BigInt(commit) << 32n;

/** The rows of a table's creation count as commit 0. */
export const insertRows = (table: Table, commit: number, select: Sql): Sql =>
  sql`INSERT INTO ${tableName(table)} SELECT ${firstRowId(commit)} + row_number() OVER (), * FROM (${select})`;

/** The ids of the rows that a change replaces or deletes, if it does either. */
export function touchedRows({ updates, deletes }: TableChange): Sql | 'all' | undefined {
  if (deletes === 'all') return deletes;
  const selects = [updates && sql`SELECT ${ROW_ID} FROM (${updates.rows})`, deletes].filter((select) => !!select);
  return selects.length > 0 ? joinSql(selects as Sql[], ' UNION ALL ') : undefined;
}

export const whereRowIn = (ids: Sql | 'all'): Sql => (ids === 'all' ? EMPTY : sql` WHERE ${ROW_ID} IN (${ids})`);

/** The statements, in order, that apply a change to a table and its history. */
function applyChange(change: TableChange, commit: number): Sql[] {
  const { table, inserts, updates, deletes } = change;
  const name = tableName(table);
  const touched = touchedRows(change);
  const steps: Sql[] = [];
  if (touched) {
    steps.push(sql`INSERT INTO ${historyName(table)} SELECT ${commit}, * FROM ${name}${whereRowIn(touched)}`);
  }
  if (deletes) steps.push(sql`DELETE FROM ${name}${whereRowIn(deletes)}`);
  if (updates) {
    const assignments = updates.columns.map(columnName).map((column) => sql`${column} = u.${column}`);
    steps.push(sql`UPDATE ${name} SET ${assignments} FROM (${updates.rows}) u WHERE ${name}.${ROW_ID} = u.${ROW_ID}`);
  }
  if (inserts) steps.push(insertRows(table, commit, inserts));
  return steps;
}

export interface Commit {
  readonly changes: readonly TableChange[];
  readonly queryIds: readonly string[];
  readonly signal?: AbortSignal | undefined;
}

export class CommitLog {
  /** The commits to one table follow each other, so they become visible in the order of their numbers. */
  private readonly queue = new Queue<number>();
  private readonly histories = new Set<string>();
  private lastNumber = 0;
  private prunedAt: number;

  private constructor(
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    private readonly clock: Clock,
  ) {
    this.prunedAt = clock.now();
  }

  static async open(engine: Engine, catalog: Catalog, clock: Clock): Promise<CommitLog> {
    const log = new CommitLog(engine, catalog, clock);
    await engine.run(sql`CREATE TABLE IF NOT EXISTS commits (number BIGINT, time BIGINT, query_id VARCHAR)`);
    if (catalog.persistent) await log.recover();
    return log;
  }

  hasHistory(table: Table): boolean {
    return this.histories.has(historyName(table));
  }

  /** Numbers a commit and has `run` execute its steps, in order and as one statement. */
  async commit<T>({ changes, queryIds, signal }: Commit, run: (steps: Sql[]) => Promise<T>): Promise<T> {
    if (this.clock.now() - this.prunedAt > PRUNING_INTERVAL) await this.prune();
    const ids = changes.map(({ table }) => table.id);
    const write = async (): Promise<T> => {
      for (const change of changes) if (touchedRows(change)) await this.createHistory(change.table);
      const [number, time] = [++this.lastNumber, this.clock.tick()];
      const entries = queryIds.map((queryId) => sql`(${number}, ${time}, ${quote(queryId)})`);
      const steps = changes.flatMap((change) => applyChange(change, number));
      const result = await run([sql`INSERT INTO commits VALUES ${entries}`, ...steps]);
      for (const id of ids) this.catalog.touch(id);
      return result;
    };
    return this.queue.run(ids, write, signal);
  }

  private async createHistory(table: Table): Promise<void> {
    if (this.hasHistory(table)) return;
    const name = historyName(table);
    await this.engine.run(sql`CREATE TABLE ${name} AS SELECT 0::BIGINT AS died, * FROM ${tableName(table)} LIMIT 0`);
    this.histories.add(name);
  }

  private async recover(): Promise<void> {
    const last = await this.engine.query(sql`SELECT coalesce(max(number), 0) FROM commits`, [INTEGER]);
    this.lastNumber = Number([...eachRow(last)][0]?.[0]);
    const names = await this.engine.query(sql`SELECT table_name FROM duckdb_tables() WHERE table_name LIKE 'h%'`, [
      VARCHAR,
    ]);
    for (const [name] of eachRow(names)) this.histories.add(name as string);
    await this.prune();
  }

  /** Forgets the versions that are older than their table's retention time, and the commits that no table needs. */
  private async prune(): Promise<void> {
    const now = this.clock.now();
    this.prunedAt = now;
    const lastBefore = (days: number): Sql => sql`(SELECT max(number) FROM commits WHERE time < ${now - days * DAY})`;
    let longest = 1;
    for (const table of [...this.catalog.all()]) {
      if (table.kind !== 'table') continue;
      const days = this.catalog.retentionDays(table);
      longest = Math.max(longest, days);
      if (!this.hasHistory(table) || table.createdAt > now - days * DAY) continue;
      const forget = sql`DELETE FROM ${historyName(table)} WHERE died <= ${lastBefore(days)}`;
      // The table may be altered or dropped meanwhile; the next pruning makes up for a failure.
      await this.queue.run([table.id], () => this.engine.run(forget)).catch(() => undefined);
    }
    await this.engine.run(sql`DELETE FROM commits WHERE number < ${lastBefore(longest)}`);
  }
}
