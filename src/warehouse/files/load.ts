/**
 * COPY INTO a table. It first tries to insert every row, which is nearly always all there is to do. Only if the engine
 * fails are the files read exactly and their bad rows found, for ON_ERROR to decide on.
 */

import type { Scope } from '../../compiler/binder/scope.js';
import { type Dml, rowsCount } from '../../compiler/dml/change.js';
import { fullRow } from '../../compiler/dml/columns.js';
import { loadedValues } from '../../compiler/files/load-values.js';
import { bindFileRows, type FileRows } from '../../compiler/files/rows.js';
import { placeOf, rejection } from '../../compiler/files/staged-files.js';
import { joinSql, type Sql, sql } from '../../engine/sql.js';
import { tableChangedDuringLoad } from '../../errors/files.js';
import { at } from '../../errors/sql-error.js';
import { columnLabel } from '../../files/csv.js';
import type { StagedFile } from '../../files/folder.js';
import { type LoadRecord, REJECTS_KEPT, type RejectedRow } from '../../files/loads.js';
import { listedName, listFiles, originOf } from '../../files/locations.js';
import { type Opened, openFiles } from '../../files/open.js';
import type { Reject } from '../../files/scan.js';
import { fromBytes } from '../../files/text-file.js';
import type { CopyIntoTable } from '../../sql/ast/files.js';
import type { StatementRun } from '../statement-run.js';
import { write } from '../transactions/write.js';
import { evolveSchema } from './evolution.js';
import { type LoadPlan, loadScope, type PipeLoad, planLoad } from './load-plan.js';
import { findRejects, firstFailure, isDataError } from './rejects.js';

/** The files that have not been loaded as they now are. One whose load failed is tried again, but not by a pipe. */
export function filesToLoad({ location, options, table, pipe }: LoadPlan, { env }: StatementRun): StagedFile[] {
  const origin = originOf(location);
  const history = options.FORCE ? [] : env.loads(table);
  const counted = history.filter(
    (load) => load.origin === origin && load.pipe === pipe?.pipe && (pipe || load.status !== 'LOAD_FAILED'),
  );
  // A pipe knows a file by its path alone.
  const keyOf = ({ path, md5 }: Pick<StagedFile, 'path' | 'md5'>): string => (pipe ? path : `${md5} ${path}`);
  const loaded = new Set(counted.map(keyOf));
  const fresh = listFiles(location, options).filter(
    (file) => !loaded.has(keyOf(file)) && (pipe?.choose?.(file) ?? true),
  );
  let total = 0;
  return fresh.filter(({ size }) => {
    const fits = total <= options.SIZE_LIMIT;
    total += size;
    return fits;
  });
}

const areNumbered = (files: readonly Opened[]): boolean =>
  files.every(({ source }) => !source || source.scan.rowNumber);

/** The column at fault, as messages name it. */
function labelOf({ table, columns, matches, transform }: LoadPlan, reject: Reject): string {
  const index = reject.column ?? (matches || transform ? 0 : Math.min(reject.field ?? 0, columns.length - 1));
  return columnLabel(table.name, at(columns, index).name, index);
}

const NOT_NULL = '100072';

function categoryOf({ column, error }: Reject): RejectedRow['category'] {
  if (column === undefined) return 'parsing';
  return error.code === NOT_NULL ? 'check_constraint' : 'conversion';
}

export const rejectedRows = ({ file, rejects }: Opened, plan: LoadPlan): RejectedRow[] =>
  rejects.map((reject) => ({
    ...placeOf(reject),
    message: reject.error.message,
    code: reject.error.code,
    sqlState: reject.error.sqlState,
    category: categoryOf(reject),
    file: listedName(plan.location, file.path),
    column: labelOf(plan, reject),
    row: reject.row,
    startLine: reject.line,
    record: reject.source === undefined ? undefined : `${fromBytes(reject.source)}\n`,
  }));

export function abortAtFault(files: readonly Opened[], plan: LoadPlan): void {
  const faulty = files.find(({ faults }) => faults > 0);
  if (faulty) throw rejection(plan.location, faulty, at(faulty.rejects, 0), labelOf(plan, at(faulty.rejects, 0)));
}

/** How many faults make ON_ERROR skip a file of so many rows. CONTINUE reports the rows, and skips none. */
function errorLimit(onError: string, rows: number): number {
  const [, limit = 1, percent] = /_(\d+)(%)?$/.exec(onError) ?? [];
  if (onError === 'CONTINUE') return rows;
  return percent ? Math.floor((rows * Number(limit)) / 100) + 1 : Number(limit);
}

function recordOf(opened: Opened, plan: LoadPlan, run: StatementRun): LoadRecord {
  const { file, rows, faults } = opened;
  const limit = errorLimit(plan.options.ON_ERROR, rows);
  const rowsLoaded = faults > 0 && faults >= limit ? 0 : rows - faults;
  const partly = rowsLoaded > 0 ? 'PARTIALLY_LOADED' : 'LOAD_FAILED';
  return {
    origin: originOf(plan.location),
    path: file.path,
    md5: file.md5,
    size: file.size,
    name: listedName(plan.location, file.path),
    status: faults > 0 ? partly : 'LOADED',
    rowsParsed: rows,
    rowsLoaded,
    errorLimit: limit,
    errorsSeen: faults,
    rejects: rejectedRows(opened, plan).slice(0, REJECTS_KEPT),
    loadedAt: run.services.clock.now(),
    queryId: run.queryId,
    pipe: plan.pipe?.pipe,
  };
}

/** For each group, an expression that sets its rows apart from all others: their places, if the readers know those. */
function ordinalsOf(groups: readonly FileRows[], run: StatementRun): Sql[] {
  if (!groups.every(({ files }) => areNumbered(files))) {
    const drawn = run.attached().ordinal();
    return groups.map(() => drawn);
  }
  let total = 0;
  return groups.map(({ files, stored: [file], rowNumber }) => {
    const starts = files.map(({ rows }) => {
      total += rows;
      return total - rows;
    });
    return sql`[${starts}][${file}::BIGINT + 1] + ${rowNumber}`;
  });
}

function compileLoad(
  files: readonly Opened[],
  loads: readonly LoadRecord[],
  plan: LoadPlan,
  root: Scope,
  run: StatementRun,
  isChecked: boolean,
): Dml {
  const { columns, location, span } = plan;
  const table = root.env.resolver.catalog.get(plan.table.id, 'table');
  if (table?.columns !== plan.table.columns) throw tableChangedDuringLoad(plan.table.name);
  const scope = loadScope(plan, root.env);
  const taken = files.filter((_, i) => at(loads, i).rowsLoaded > 0);
  const groups = bindFileRows(taken, location, scope, span);
  const ordinals = ordinalsOf(groups, run);
  const selects = groups.map((rows, i) => {
    const values = loadedValues(rows, plan, scope);
    const skipsRows = isChecked && rows.files.some(({ faults }) => faults > 0);
    const from = skipsRows ? sql`${rows.from} WHERE ${firstFailure(rows, values)} IS NULL` : rows.from;
    return sql`SELECT ${at(ordinals, i)} AS ordinal, ${fullRow(table, columns, values, scope, span)} FROM ${from}`;
  });
  const numbered = selects.length > 0 ? joinSql(selects, ' UNION ALL ') : undefined;
  const inserts = numbered && sql`SELECT * EXCLUDE (ordinal) FROM (${numbered})`;
  const change = { table, inserts, numberedInserts: numbered, loads };
  return { statementType: 'copy', changes: [change], counts: [rowsCount('inserted')] };
}

/** Past this, the blocks that DuckDB has written and keeps at hand would outgrow what the load itself needs. */
const BULK_ROWS = 2_000_000;

async function insert(
  files: readonly Opened[],
  plan: LoadPlan,
  run: StatementRun,
  isChecked: boolean,
): Promise<LoadRecord[]> {
  if (plan.options.ON_ERROR === 'ABORT_STATEMENT') abortAtFault(files, plan);
  const records = files.map((opened) => recordOf(opened, plan, run));
  const isBulk = files.reduce((sum, { rows }) => sum + rows, 0) > BULK_ROWS;
  const stop = isBulk ? run.services.engine.keepSmall() : undefined;
  await write(run, (scope) => compileLoad(files, records, plan, scope, run, isChecked)).finally(stop);
  return records;
}

async function load(files: readonly StagedFile[], plan: LoadPlan, run: StatementRun): Promise<LoadRecord[]> {
  let opened = await openFiles(files, plan.format, plan.reading, run);
  let failure: unknown;
  // With a fault already, an earlier row may hold a bad value, and which comes first or how many there are would matter.
  if (opened.every(({ faults }) => faults === 0)) {
    try {
      return await insert(opened, plan, run, false);
    } catch (error) {
      if (!isDataError(error, run) || !/^(?:2|54|XX|P0)/.test(error.sqlState)) throw error;
      failure = error;
    }
  }
  if (!areNumbered(opened)) opened = await openFiles(files, plan.format, { ...plan.reading, effort: 'exact' }, run);
  // A transform that is volatile cannot be checked row by row.
  const checked = await findRejects(opened, plan, run, Math.max(plan.reading.faultsKept, 1)).catch((error) => {
    if (failure) throw failure;
    if (!isDataError(error, run)) throw error;
    return undefined;
  });
  return insert(checked ?? opened, plan, run, checked !== undefined);
}

/** Loads the files that are new, and commits their history with their rows. */
export async function loadFiles(statement: CopyIntoTable, run: StatementRun, pipe?: PipeLoad): Promise<LoadRecord[]> {
  const plan = (): Promise<LoadPlan> => run.compile((env) => planLoad(statement, env, pipe));
  const inTurn = async (): Promise<LoadRecord[]> => {
    const before = await plan();
    const files = filesToLoad(before, run);
    if (files.length === 0) return [];
    const records = await load(files, (await evolveSchema(files, before, run)) ? await plan() : before, run);
    const { folder } = before.location;
    for (const { path, md5, status } of before.options.PURGE ? records : []) {
      if (status === 'LOADED' && folder.find(path)?.md5 === md5) folder.remove(path);
    }
    return records;
  };
  return run.services.commits.loads.turns.run([(await plan()).table.id], inTurn, run.signal);
}
