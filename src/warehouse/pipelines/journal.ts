/** The last week's runs of one kind. In a folder, those that have ended are the rows of a table, as JSON. */

import type { CatalogObject } from '../../catalog/objects.js';
import { DAY } from '../../common/durations.js';
import type { RunRecord, Subject } from '../../compiler/pipelines.js';
import { eachRow } from '../../connection/rows.js';
import { quote, type Sql, sql } from '../../engine/sql.js';
import { asSqlError, canceled } from '../../errors/engine.js';
import { VARCHAR } from '../../types/data-type.js';
import type { Services } from '../services.js';

const KEPT = 7 * DAY;

export const subjectOf = ({ catalog }: Services, object: CatalogObject): Subject => ({
  id: object.id,
  owner: object.owner,
  path: catalog.path(object),
});

export function noteFailure(record: RunRecord, cause: unknown): void {
  const { code, message } = asSqlError(cause);
  record.state = code === canceled().code ? 'CANCELLED' : 'FAILED';
  record.error = { code, message };
}

export class Journal<T extends RunRecord> {
  /** In the order of their start. */
  private entries: T[] = [];
  private prunedAt = 0;

  constructor(
    private readonly services: Services,
    private readonly table: Sql,
  ) {}

  get all(): T[] {
    const oldest = this.services.clock.now() - KEPT;
    return this.entries.filter(({ scheduledAt }) => scheduledAt >= oldest);
  }

  async load(): Promise<void> {
    const { engine, catalog } = this.services;
    if (!catalog.persistent) return;
    const create = sql`CREATE TABLE IF NOT EXISTS ${this.table} (time BIGINT, record VARCHAR)`;
    const rows = await engine.query(sql`${create}; SELECT record FROM ${this.table} ORDER BY time, rowid`, [VARCHAR]);
    this.entries = [...eachRow(rows)].map(([record]) => JSON.parse(record as string));
  }

  /** For a snapshot. It returns the function that forgets every later run. */
  mark(): () => Promise<void> {
    const { engine, catalog, clock } = this.services;
    const [entries, time] = [[...this.entries], clock.now()];
    return async () => {
      this.entries = [...entries];
      if (catalog.persistent) await engine.run(sql`DELETE FROM ${this.table} WHERE time > ${time}`);
    };
  }

  begin(entry: T): void {
    this.entries.push(entry);
  }

  async end(entry: T): Promise<void> {
    const { engine, catalog, clock } = this.services;
    const now = clock.now();
    entry.completedAt = now;
    const statements = [sql`INSERT INTO ${this.table} VALUES (${entry.scheduledAt}, ${quote(JSON.stringify(entry))})`];
    if (now - this.prunedAt > DAY) {
      this.prunedAt = now;
      this.entries = this.all;
      statements.push(sql`DELETE FROM ${this.table} WHERE time < ${now - KEPT}`);
    }
    if (catalog.persistent) await engine.runAtomically(statements);
  }
}
