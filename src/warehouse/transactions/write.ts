/** Runs compiled DML: locks its tables, then commits its changes or adds them to the open transaction. */

import type { Table } from '../../catalog/objects.js';
import { columnName, ROW_ID } from '../../catalog/physical.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { Scope } from '../../compiler/binder/scope.js';
import { type Dml, STAGED } from '../../compiler/dml/change.js';
import { eachRow } from '../../connection/rows.js';
import type { Executor } from '../../engine/engine.js';
import { joinSql, type Sql, sql } from '../../engine/sql.js';
import { duplicateRow } from '../../errors/dml.js';
import { at, type SqlError } from '../../errors/sql-error.js';
import { INTEGER, isNumeric } from '../../types/data-type.js';
import { formatValue } from '../../types/format.js';
import type { StatementRun } from '../statement-run.js';
import { commitConsuming } from './offsets.js';
import { appendRows, rewrites } from './row-writes.js';
import { Transaction } from './transaction.js';

export interface Written {
  readonly dml: Dml;
  /** One for each of the statement's counts. */
  readonly counts: readonly bigint[];
}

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

/** Runs steps that need no staged rows. The first count is of the rows that the last step changed; others are zero. */
async function performDirectly(
  { services: { engine }, signal }: StatementRun,
  { counts }: Dml,
  steps: readonly Sql[],
): Promise<bigint[]> {
  if (steps.length === 0) return counts.map(() => 0n);
  const apply = (executor: Executor): Promise<number> => executor.run(joinSql(steps, '; '), signal);
  const changed = await (steps.length === 1 ? apply(engine) : engine.transaction(apply));
  return counts.map((_, i) => (i === 0 ? BigInt(changed) : 0n));
}

/** Runs the steps in one DuckDB transaction, after staging the rows that they read, and returns the counts. */
function perform(run: StatementRun, dml: Dml, steps: readonly Sql[]): Promise<bigint[]> {
  const { signal, services } = run;
  const { staged, counts, duplicate, changes } = dml;
  if (!staged) return performDirectly(run, dml, steps);
  const figures = [
    duplicate ? sql`(${duplicate} LIMIT 1)` : sql`NULL::BIGINT`,
    ...counts.map((count) => count.sql as Sql),
  ];
  const staging = sql`CREATE TEMP TABLE ${STAGED} AS ${staged}; SELECT ${figures} FROM ${STAGED}`;
  return services.engine.transaction(async (executor) => {
    const [[twice, ...totals] = []] = eachRow(
      await executor.query(
        staging,
        figures.map(() => INTEGER),
        signal,
      ),
    );
    if (typeof twice === 'bigint') throw await describeDuplicate(run, at(changes, 0).table, twice);
    await executor.run(sql`${joinSql(steps, '; ')}; DROP TABLE ${STAGED}`, signal);
    return totals as bigint[];
  });
}

/** The transaction that a write belongs to, which it begins if AUTOCOMMIT is off. */
export function transactionFor({ frame, parameters, queryId }: StatementRun): Transaction | undefined {
  if (frame.scope.current || parameters.AUTOCOMMIT) return frame.scope.current;
  return frame.scope.begin(() => new Transaction(frame.session, queryId));
}

export async function write(run: StatementRun, build: (scope: Scope) => Dml): Promise<Written> {
  const { catalog } = run.services;
  const compile = async () => {
    const seen = { catalog: catalog.version, transaction: run.frame.scope.current?.version ?? 0 };
    return { seen, dml: await run.compile((env) => build(Scope.root(new Compilation(env)))) };
  };
  let { dml, seen } = await compile();
  if (run.describeOnly) return { dml, counts: [] };
  const open = transactionFor(run);
  const owner = open ?? run.ownTransaction;
  run.record.transactionId = owner.id;
  for (;;) {
    for (const change of dml.changes.toSorted((a, b) => a.table.id - b.table.id)) {
      await run.lock(change.table, rewrites(change) || dml.statementType === 'merge' ? 'rewrite' : 'append', owner);
    }
    await run.lockStreams(owner);
    // While the statement waited, its tables may have been altered or replaced, and its streams consumed.
    if (seen.catalog === catalog.version) break;
    ({ dml, seen } = await compile());
  }
  const commit = (): Promise<bigint[]> => {
    const runner = at(dml.changes, 0).rowwise ? performDirectly : perform;
    const { queryId, signal } = run;
    const own = { changes: dml.changes, queryIds: [queryId], signal };
    return commitConsuming(run.services, own, [...run.streamsRead.values()], async (steps, number) => {
      signal.throwIfAborted();
      const isAlone = steps.length === 1 && number !== undefined;
      const appended = isAlone ? appendRows(run.services.engine, at(dml.changes, 0), number) : undefined;
      return appended === undefined ? runner(run, dml, steps) : [appended];
    });
  };
  const addToTransaction = async (): Promise<bigint[]> => {
    if (seen.transaction !== owner.version) ({ dml } = await compile());
    const { table: first, rowwise } = at(dml.changes, 0);
    const runner = rowwise && (owner.changesTo(first)?.isEmpty ?? true) ? performDirectly : perform;
    const totals = await runner(run, dml, await owner.add(dml.changes, run.queryId));
    for (const { table, loads } of dml.changes) {
      const changeSet = owner.changesTo(table);
      if (changeSet && loads) changeSet.loads = [...changeSet.loads, ...loads];
    }
    await run.consumeStreams(owner);
    return totals;
  };
  const counts = await owner.inTurn(open ? addToTransaction : commit, run.signal);
  const inserted = counts.reduce((sum, count, i) => (dml.counts[i]?.of === 'inserted' ? sum + count : sum), 0n);
  for (const { table } of dml.changes) catalog.activity(table.id).mostRows += Number(inserted);
  return { dml, counts };
}
