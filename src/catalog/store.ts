/** The catalog's form in the DuckDB file: one JSON row for each object, and a format version. */

import { eachRow, type Rows } from '../connection/rows.js';
import { quote, type Sql, sql } from '../engine/sql.js';
import { type DataType, FLOAT, VARCHAR } from '../types/data-type.js';
import type { CatalogObject } from './objects.js';

export const FORMAT_VERSION = 1;

/** What the catalog needs from the engine while it opens. */
export interface Storage {
  query(query: Sql, types: readonly DataType[]): Promise<Rows>;
  /** Runs the statements in one transaction. */
  commit(statements: readonly Sql[]): Promise<unknown>;
}

export interface StoredCatalog {
  readonly objects: readonly CatalogObject[];
  /** No lower than the id of any object that has been removed. */
  readonly lastId: number;
}

export const CREATE_STORE: readonly Sql[] = [
  sql`CREATE TABLE catalog_format AS SELECT ${FORMAT_VERSION} AS version, 0::BIGINT AS last_id`,
  sql`CREATE TABLE catalog_objects (id BIGINT PRIMARY KEY, record VARCHAR)`,
];

/** Reads the catalog, or nothing from a new file. A newer format is refused before anything is written. */
export async function readStore(storage: Storage): Promise<StoredCatalog | undefined> {
  const column = async (query: Sql, type: DataType) => [...eachRow(await storage.query(query, [type]))].flat();
  const found = await column(sql`SELECT table_name FROM duckdb_tables() WHERE table_name = 'catalog_format'`, VARCHAR);
  if (!found.length) return undefined;
  const [version] = await column(sql`SELECT version::DOUBLE FROM catalog_format`, FLOAT);
  if (Number(version) > FORMAT_VERSION) {
    throw new Error(
      `This warehouse has format version ${version}, and this Quinzee reads up to version ${FORMAT_VERSION}. ` +
        'Upgrade Quinzee to open it.',
    );
  }
  const [lastId] = await column(sql`SELECT last_id::DOUBLE FROM catalog_format`, FLOAT);
  const records = await column(sql`SELECT record FROM catalog_objects ORDER BY id`, VARCHAR);
  return { objects: records.map((record) => JSON.parse(record as string)), lastId: Number(lastId) };
}

export function writeStore(written: readonly CatalogObject[], removed: readonly number[], lastId: number): Sql[] {
  const statements: Sql[] = [];
  if (written.length) {
    const rows = written.map((object) => sql`(${object.id}, ${quote(JSON.stringify(object))})`);
    statements.push(sql`INSERT OR REPLACE INTO catalog_objects VALUES ${rows}`);
  }
  if (removed.length) {
    statements.push(
      sql`DELETE FROM catalog_objects WHERE id IN (${removed})`,
      sql`UPDATE catalog_format SET last_id = ${lastId}`,
    );
  }
  return statements;
}
