/** Runs compiled DML: locks its tables, then commits its changes or adds them to the open transaction. */

import type { Table } from '../../catalog/objects.js';
import { columnName, ROW_ID } from '../../catalog/physical.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { Scope } from '../../compiler/binder/scope.js';
import { type Dml, STAGED } from '../../compiler/dml/change.js';
import { eachRow } from '../../connection/rows.js';
import { EMPTY, raise, SLOT, type Sql, sql } from '../../engine/sql.js';
import { duplicateRow } from '../../errors/dml.js';
import { at, SqlError } from '../../errors/sql-error.js';
import { INTEGER, isNumeric } from '../../types/data-type.js';
import { formatValue } from '../../types/format.js';
import type { StatementRun } from '../statement-run.js';
import type { Staging } from './change-set.js';
import { oneStatement, Transaction } from './transaction.js';

export interface Written {
  readonly dml: Dml;
  /** One for each of the statement's counts. */
  readonly counts: readonly bigint[];
}

/** Carries a row id out of the failed statement, for `describeDuplicate`. */
const DUPLICATE = duplicateRow(SLOT);

async function describeDuplicate(run: StatementRun, table: Table, { message }: SqlError): Promise<SqlError> {
  const rowId = BigInt(message.slice(DUPLICATE.message.indexOf(SLOT), -1));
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

async function perform(run: StatementRun, dml: Dml, { prepared, steps }: Staging): Promise<bigint[]> {
  const { staged, counts, duplicate, changes } = dml;
  const { engine } = run.services;
  if (!staged) return [BigInt(await engine.run(oneStatement({ prepared, steps }), run.signal))];
  const check = duplicate ? sql`, (SELECT ${raise(DUPLICATE, ROW_ID)} FROM (${duplicate}) LIMIT 1)` : EMPTY;
  const summary = sql`SELECT ${counts.map((count) => count.sql as Sql)}${check} FROM ${STAGED}`;
  const statement = oneStatement({ prepared: [[STAGED, staged], ...prepared], steps: [...steps, summary] });
  try {
    const types = counts.map(() => INTEGER);
    return [...eachRow(await engine.query(statement, types, run.signal))][0] as bigint[];
  } catch (error) {
    const isDuplicate = error instanceof SqlError && error.code === DUPLICATE.code;
    throw isDuplicate ? await describeDuplicate(run, at(changes, 0).table, error) : error;
  }
}

/** The transaction that a write belongs to, which it begins if AUTOCOMMIT is off. */
export function transactionFor({ frame, parameters, queryId }: StatementRun): Transaction | undefined {
  if (frame.scope.current || parameters.AUTOCOMMIT) return frame.scope.current;
  return frame.scope.begin(() => new Transaction(frame.session, queryId));
}

export async function write(run: StatementRun, build: (scope: Scope) => Dml): Promise<Written> {
  const { catalog, commits } = run.services;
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
    for (const { table, updates, deletes } of dml.changes.toSorted((a, b) => a.table.id - b.table.id)) {
      const rewrites = updates || deletes || dml.statementType === 'merge';
      await run.lock(table, rewrites ? 'rewrite' : 'append', owner);
    }
    // While the statement waited, its tables may have been altered or replaced.
    if (seen.catalog === catalog.version) break;
    ({ dml, seen } = await compile());
  }
  if (!open) {
    const commit = { changes: dml.changes, queryIds: [run.queryId], signal: run.signal };
    return { dml, counts: await commits.commit(commit, (steps) => perform(run, dml, { prepared: [], steps })) };
  }
  return open.inTurn(async () => {
    if (seen.transaction !== open.version) ({ dml } = await compile());
    return { dml, counts: await perform(run, dml, await open.stage(dml.changes, run.queryId)) };
  }, run.signal);
}
