/** The committed load records of every table. In a folder they are also the rows of the table `loads`. */

import type { Catalog } from '../../catalog/catalog.js';
import type { TableChange } from '../../compiler/dml/change.js';
import { eachRow } from '../../connection/rows.js';
import type { Engine } from '../../engine/engine.js';
import { quote, type Sql, sql } from '../../engine/sql.js';
import { afterEvents, type LoadRecord } from '../../files/loads.js';
import { INTEGER, VARCHAR } from '../../types/data-type.js';
import { Queue } from '../queue.js';

export type LoadState = ReadonlyMap<number, readonly LoadRecord[]>;

function storing(table: number, records: readonly LoadRecord[]): Sql[] {
  const rows = records.map((record) => sql`(${table}, ${record.pipe ?? sql`NULL`}, ${quote(JSON.stringify(record))})`);
  return rows.length > 0 ? [sql`INSERT INTO loads VALUES ${rows}`] : [];
}

export class LoadHistory {
  /** Loads into one table take turns, so that no two choose the same file. */
  readonly turns = new Queue<number>();
  private byTable = new Map<number, readonly LoadRecord[]>();

  constructor(private readonly catalog: Catalog) {
    catalog.onRemoval((id) => this.byTable.delete(id));
  }

  of(table: number): readonly LoadRecord[] {
    return this.byTable.get(table) ?? [];
  }

  /** The statements that commit with the changes' rows. */
  statements(changes: readonly TableChange[]): Sql[] {
    if (!this.catalog.persistent) return [];
    return changes.flatMap(({ table: { id }, loads = [] }) => [
      ...(loads.includes('truncated') && this.of(id).length > 0
        ? [sql`DELETE FROM loads WHERE table_id = ${id} AND pipe_id IS NULL`]
        : []),
      ...storing(id, afterEvents([], loads)),
    ]);
  }

  apply(changes: readonly TableChange[]): void {
    for (const { table, loads } of changes)
      if (loads?.length) this.byTable.set(table.id, afterEvents(this.of(table.id), loads));
  }

  state(): LoadState {
    return new Map(this.byTable);
  }

  /** The statements that store an earlier state, to which `returnTo` then goes back. */
  storing(state: LoadState): Sql[] {
    return [sql`DELETE FROM loads`, ...[...state].flatMap(([table, records]) => storing(table, records))];
  }

  returnTo(state: LoadState): void {
    this.byTable = new Map(state);
  }

  async recover(engine: Engine): Promise<void> {
    await engine.run(sql`CREATE TABLE IF NOT EXISTS loads (table_id BIGINT, pipe_id BIGINT, record VARCHAR)`);
    const stored = new Map<number, LoadRecord[]>();
    for (const [id, record] of eachRow(
      await engine.query(sql`SELECT table_id, record FROM loads`, [INTEGER, VARCHAR]),
    )) {
      const records = stored.get(Number(id)) ?? [];
      records.push(JSON.parse(record as string));
      stored.set(Number(id), records);
    }
    const gone = [...stored.keys()].filter((id) => !this.catalog.record(id));
    if (gone.length > 0) await engine.run(sql`DELETE FROM loads WHERE table_id IN (${gone})`);
    this.byTable = new Map([...stored].filter(([id]) => this.catalog.record(id)));
  }
}
