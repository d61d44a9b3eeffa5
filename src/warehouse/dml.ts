/** The handlers of the statements that change rows, and their results. */

import type { Scope } from '../compiler/binder/scope.js';
import type { Dml } from '../compiler/dml/change.js';
import { compileInsert, plainValues } from '../compiler/dml/insert.js';
import { compileMerge } from '../compiler/dml/merge.js';
import { compileMultiInsert } from '../compiler/dml/multi-insert.js';
import { compileDelete, compileTruncate, compileUpdate } from '../compiler/dml/update.js';
import type { Binds } from '../connection/connection.js';
import { rowsOf } from '../connection/rows.js';
import { at, SqlError } from '../errors/sql-error.js';
import { numberType } from '../types/data-type.js';
import { type Handlers, type Outcome, status } from './run.js';
import type { StatementRun } from './statement-run.js';
import { TransactionScope } from './transactions/scope.js';
import { transactionFor, type Written, write } from './transactions/write.js';

const COUNT_TYPE = numberType(19);
const NOT_FOUND = '002003';

function outcomeOf({ dml, counts }: Written): Outcome {
  const changes = { inserted: 0, updated: 0, deleted: 0 };
  for (const [i, { of }] of dml.counts.entries()) if (of) changes[of] += Number(counts[i] ?? 0);
  return {
    statementType: dml.statementType,
    columns: dml.counts.map(({ label }) => ({ name: label, type: COUNT_TYPE, nullable: false })),
    rows: rowsOf(counts.length > 0 ? [counts] : [], dml.counts.length),
    changes,
  };
}

/** Runs the statement once for each set of binds. Outside a transaction, all of the runs commit or none does. */
async function writeBatch(run: StatementRun, batch: readonly Binds[], build: (scope: Scope) => Dml): Promise<Written> {
  const scope = transactionFor(run) ? undefined : new TransactionScope();
  scope?.begin(() => run.ownTransaction);
  const frame = { ...run.frame, scope: scope ?? run.frame.scope };
  const results: Written[] = [];
  for (const binds of batch) {
    const step = run.fork({ binds }, frame);
    results.push(await write(step, build).finally(() => step.finish()));
  }
  await scope?.commit();
  const { dml } = at(results, 0);
  return { dml, counts: dml.counts.map((_, i) => results.reduce((sum, { counts }) => sum + at(counts, i), 0n)) };
}

const handler =
  <S>(compile: (statement: S, scope: Scope) => Dml) =>
  async (statement: S, run: StatementRun): Promise<Outcome> => {
    const build = (scope: Scope): Dml => compile(statement, scope);
    return outcomeOf(await (run.batch ? writeBatch(run, run.batch, build) : write(run, build)));
  };

export const dmlHandlers = {
  async insert(statement, run) {
    if (!plainValues(statement.source)) return handler(compileInsert)(statement, run);
    return outcomeOf(await write(run, (scope) => compileInsert(statement, scope, run.batch)));
  },
  multiInsert: handler(compileMultiInsert),
  update: handler(compileUpdate),
  delete: handler(compileDelete),
  merge: handler(compileMerge),
  async truncate(statement, run) {
    try {
      await write(run, (scope) => compileTruncate(statement, scope));
    } catch (error) {
      if (!(statement.ifExists && error instanceof SqlError && error.code === NOT_FOUND)) throw error;
    }
    return status();
  },
} satisfies Handlers<StatementRun>;
