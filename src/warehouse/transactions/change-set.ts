/**
 * The changes that an open transaction has made to one table, in a private table in memory. A committed row appears
 * under its own id, with its new values or marked `gone`; a new row has a negative id until the commit numbers it.
 */

import type { Table, TableColumn } from '../../catalog/objects.js';
import { columnDefinition, columnName, ROW_ID, tableName } from '../../catalog/physical.js';
import type { TableChange } from '../../compiler/dml/change.js';
import { SCRATCH } from '../../engine/engine.js';
import { raw, type Sql, sql } from '../../engine/sql.js';
import { firstRowId, touchedRows, whereRowIn } from './commit-log.js';

const LOWEST_ROW_ID = -(2n ** 62n);

export interface Staging {
  /** Named queries to compute before the steps. */
  readonly prepared: readonly (readonly [name: Sql, query: Sql])[];
  readonly steps: readonly Sql[];
}

export class ChangeSet {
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
    const committed =
      this.hasDeletes || this.updated.size > 0 ? sql` ANTI JOIN ${this.name} USING (${ROW_ID})` : raw('');
    const own = sql`SELECT ${ROW_ID}, ${this.columns} FROM ${this.name} WHERE NOT gone`;
    return sql`(SELECT * FROM ${tableName(this.table)}${committed} UNION ALL ${own})`;
  }

  /** How to add a statement's change. If the statement fails, the commit only does some needless work. */
  stage(change: TableChange): Staging {
    const { inserts, updates, deletes } = change;
    const touched = touchedRows(change);
    const prepared: [Sql, Sql][] = [];
    const steps: Sql[] = [];
    if (touched) {
      const versions = sql`versions${this.table.id}`;
      prepared.push([versions, this.newVersions(change)]);
      steps.push(sql`DELETE FROM ${this.name}${whereRowIn(touched)}`, sql`INSERT INTO ${this.name} FROM ${versions}`);
    }
    if (inserts) {
      const first = LOWEST_ROW_ID + firstRowId(this.statements++);
      steps.push(sql`INSERT INTO ${this.name} SELECT false, ${first} + row_number() OVER (), * FROM (${inserts})`);
    }
    for (const column of updates?.columns ?? []) this.updated.set(column.id, column);
    this.hasInserts ||= inserts !== undefined;
    this.hasDeletes ||= deletes !== undefined;
    return { prepared, steps };
  }

  /** The net change, for the commit. */
  get change(): TableChange {
    const { table, name, columns } = this;
    const updated = [...this.updated.values()];
    return {
      table,
      inserts: this.hasInserts
        ? sql`SELECT ${columns} FROM ${name} WHERE ${ROW_ID} < 0 AND NOT gone ORDER BY ${ROW_ID}`
        : undefined,
      updates:
        updated.length > 0
          ? { columns: updated, rows: sql`SELECT * FROM ${name} WHERE ${ROW_ID} >= 0 AND NOT gone` }
          : undefined,
      deletes: this.hasDeletes ? sql`SELECT ${ROW_ID} FROM ${name} WHERE ${ROW_ID} >= 0 AND gone` : undefined,
    };
  }

  /** The rows of the change set that stand for the rows which a statement updates or deletes. */
  private newVersions({ updates, deletes }: TableChange): Sql {
    const blanks = this.columns.map(() => raw('NULL'));
    // Deleting everything empties the change set, so even the rows that were gone already are marked anew.
    const deleted = deletes === 'all' ? tableName(this.table) : sql`(${deletes ?? []})`;
    const gone = sql`SELECT true, ${ROW_ID}, ${blanks} FROM ${deleted}`;
    if (!updates) return gone;
    const values = this.table.columns.map((column) =>
      updates.columns.some(({ id }) => id === column.id) ? sql`u.${columnName(column)}` : sql`t.${columnName(column)}`,
    );
    const kept = sql`SELECT false, ${ROW_ID}, ${values} FROM ${this.scan()} t JOIN (${updates.rows}) u USING (${ROW_ID})`;
    return deletes ? sql`${kept} UNION ALL ${gone}` : kept;
  }
}
