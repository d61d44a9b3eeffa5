/** The catalog, rows, Time Travel history and sequence positions of one moment, and the way back to them. */

import type { Change } from '../../catalog/change.js';
import type { CatalogObject, Sequence, Table } from '../../catalog/objects.js';
import { counterName, counterPositions, dropStorage, historyName, tableName } from '../../catalog/physical.js';
import { isTable } from '../../compiler/information-schema/facts.js';
import { eachRow } from '../../connection/rows.js';
import { SCRATCH } from '../../engine/engine.js';
import { raw, type Sql, sql } from '../../engine/sql.js';
import { INTEGER, VARCHAR } from '../../types/data-type.js';
import type { Services } from '../services.js';
import type { LogState } from '../transactions/commit-log.js';

type Positions = ReadonlyMap<string, bigint>;

const isSequence = (object: CatalogObject): object is Sequence => object.kind === 'sequence';

async function positionsOf({ engine, catalog }: Services): Promise<Positions> {
  const sequences = [...catalog.all()].filter(isSequence);
  if (sequences.length === 0) return new Map();
  const rows = await engine.query(counterPositions(sequences), [VARCHAR, INTEGER]);
  return new Map([...eachRow(rows)].map(([name, position]) => [name as string, position as bigint]));
}

/** Neither `save` nor `restore` may overlap a commit or a change to the catalog. */
export class StoredObjects {
  private readonly records: ReadonlyMap<number, CatalogObject>;
  /** No two commits have the same time, so the time of a table's last one identifies its rows. */
  private readonly versions: ReadonlyMap<number, number | undefined>;
  private readonly log: LogState;
  /** The schema, in memory, that holds the copies of the tables. */
  private readonly home: Sql;

  private constructor(
    private readonly services: Services,
    private readonly positions: Positions,
  ) {
    const { catalog, commits } = services;
    this.records = new Map([...catalog.all()].map((object) => [object.id, object]));
    this.versions = new Map(this.tables.map(({ id }) => [id, catalog.activity(id).changedAt]));
    this.log = commits.state();
    this.home = sql`${SCRATCH}.${raw(`snapshot${services.nextId()}`)}`;
  }

  static async save(services: Services): Promise<StoredObjects> {
    const saved = new StoredObjects(services, await positionsOf(services));
    const copies = saved.tables
      .flatMap((table) => saved.storageOf(table))
      .map((name) => sql`CREATE TABLE ${saved.home}.${name} AS FROM ${name}`);
    await services.engine.runAtomically([sql`CREATE SCHEMA ${saved.home}`, ...copies]);
    return saved;
  }

  /** Only what has changed is written. */
  async restore(): Promise<void> {
    const { catalog, commits, engine } = this.services;
    const positions = await positionsOf(this.services);
    const wanted = new Map([...this.records].filter(([, object]) => !this.diedWithSession(object)));
    const stale = this.tables.filter((table) => wanted.has(table.id) && this.hasChanged(table));
    const rewind = commits.planReturn(this.log);
    const commit = catalog.plan((change) => {
      this.restoreRecords(wanted, change);
      for (const sequence of [...wanted.values()].filter(isSequence)) {
        const name = counterName(sequence);
        const position = this.positions.get(name) ?? 0n;
        if (positions.get(name) !== position)
          change.run(sql`CREATE OR REPLACE SEQUENCE ${name} MINVALUE 0 START ${position}`);
      }
    });
    const steps = [commit.statements, rewind.statements, ...stale.map((table) => this.restoreRows(table))];
    // A folder must survive a crash half way. In memory, the tables can be copied side by side.
    await Promise.all((catalog.persistent ? [steps.flat()] : steps).map((part) => engine.runAtomically(part)));
    commit.apply();
    rewind.apply();
    for (const { id } of stale) {
      Object.assign(catalog.activity(id), { changedAt: this.versions.get(id), counted: false });
    }
  }

  async discard(): Promise<void> {
    await this.services.engine.run(sql`DROP SCHEMA ${this.home} CASCADE`);
  }

  private get tables(): Table[] {
    return [...this.records.values()].filter(isTable);
  }

  private storageOf(table: Table): Sql[] {
    return this.log.histories.has(historyName(table)) ? [tableName(table), historyName(table)] : [tableName(table)];
  }

  private hasChanged(table: Table): boolean {
    const { catalog } = this.services;
    return catalog.record(table.id) !== table || catalog.activity(table.id).changedAt !== this.versions.get(table.id);
  }

  private diedWithSession({ session, parent }: CatalogObject): boolean {
    if (session !== undefined) return !this.services.sessions.has(session);
    const container = this.records.get(parent);
    return container !== undefined && this.diedWithSession(container);
  }

  private restoreRecords(wanted: ReadonlyMap<number, CatalogObject>, change: Change): void {
    const { catalog } = this.services;
    for (const object of wanted.values())
      if (catalog.record(object.id) !== object) change.written.set(object.id, object);
    for (const object of catalog.all()) {
      if (wanted.has(object.id)) continue;
      change.removed.add(object.id);
      change.run(...dropStorage(object));
    }
  }

  private restoreRows(table: Table): Sql[] {
    const names = this.storageOf(table);
    const steps = names.map((name) => sql`CREATE OR REPLACE TABLE ${name} AS FROM ${this.home}.${name}`);
    const gainedHistory = this.services.commits.hasHistory(table) && !names.includes(historyName(table));
    return gainedHistory ? [...steps, sql`DROP TABLE IF EXISTS ${historyName(table)}`] : steps;
  }
}
