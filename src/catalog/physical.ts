/** What objects are called in DuckDB, and the statements that make and remove them there. */

import { quote, raw, type Sql, sql, storageSql } from '../engine/sql.js';
import type { CatalogObject, Sequence, Table, TableColumn } from './objects.js';

export const ROW_ID = raw('rid');

export const tableName = (table: Pick<Table, 'id'>): Sql => raw(`t${table.id}`);

/** Holds the rows that commits have replaced. It may not exist until the first such commit. */
export const historyName = (table: Pick<Table, 'id'>): Sql => raw(`h${table.id}`);

export const columnName = (column: Pick<TableColumn, 'id'>): Sql => raw(`c${column.id}`);

export const counterName = (sequence: Pick<Sequence, 'id'>): Sql => raw(`s${sequence.id}`);

/**
 * A query for each counter's name and how many values it has given.
 * `last_value` is lost when the file is reopened, but the sequence's own SQL always states its position.
 */
export const counterPositions = (sequences: readonly Sequence[]): Sql =>
  sql`SELECT sequence_name, regexp_extract(sql, 'START (\\d+)', 1)::DECIMAL(38,0) FROM duckdb_sequences()
    WHERE sequence_name IN (${sequences.map((sequence) => quote(counterName(sequence)))})`;

export const columnDefinition = (column: TableColumn): Sql => sql`${columnName(column)} ${storageSql(column.type)}`;

export function createStorage(object: CatalogObject): Sql[] {
  if (object.kind === 'sequence') return [sql`CREATE SEQUENCE ${counterName(object)} MINVALUE 0 START 0`];
  if (object.kind !== 'table') return [];
  return [sql`CREATE TABLE ${tableName(object)} (${ROW_ID} BIGINT, ${object.columns.map(columnDefinition)})`];
}

export function dropStorage(object: CatalogObject): Sql[] {
  if (object.kind === 'sequence') return [sql`DROP SEQUENCE ${counterName(object)}`];
  if (object.kind !== 'table') return [];
  return [sql`DROP TABLE ${tableName(object)}`, sql`DROP TABLE IF EXISTS ${historyName(object)}`];
}

/** Applies one ALTER TABLE action to a table and to its history, whose columns must stay alike. */
export const alterStorage = (table: Table, action: Sql): Sql[] => [
  sql`ALTER TABLE ${tableName(table)} ${action}`,
  sql`ALTER TABLE IF EXISTS ${historyName(table)} ${action}`,
];
