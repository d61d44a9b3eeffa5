/**
 * The changes that an open transaction has made to one table, in a private table in memory. A committed row appears
 * under its own id, with its new values or marked `gone`; a new row has a negative id until the commit numbers it.
 */

import type { Table, TableColumn } from '../../catalog/objects.js';
import { columnDefinition, columnName, ROW_ID, tableName } from '../../catalog/physical.js';
import type { Rowwise, TableChange } from '../../compiler/dml/change.js';
import { SCRATCH } from '../../engine/engine.js';
import { EMPTY, type Sql, sql } from '../../engine/sql.js';
import type { LoadEvent } from '../../files/loads.js';
import { among, firstRowId, updateRows } from './row-writes.js';

const LOWEST_ROW_ID = -(2n ** 62n);

export class ChangeSet {
  /** Of the statements that have succeeded. */
  loads: readonly LoadEvent[] = [];
  private readonly name: Sql;
  private readonly columns: readonly Sql[];
  private readonly updated = new Map<number, TableColumn>();
  private statements = 0;
  private hasInserts = false;
  private hasDeletes = false;

  constructor(
    readonly table: Table,
    transactionId: bigint,
  ) {
    this.name = sql`${SCRATCH}.d${transactionId}_${table.id}`;
    this.columns = table.columns.map(columnName);
  }

  get create(): Sql {
    return sql`CREATE TABLE ${this.name} (gone BOOLEAN, ${ROW_ID} BIGINT, ${this.table.columns.map(columnDefinition)})`;
  }

  get drop(): Sql {
    return sql`DROP TABLE ${this.name}`;
  }

  /** A FROM item for the table as the transaction sees it. */
  scan(): Sql {
    const committed = this.hasDeletes || this.updated.size > 0 ? sql` ANTI JOIN ${this.name} USING (${ROW_ID})` : EMPTY;
    const own = sql`SELECT ${ROW_ID}, ${this.columns} FROM ${this.name} WHERE NOT gone`;
    return sql`(SELECT * FROM ${tableName(this.table)}${committed} UNION ALL ${own})`;
  }

  /** The statements that add a change. If they fail, the commit only does some needless work. */
  add(change: TableChange): Sql[] {
    const { inserts, updates, deletes, rowwise } = change;
    const steps = rowwise && this.isEmpty ? [this.firstStep(rowwise)] : this.stepsFor(change);
    for (const column of updates?.columns ?? []) this.updated.set(column.id, column);
    this.hasInserts ||= inserts !== undefined;
    this.hasDeletes ||= deletes !== undefined;
    return steps;
  }

  get isEmpty(): boolean {
    return !this.hasInserts && !this.hasDeletes && this.updated.size === 0;
  }

  /** With nothing here yet, the statement reads committed rows alone, and so needs no staging. */
  private firstStep({ matches, updated }: Rowwise): Sql {
    return updated
      ? sql`INSERT INTO ${this.name} SELECT false, * FROM (${updated})`
      : sql`INSERT INTO ${this.name} (gone, ${ROW_ID}) SELECT true, #1 FROM (SELECT * ${matches})`;
  }

  private stepsFor({ inserts, updates, deletes }: TableChange): Sql[] {
    const { name } = this;
    const committed = tableName(this.table);
    const steps: Sql[] = [];
    if (deletes) {
      const gone = sql`SELECT true, ${ROW_ID} FROM ${deletes === 'all' ? committed : deletes}`;
      steps.push(sql`DELETE FROM ${name}${among(deletes)}`, sql`INSERT INTO ${name} (gone, ${ROW_ID}) ${gone}`);
    }
    if (updates) {
      const untouched = sql`SELECT false, * FROM ${committed} ANTI JOIN ${name} USING (${ROW_ID})${among(updates.rows)}`;
      steps.push(sql`INSERT INTO ${name} ${untouched}`, updateRows(name, updates));
    }
    if (inserts) {
      const first = LOWEST_ROW_ID + firstRowId(this.statements++);
      steps.push(sql`INSERT INTO ${this.name} SELECT false, ${first} + row_number() OVER (), * FROM (${inserts})`);
    }
    return steps;
  }

  /** The net change, for the commit. */
  get change(): TableChange {
    const { table, name, columns } = this;
    const updated = [...this.updated.values()];
    // Rows lie in the order of their ids, unless an update has moved some.
    const order = updated.length > 0 ? sql` ORDER BY ${ROW_ID}` : EMPTY;
    return {
      table,
      loads: this.loads,
      inserts: this.hasInserts
        ? sql`SELECT ${columns} FROM ${name} WHERE ${ROW_ID} < 0 AND NOT gone${order}`
        : undefined,
      updates:
        updated.length > 0
          ? { columns: updated, rows: sql`(FROM ${name} WHERE ${ROW_ID} >= 0 AND NOT gone)` }
          : undefined,
      deletes: this.hasDeletes ? sql`(FROM ${name} WHERE ${ROW_ID} >= 0 AND gone)` : undefined,
    };
  }
}
