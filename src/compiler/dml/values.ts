/** The rows of INSERT … VALUES. Constants go to the engine as data, which it scans faster than it parses SQL. */

import type { Table, TableColumn } from '../../catalog/objects.js';
import type { Binds } from '../../connection/connection.js';
import { raw, sql } from '../../engine/sql.js';
import { insertWidthMismatch, invalidValuesExpression, tooManyValuesRows } from '../../errors/dml.js';
import { at } from '../../errors/sql-error.js';
import type { Expr } from '../../sql/ast/expression.js';
import type { Values } from '../../sql/ast/query.js';
import { printExpr } from '../../sql/print.js';
import { type DataType, isSemiStructured } from '../../types/data-type.js';
import { bindExpr } from '../binder/expressions/expression.js';
import { columnValue } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import { cast } from '../values/cast.js';
import { commonType } from '../values/common-type.js';
import { isConstant, type Site, type Typed } from '../values/typed.js';
import type { Source } from './change.js';
import { defaultValue, namingColumn, storable } from './columns.js';

const MAX_ROWS = 200_000;

/** Past this many rows, converting whole columns in the engine is quicker than converting each cell here. */
const MAX_FOLDED_ROWS = 200;

/** A lone row whose SQL is this short is parsed sooner than it is handed over as data. */
const MAX_INLINE_LENGTH = 400;

/** The cells of one column, with a gap for each DEFAULT. */
type Cells = readonly (Typed | undefined)[];

interface Unified {
  readonly type: DataType;
  readonly cells: Cells;
}

function bindCell(expr: Expr, scope: Scope): Typed | undefined {
  if (expr.kind === 'default') return undefined;
  const value = bindExpr(expr, scope);
  // Snowflake builds documents only in a SELECT, and only there do the SEQ functions have rows to count.
  const isDocument = isSemiStructured(value.type) && value.constant !== null && expr.kind !== 'bind';
  if (isDocument || (!isConstant(value) && value.sql.includes(' OVER ()'))) {
    throw invalidValuesExpression(printExpr(expr), expr.span);
  }
  return value;
}

/** Whether a constant of one type is, as it stands, the same value of the other. */
const isAlike = (a: DataType, b: DataType): boolean =>
  a.kind === b.kind && (a.kind === 'text' || (a.kind === 'number' && b.kind === 'number' && a.scale === b.scale));

/** As on Snowflake, the rows first agree on a type among themselves, and only then meet the column's. */
function unified(cells: Cells, table: Table, column: TableColumn, site: Site): Unified {
  const given = cells.filter((cell) => cell !== undefined);
  const type = commonType(given, site);
  const converted = cells.map((cell) => {
    if (!cell || isAlike(cell.type, type)) return cell;
    if (cell.type.kind === type.kind || cell.constant === null) return cast(cell, type, site);
    return namingColumn(table, column, site, (inner) => cast(cell, type, inner));
  });
  return { type, cells: converted };
}

function bindColumns({ rows, span }: Values, width: number, scope: Scope, batch?: readonly Binds[]): Cells[] {
  if (rows.length > MAX_ROWS) throw tooManyValuesRows(MAX_ROWS, rows.length, span);
  const columns = Array.from({ length: width }, (): (Typed | undefined)[] => []);
  const bindRows = (inner: Scope): void => {
    for (const row of rows) {
      if (row.length !== width) throw insertWidthMismatch(width, row.length, span);
      for (let i = 0; i < width; i++) columns[i]?.push(bindCell(row[i] as Expr, inner));
    }
  };
  const clause = scope.with({ clause: 'VALUES' });
  if (batch) {
    let current: Binds = {};
    const rebound = clause.with({ env: { ...scope.env, bind: (name) => current[name] } });
    for (current of batch) bindRows(rebound);
  } else bindRows(clause);
  return columns;
}

const allConstant = (columns: readonly Unified[]): boolean =>
  columns.every(({ cells }) => cells.every((cell) => cell !== undefined && isConstant(cell)));

function inMemory(columns: readonly Unified[], { env }: Scope): Source {
  const { length } = at(columns, 0).cells;
  const column = (index: number) => at(columns, index).cells.map((cell) => cell?.constant ?? null);
  const rows = { count: length, width: columns.length, batches: [{ length, column }] };
  return {
    from: env.relation({ columns: columns.map(({ type }) => ({ name: '', type, nullable: true })), rows }),
    values: columns.map(({ type }, i) => columnValue(raw(`c${i}`), type)),
  };
}

function asSql(columns: readonly Unified[], { compilation }: Scope): Source {
  const rows = at(columns, 0).cells.map((_, row) => columns.map(({ cells }) => cells[row] as Typed));
  if (rows.length === 1) return { values: at(rows, 0) };
  const ids = columns.map(() => compilation.column());
  return {
    from: sql`(VALUES ${rows.map((row) => sql`(${row})`)}) ${compilation.alias()}(${ids})`,
    values: columns.map(({ type }, i) => columnValue(at(ids, i), type)),
  };
}

export function bindValuesRows(
  values: Values,
  table: Table,
  columns: readonly TableColumn[],
  scope: Scope,
  batch?: readonly Binds[],
): Source {
  const site = scope.site(values.span);
  const given = bindColumns(values, columns.length, scope, batch).map((cells, i) =>
    unified(cells, table, at(columns, i), site),
  );
  if (at(given, 0).cells.length > MAX_FOLDED_ROWS && allConstant(given)) {
    const source = inMemory(given, scope);
    return { ...source, values: source.values.map((value, i) => storable(value, table, at(columns, i), site)) };
  }
  const stored = columns.map((column, i) => ({
    type: column.type,
    cells: at(given, i).cells.map((cell) =>
      storable(cell ?? defaultValue(table, column, scope, values.span), table, column, site),
    ),
  }));
  if (!allConstant(stored)) return asSql(stored, scope);
  const constants = stored.map(({ cells }) => cells.map((cell) => cell.constant ?? null));
  const { length } = at(constants, 0);
  const isShort = length === 1 && sql`${stored.flatMap(({ cells }) => cells)}`.length <= MAX_INLINE_LENGTH;
  return { ...(isShort ? asSql : inMemory)(stored, scope), ...(length <= MAX_FOLDED_ROWS && { constants }) };
}
