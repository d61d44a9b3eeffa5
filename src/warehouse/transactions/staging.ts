/** Runs the DML that computes its rows into a temporary table first, all in one DuckDB transaction. */

import type { Table } from '../../catalog/objects.js';
import { columnName, ROW_ID, tableName } from '../../catalog/physical.js';
import { type Dml, STAGED } from '../../compiler/dml/change.js';
import { eachRow } from '../../connection/rows.js';
import type { Executor } from '../../engine/engine.js';
import { joinSql, type Sql, sql } from '../../engine/sql.js';
import { duplicateRow } from '../../errors/dml.js';
import { at, type SqlError } from '../../errors/sql-error.js';
import { INTEGER, isNumeric } from '../../types/data-type.js';
import { formatValue } from '../../types/format.js';
import type { StatementRun } from '../statement-run.js';
import { addRows, keepingReplaced, rewriteRows, updateRows } from './row-writes.js';

const DROP = sql`DROP TABLE ${STAGED}`;

async function describeDuplicate(run: StatementRun, table: Table, rowId: bigint): Promise<SqlError> {
  if (table.policies?.length || !run.resolver.rights.holds(table, 'SELECT')) return duplicateRow('<redacted>');
  const types = table.columns.map(({ type }) => type);
  const lookup = sql`SELECT ${table.columns.map(columnName)} FROM ${run.env.scan(table)} WHERE ${ROW_ID} = ${rowId}`;
  const [row = []] = eachRow(await run.query(lookup, types));
  const shown = row.map((value, i) => {
    if (value === null) return 'NULL';
    const type = at(types, i);
    const text = formatValue(value, type, { ...run.parameters, JSON_INDENT: 0 });
    return isNumeric(type) || type.kind === 'boolean' ? text : `"${text}"`;
  });
  return duplicateRow(shown.join(', '));
}

async function refuseDuplicate(run: StatementRun, executor: Executor, { duplicate, changes }: Dml): Promise<void> {
  if (!duplicate) return;
  const [[rowId] = []] = eachRow(await executor.query(sql`${duplicate} LIMIT 1`, [INTEGER], run.signal));
  if (typeof rowId === 'bigint') throw await describeDuplicate(run, at(changes, 0).table, rowId);
}

/** Computes the staged rows, and returns the statement's counts. */
export async function stageRows(run: StatementRun, executor: Executor, dml: Dml, staged: Sql): Promise<bigint[]> {
  const counts = dml.counts.map((count) => count.sql as Sql);
  const staging = sql`CREATE TEMP TABLE ${STAGED} AS ${staged}; SELECT ${counts} FROM ${STAGED}`;
  const types = counts.map(() => INTEGER);
  const [totals] = eachRow(await executor.query(staging, types, run.signal));
  await refuseDuplicate(run, executor, dml);
  return totals as bigint[];
}

/** Runs steps that read the staged rows, and returns the statement's counts. */
export function performStaged(run: StatementRun, dml: Dml, staged: Sql, steps: readonly Sql[]): Promise<bigint[]> {
  return run.services.engine.transaction(async (executor) => {
    const totals = await stageRows(run, executor, dml, staged);
    await executor.run(joinSql([...steps, DROP], '; '), run.signal);
    return totals;
  });
}

/**
 * Commits a MERGE with the statements that record the commit. Each step counts the rows that it changes, each once. So
 * no more steps are needed when all staged rows are accounted for, and only if some never are can one be a duplicate.
 */
export function commitMerge(
  run: StatementRun,
  dml: Dml,
  staged: Sql,
  records: readonly Sql[],
  commit: number,
): Promise<bigint[]> {
  const { replaced, changes, counts } = dml;
  const change = at(changes, 0);
  const { table, deletes, updates } = change;
  const steps = {
    deleted: rewriteRows({ table, deletes }, commit),
    updated: updates && replaced ? [updateRows(tableName(table), updates)] : rewriteRows({ table, updates }, commit),
    inserted: addRows(change, commit),
  };
  const query = replaced ? keepingReplaced(table, replaced, commit) : staged;
  return run.services.engine.transaction(async (executor) => {
    const perform = (statements: readonly Sql[]): Promise<number> =>
      executor.run(joinSql(statements, '; '), run.signal);
    const changed = { inserted: 0, updated: 0, deleted: 0 };
    let left = await perform([...records, sql`CREATE TEMP TABLE ${STAGED} AS ${query}`]);
    for (const kind of ['deleted', 'updated', 'inserted'] as const) {
      if (left > 0 && steps[kind].length > 0) changed[kind] = await perform(steps[kind]);
      left -= changed[kind];
    }
    if (left > 0) await refuseDuplicate(run, executor, dml);
    await perform([DROP]);
    return counts.map(({ of }) => BigInt(of ? changed[of] : 0));
  });
}
