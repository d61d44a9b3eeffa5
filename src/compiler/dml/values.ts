/** The rows of INSERT … VALUES. A few become literals; many constants are handed to the engine as data. */

import type { Table, TableColumn } from '../../catalog/objects.js';
import type { Binds } from '../../connection/connection.js';
import { raw, sql } from '../../engine/sql.js';
import { insertWidthMismatch, invalidValuesExpression, tooManyValuesRows } from '../../errors/dml.js';
import { at } from '../../errors/sql-error.js';
import type { Expr } from '../../sql/ast/expression.js';
import type { Values } from '../../sql/ast/query.js';
import { printExpr } from '../../sql/print.js';
import { isSemiStructured } from '../../types/data-type.js';
import { bindExpr } from '../binder/expression.js';
import { columnValue } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import { cast } from '../values/cast.js';
import { commonType } from '../values/common-type.js';
import { isConstant, type Site, type Typed } from '../values/typed.js';
import type { Source } from './change.js';
import { defaultValue, namingColumn, storable } from './columns.js';

const MAX_ROWS = 200_000;

/** Past this many cells, DuckDB takes longer to parse literals than to scan them from memory. */
const MAX_LITERALS = 40;

/** The cells of one column, with a gap for each DEFAULT. */
type Cells = readonly (Typed | undefined)[];

function bindCell(expr: Expr, scope: Scope): Typed | undefined {
  if (expr.kind === 'default') return undefined;
  const value = bindExpr(expr, scope);
  // Snowflake builds documents only in a SELECT.
  if (isSemiStructured(value.type) && value.constant !== null && expr.kind !== 'bind') {
    throw invalidValuesExpression(printExpr(expr), expr.span);
  }
  return value;
}

/** As on Snowflake, the rows first agree on a type among themselves, and only then meet the column's. */
function unified(cells: Cells, table: Table, column: TableColumn, site: Site): Cells {
  const given = cells.filter((cell) => cell !== undefined);
  const type = commonType(given, site);
  return cells.map((cell) => {
    if (!cell || cell.type.kind === type.kind || cell.constant === null) return cell && cast(cell, type, site);
    return namingColumn(table, column, site, (inner) => cast(cell, type, inner));
  });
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

const allConstant = (columns: readonly Cells[]): boolean =>
  columns.every((cells) => cells.every((cell) => cell !== undefined && isConstant(cell)));

export function bindValuesRows(
  values: Values,
  table: Table,
  columns: readonly TableColumn[],
  scope: Scope,
  batch?: readonly Binds[],
): Source {
  const site = scope.site(values.span);
  const cells = bindColumns(values, columns.length, scope, batch).map((column, i) =>
    unified(column, table, at(columns, i), site),
  );
  const { length } = at(cells, 0);
  if (length * columns.length > MAX_LITERALS && length > 1 && allConstant(cells)) {
    const shapes = cells.map((column) => ({ name: '', type: (column[0] as Typed).type, nullable: true }));
    const column = (index: number) => at(cells, index).map((cell) => cell?.constant ?? null);
    const rows = { count: length, width: columns.length, batches: [{ length, column }] };
    return {
      from: scope.env.relation({ columns: shapes, rows }),
      values: shapes.map(({ type }, i) => storable(columnValue(raw(`c${i}`), type), table, at(columns, i), site)),
    };
  }
  const stored = (row: number): Typed[] =>
    columns.map((column, i) =>
      storable(cells[i]?.[row] ?? defaultValue(table, column, scope, values.span), table, column, site),
    );
  if (length === 1) return { values: stored(0) };
  const ids = columns.map(() => scope.compilation.column());
  return {
    from: sql`(VALUES ${Array.from({ length }, (_, row) => sql`(${stored(row)})`)}) ${scope.compilation.alias()}(${ids})`,
    values: columns.map(({ type }, i) => columnValue(at(ids, i), type)),
  };
}
