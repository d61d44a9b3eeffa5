/**
 * Adds DML that draws from sequences to an open transaction. Drawing writes to the stored database, and one DuckDB
 * transaction cannot write to both that and a change set. So the rows are computed first, into temporary tables.
 */

import { type Dml, STAGED } from '../../compiler/dml/change.js';
import { joinSql, type Sql, sql } from '../../engine/sql.js';
import type { StatementRun } from '../statement-run.js';
import { stageRows } from './staging.js';
import type { Transaction } from './transaction.js';

const draws = (query: Sql | undefined): boolean => query?.includes('nextval(') ?? false;

export const drawsFromSequence = ({ staged, changes }: Dml): boolean =>
  draws(staged) || changes.some(({ inserts }) => draws(inserts));

const drawn = (index: number): Sql => sql`drawn${index}`;

/** Returns the statement's counts. */
export async function addDrawing(run: StatementRun, dml: Dml, transaction: Transaction): Promise<bigint[]> {
  const { staged, changes, counts } = dml;
  const computed = changes.map((change, i) => ({
    ...change,
    rowwise: undefined,
    inserts: change.inserts && sql`FROM ${drawn(i)}`,
  }));
  const steps = await transaction.add(computed, run.queryId);
  const drops = [STAGED, ...changes.map((_, i) => drawn(i))].map((name) => sql`DROP TABLE IF EXISTS temp.${name}`);
  return run.services.engine.withConnection(joinSql(drops, '; '), async (executor) => {
    const totals = staged && (await stageRows(run, executor, dml, staged));
    for (const [i, { inserts }] of changes.entries()) {
      if (inserts) await executor.run(sql`CREATE TEMP TABLE ${drawn(i)} AS ${inserts}`, run.signal);
    }
    const changed = await executor.run(sql`BEGIN; ${joinSql(steps, '; ')}`, run.signal);
    await executor.run(sql`COMMIT`);
    return totals ?? counts.map((_, i) => (i === 0 ? BigInt(changed) : 0n));
  });
}
