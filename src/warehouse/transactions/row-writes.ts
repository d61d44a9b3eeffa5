/**
 * The DuckDB statements that change stored rows. This is part of the stored format:
 *
 * - A row's id is the number of the commit that inserted it, times 2^32, plus an ordinal. An update keeps it.
 * - A table's history holds each version of a row that a commit replaced or deleted; `died` is that commit's number.
 *
 * They are separate statements because DuckDB does not order the writes of one WITH against its reads.
 */

import type { Table } from '../../catalog/objects.js';
import { columnName, historyName, ROW_ID, tableName } from '../../catalog/physical.js';
import type { Replaced, Rowwise, TableChange, Updates } from '../../compiler/dml/change.js';
import type { Engine } from '../../engine/engine.js';
import { EMPTY, joinSql, type Sql, sql } from '../../engine/sql.js';
import { at } from '../../errors/sql-error.js';
import { INTEGER } from '../../types/data-type.js';

/** Where the ids of the rows that a commit inserts begin. */
export const firstRowId = (commit: number): bigint => BigInt(commit) << 32n;

/** The rows of a table's creation count as commit 0. */
export const insertRows = (table: Table, commit: number, select: Sql): Sql =>
  sql`INSERT INTO ${tableName(table)} SELECT ${firstRowId(commit)} + row_number() OVER (), * FROM (${select})`;

/** Inserts a change's constant rows without SQL, if that can be done now, and returns how many. */
export function appendRows(engine: Engine, { table, constants }: TableChange, commit: number): bigint | undefined {
  if (!constants) return undefined;
  const ids = at(constants, 0).map((_, row) => firstRowId(commit) + BigInt(row + 1));
  const columns = table.columns.map(({ type }, i) => ({ type, values: at(constants, i) }));
  const isDone = engine.appendIfIdle(tableName(table), [{ type: INTEGER, values: ids }, ...columns]);
  return isDone ? BigInt(ids.length) : undefined;
}

export function updateRows(target: Sql, { columns, rows }: Updates): Sql {
  const assignments = columns.map(columnName).map((column) => sql`${column} = u.${column}`);
  return sql`UPDATE ${target} t SET ${assignments} FROM ${rows} u WHERE t.${ROW_ID} = u.${ROW_ID}`;
}

/** A filter for the rows whose ids are in any of the FROM items. */
export function among(...sources: readonly (Sql | 'all' | undefined)[]): Sql {
  if (sources.includes('all')) return EMPTY;
  const selects = sources.flatMap((source) => (source ? sql`SELECT ${ROW_ID} FROM ${source as Sql}` : []));
  return sql` WHERE ${ROW_ID} IN (${joinSql(selects, ' UNION ALL ')})`;
}

export const rewrites = ({ updates, deletes }: TableChange): boolean => updates !== undefined || deletes !== undefined;

/** The write reads the rows that went into the history, so it cannot start before they have all been chosen. */
function applyRowwise(table: Table, { matches, update }: Rowwise, commit: number): Sql {
  const name = tableName(table);
  const replaced = sql`(SELECT * EXCLUDE (died) FROM replaced)`;
  const write = update ? updateRows(name, update(replaced)) : sql`DELETE FROM ${name}${among(sql`replaced`)}`;
  return sql`WITH replaced AS (INSERT INTO ${historyName(table)} SELECT ${commit}, * ${matches} RETURNING *) ${write}`;
}

/** The statements, in order, that delete and update rows and keep them in the history. */
export function rewriteRows({ table, updates, deletes }: TableChange, commit: number): Sql[] {
  const name = tableName(table);
  const steps: Sql[] = [];
  if (updates || deletes)
    steps.push(sql`INSERT INTO ${historyName(table)} SELECT ${commit}, * FROM ${name}${among(updates?.rows, deletes)}`);
  if (deletes) steps.push(sql`DELETE FROM ${name}${among(deletes)}`);
  if (updates) steps.push(updateRows(name, updates));
  return steps;
}

export function addRows({ table, inserts, numberedInserts }: TableChange, commit: number): Sql[] {
  if (!numberedInserts) return inserts ? [insertRows(table, commit, inserts)] : [];
  const rows = sql`SELECT * REPLACE (${firstRowId(commit)} + n AS n) FROM (${numberedInserts}) numbered(n)`;
  return [sql`INSERT INTO ${tableName(table)} ${rows}`];
}

/** The statements, in order, that apply a change to a table and its history. */
export const applyChange = (change: TableChange, commit: number): Sql[] =>
  change.rowwise
    ? [applyRowwise(change.table, change.rowwise, commit)]
    : [...rewriteRows(change, commit), ...addRows(change, commit)];

/** The staged rows, while those that they replace go to the history. Nothing that the query reads is written. */
export function keepingReplaced(table: Table, { pairs, updated, old }: Replaced, commit: number): Sql {
  const keep = sql`INSERT INTO ${historyName(table)} SELECT ${commit}, ${ROW_ID}, ${old} FROM pairs WHERE ${updated}`;
  return sql`WITH pairs AS MATERIALIZED (${pairs}), kept AS (${keep}) SELECT * EXCLUDE (${old}) FROM pairs`;
}
