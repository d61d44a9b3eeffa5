/** The results of COPY INTO a table: what was loaded, or under VALIDATION_MODE, what would be. */

import { LOAD_RESULT, REJECTED_ROW } from '../../compiler/files/load-reports.js';
import { loadedValues } from '../../compiler/files/load-values.js';
import { bindFileRows } from '../../compiler/files/rows.js';
import { rowsOf } from '../../connection/rows.js';
import { joinSql, sql } from '../../engine/sql.js';
import type { StagedFile } from '../../files/folder.js';
import { type Opened, openFiles } from '../../files/open.js';
import type { CopyIntoTable } from '../../sql/ast/files.js';
import { type Outcome, status } from '../run.js';
import type { StatementRun } from '../statement-run.js';
import { report } from './listing.js';
import { abortAtFault, filesToLoad, loadFiles, rejectedRows } from './load.js';
import { type LoadPlan, loadScope, planLoad } from './load-plan.js';
import { findRejects } from './rejects.js';

async function checkedFiles(files: readonly StagedFile[], plan: LoadPlan, run: StatementRun): Promise<Opened[]> {
  const reading = { ...plan.reading, effort: 'exact', faultsKept: Number.MAX_SAFE_INTEGER } as const;
  return findRejects(await openFiles(files, plan.format, reading, run), plan, run, reading.faultsKept);
}

/** The first rows as they would be stored. A fault among them is an error. */
async function firstRows(
  count: number,
  files: readonly StagedFile[],
  plan: LoadPlan,
  run: StatementRun,
): Promise<Outcome> {
  let remaining = count;
  const parts = (await checkedFiles(files, plan, run)).map((opened) => {
    const wanted = Math.min(remaining, opened.rows);
    remaining -= wanted;
    if (opened.rejects.some(({ row = 1 }) => row <= wanted)) abortAtFault([opened], plan);
    return { opened, wanted };
  });
  const selects = await run.compile((env) => {
    const scope = loadScope(plan, env);
    return parts.flatMap(({ opened, wanted }) =>
      bindFileRows(wanted > 0 ? [opened] : [], plan.location, scope, plan.span).map(
        (rows) => sql`SELECT ${loadedValues(rows, plan, scope)} FROM ${rows.from} WHERE ${rows.stored[1]} <= ${wanted}`,
      ),
    );
  });
  const columns = plan.columns.map(({ name, type, nullable }) => ({ name, type, nullable }));
  const types = columns.map(({ type }) => type);
  const rows =
    selects.length > 0 ? await run.query(joinSql(selects, ' UNION ALL '), types) : rowsOf([], columns.length);
  return { statementType: 'select', columns, rows };
}

/** RETURN_ALL_ERRORS also looks at the files that were loaded in part. */
async function validate(plan: LoadPlan, run: StatementRun): Promise<Outcome> {
  const mode = plan.options.VALIDATION_MODE;
  const everything = {
    ...plan,
    options: { ...plan.options, FORCE: plan.options.FORCE || mode === 'RETURN_ALL_ERRORS' },
  };
  const files = run.describeOnly ? [] : filesToLoad(everything, run);
  if (mode.endsWith('_ROWS')) return firstRows(Number(/\d+/.exec(mode)), files, plan, run);
  const rejected = (await checkedFiles(files, plan, run)).flatMap((opened) => rejectedRows(opened, plan));
  return report('select', REJECTED_ROW, rejected, run);
}

export async function copyIntoTable(statement: CopyIntoTable, run: StatementRun): Promise<Outcome> {
  const plan = await run.compile((env) => planLoad(statement, env));
  if (plan.options.VALIDATION_MODE) return validate(plan, run);
  if (run.describeOnly) return report('copy', LOAD_RESULT, [], run);
  const records = await loadFiles(statement, run);
  if (records.length === 0) return status('Copy executed with 0 files processed.', 'copy');
  const shown = records.filter((record) => !plan.options.RETURN_FAILED_ONLY || record.status !== 'LOADED');
  const inserted = records.reduce((sum, { rowsLoaded }) => sum + rowsLoaded, 0);
  return { ...report('copy', LOAD_RESULT, shown, run), changes: { inserted, updated: 0, deleted: 0 } };
}
