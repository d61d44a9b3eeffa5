/** Finds the rows of opened files whose values cannot be stored, and why. It runs only after a load has met one. */

import { fieldFor, loadedValues } from '../../compiler/files/load-values.js';
import { bindFileRows, type FileRows } from '../../compiler/files/rows.js';
import { constant, type Typed } from '../../compiler/values/typed.js';
import { eachRow } from '../../connection/rows.js';
import { SCRATCH } from '../../engine/engine.js';
import { EMPTY, ERROR_MARK, joinSql, raw, type Sql, sql } from '../../engine/sql.js';
import { notParquet } from '../../errors/files.js';
import { at, SqlError } from '../../errors/sql-error.js';
import type { Opened } from '../../files/open.js';
import type { Reject } from '../../files/scan.js';
import { INTEGER } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import type { Run } from '../run.js';
import { type LoadPlan, loadScope } from './load-plan.js';

/** DuckDB's TRY does not catch its `error` function, so a check calls this instead, which fails in a way that it does. */
const REJECT = sql`${SCRATCH}.reject`;

const DEFINE_REJECT = sql`CREATE MACRO IF NOT EXISTS ${REJECT}(message) AS CASE WHEN message::INTEGER = 0 THEN NULL END`;

/** The position of a row's first value that fails, or NULL. A sequence must not be drawn from, and cannot fail. */
export function firstFailure({ stored: [, row] }: FileRows, values: readonly Typed[]): Sql {
  const checks = values.map((value, i) => {
    if (value.simple || value.sql.includes('nextval(')) return EMPTY;
    // The row's number keeps DuckDB from computing a constant failure ahead of the rows.
    const caught = raw(
      value.sql.replaceAll(`error(concat('${ERROR_MARK}`, `${REJECT}(concat(${row.sql}, '${ERROR_MARK}`),
    );
    return sql` WHEN try((${caught}) IS NULL) IS NULL THEN ${i}`;
  });
  return sql`CASE WHEN false THEN 0${joinSql(checks, '')} END`;
}

export const isDataError = (error: unknown, { signal }: Run): error is SqlError =>
  error instanceof SqlError && !signal.aborted;

class Inspection {
  /** By the column and the fields that it is computed from. */
  private readonly known = new Map<string, SqlError>();

  constructor(
    private readonly rows: FileRows,
    private readonly values: readonly Typed[],
    private readonly plan: LoadPlan,
    private readonly run: Run,
  ) {}

  /** The files again, each with the rows that fail added to its faults. */
  async files(kept: number): Promise<Opened[]> {
    const { stored, from, files } = this.rows;
    const [file, row] = stored;
    const failing = sql`SELECT * FROM (SELECT ${firstFailure(this.rows, this.values)} AS failure, ${stored} FROM ${from}) WHERE failure IS NOT NULL`;
    const firstOnly = sql`QUALIFY row_number() OVER (PARTITION BY ${file} ORDER BY ${row}) <= ${kept}`;
    const query = sql`SELECT count(*) OVER (PARTITION BY ${file}), * FROM (${failing}) ${firstOnly} ORDER BY ${file}, ${row}`;
    const found = [...eachRow(await this.run.query(query, [INTEGER, INTEGER, ...stored.map(({ type }) => type)]))];
    const result: Opened[] = [];
    for (const [index, opened] of files.entries()) {
      const own = found.filter(([, , place]) => Number(place) === index);
      result.push(own.length > 0 ? await this.withFailures(opened, own) : opened);
    }
    return result;
  }

  private async withFailures(opened: Opened, failures: readonly Value[][]): Promise<Opened> {
    const places = await opened.locate?.(new Set(failures.map(([, , , row]) => Number(row))));
    const rejects: Reject[] = [...opened.rejects];
    for (const [, position, ...cells] of failures) {
      const [column, row] = [Number(position), Number(cells[1])];
      const field = Math.max(fieldFor(this.rows, at(this.plan.columns, column), this.plan), 0);
      rejects.push({ ...places?.get(row), error: await this.errorOf(column, cells), row, column, field });
    }
    rejects.sort((a, b) => (a.row ?? 0) - (b.row ?? 0));
    return { ...opened, rejects, faults: opened.faults + Number(at(failures, 0)[0]) };
  }

  /** Computes one value of one row again, to let it fail. */
  private async errorOf(column: number, cells: readonly Value[]): Promise<SqlError> {
    const value = at(this.values, column);
    const inputs = this.rows.stored.flatMap((source, i) =>
      value.sql.includes(source.sql) ? sql`${constant(cells[i] ?? null, source.type)} AS ${source}` : [],
    );
    const query = sql`SELECT ${value} FROM (SELECT ${[sql`0`, ...inputs]})`;
    const error =
      this.known.get(query) ??
      (await this.run.query(query, [value.type]).then(
        () => undefined,
        (thrown) => thrown,
      ));
    if (!isDataError(error, this.run)) throw error ?? new Error('A value failed only when it was checked');
    this.known.set(query, error);
    return error;
  }
}

async function inspect(files: readonly Opened[], plan: LoadPlan, run: Run, kept: number): Promise<Opened[]> {
  const inspections = await run.compile((env) => {
    const scope = loadScope(plan, env);
    const groups = bindFileRows(files, plan.location, scope, plan.span);
    return groups.map((rows) => new Inspection(rows, loadedValues(rows, plan, scope), plan, run));
  });
  const inspected = new Map<string, Opened>();
  for (const inspection of inspections) {
    for (const opened of await inspection.files(kept)) inspected.set(opened.file.path, opened);
  }
  return files.map((opened) => inspected.get(opened.file.path) ?? opened);
}

/** Damage inside a Parquet file shows only when all of it is read. */
async function withDamage(opened: Opened, plan: LoadPlan, run: Run): Promise<Opened> {
  const [rows] = await run.compile((env) => bindFileRows([opened], plan.location, loadScope(plan, env), plan.span));
  try {
    if (rows) await run.query(sql`SELECT count(*) FROM ${rows.from} WHERE hash(${rows.stored}) > 0`, [INTEGER]);
    return opened;
  } catch (error) {
    if (!isDataError(error, run)) throw error;
    return { ...opened, source: undefined, faults: opened.rows, rejects: [{ error: notParquet() }] };
  }
}

/** The files must have been read exactly, so that their rows have numbers. Each gains `kept` rejects at most. */
export async function findRejects(files: readonly Opened[], plan: LoadPlan, run: Run, kept: number): Promise<Opened[]> {
  await run.services.changeCatalog(() => ({ statements: [DEFINE_REJECT], apply() {} }), run.signal);
  const readable: Opened[] = [];
  for (const opened of files)
    readable.push(plan.format.TYPE === 'PARQUET' ? await withDamage(opened, plan, run) : opened);
  return inspect(readable, plan, run, kept);
}
