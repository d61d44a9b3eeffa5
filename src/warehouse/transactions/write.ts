/** Runs compiled DML: locks its tables, then commits its changes or adds them to the open transaction. */

import { Compilation } from '../../compiler/binder/compilation.js';
import { Scope } from '../../compiler/binder/scope.js';
import type { Dml } from '../../compiler/dml/change.js';
import type { Executor } from '../../engine/engine.js';
import { joinSql, type Sql } from '../../engine/sql.js';
import { at } from '../../errors/sql-error.js';
import type { StatementRun } from '../statement-run.js';
import { addDrawing, drawsFromSequence } from './drawing.js';
import { commitConsuming } from './offsets.js';
import { appendRows, applyChange, rewrites } from './row-writes.js';
import { commitMerge, performStaged } from './staging.js';
import { Transaction } from './transaction.js';

export interface Written {
  readonly dml: Dml;
  /** One for each of the statement's counts. */
  readonly counts: readonly bigint[];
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
    const { queryId, signal, streamsRead, services } = run;
    const { changes, staged } = dml;
    const own = { changes, queryIds: [queryId], signal };
    return commitConsuming(services, own, [...streamsRead.values()], async (records, number) => {
      signal.throwIfAborted();
      if (staged && dml.statementType === 'merge') return commitMerge(run, dml, staged, records, number);
      const steps = [...records, ...changes.flatMap((change) => applyChange(change, number))];
      if (staged && !at(changes, 0).rowwise) return performStaged(run, dml, staged, steps);
      const appended = steps.length === 1 ? appendRows(services.engine, at(changes, 0), number) : undefined;
      return appended === undefined ? performDirectly(run, dml, steps) : [appended];
    });
  };
  const addChanges = async (): Promise<bigint[]> => {
    const { table: first, rowwise } = at(dml.changes, 0);
    const staged = rowwise && (owner.changesTo(first)?.isEmpty ?? true) ? undefined : dml.staged;
    const steps = await owner.add(dml.changes, run.queryId);
    return staged ? performStaged(run, dml, staged, steps) : performDirectly(run, dml, steps);
  };
  const addToTransaction = async (): Promise<bigint[]> => {
    if (seen.transaction !== owner.version) ({ dml } = await compile());
    const totals = await (drawsFromSequence(dml) ? addDrawing(run, dml, owner) : addChanges());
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
