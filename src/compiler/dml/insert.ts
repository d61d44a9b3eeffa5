/** INSERT into one table, from VALUES or from a query. */

import type { Table, TableColumn } from '../../catalog/objects.js';
import type { Binds } from '../../connection/connection.js';
import { type Sql, sql } from '../../engine/sql.js';
import { insertWidthMismatch } from '../../errors/dml.js';
import { at, type Span } from '../../errors/sql-error.js';
import type { Insert } from '../../sql/ast/dml.js';
import type { Query, Values } from '../../sql/ast/query.js';
import { outputValues } from '../binder/bound.js';
import { bindWholeQuery } from '../binder/queries/query.js';
import type { Scope } from '../binder/scope.js';
import { isConstant, type Typed } from '../values/typed.js';
import { type Dml, rowsCount, type Source, STAGED } from './change.js';
import { fullRow, namedColumns, storable, targetTable } from './columns.js';
import { bindValuesRows } from './values.js';

/** The VALUES clause, if that is all there is to the query. */
export const plainValues = ({ body, ctes, orderBy, limit }: Query): Values | undefined =>
  body.kind === 'values' && ctes.length === 0 && orderBy.length === 0 && !limit ? body : undefined;

export function storableValues(
  values: readonly Typed[],
  table: Table,
  columns: readonly TableColumn[],
  scope: Scope,
  span: Span,
): Typed[] {
  if (values.length !== columns.length) throw insertWidthMismatch(columns.length, values.length, span);
  return values.map((value, i) => storable(value, table, at(columns, i), scope.site(span)));
}

/** A SELECT of all the table's columns. */
export function selectRow(
  table: Table,
  columns: readonly TableColumn[],
  source: Source,
  scope: Scope,
  span: Span,
): Sql {
  const row = fullRow(table, columns, source.values, scope, span);
  const items = row.map((value) => sql`${value} AS ${scope.compilation.column()}`);
  return source.from ? sql`SELECT ${items} FROM ${source.from}` : sql`SELECT ${items}`;
}

function bindSource(query: Query, table: Table, columns: readonly TableColumn[], scope: Scope): Source {
  const bound = bindWholeQuery(query, scope);
  return { from: sql`(${bound.sql})`, values: storableValues(outputValues(bound), table, columns, scope, query.span) };
}

/** The source's constants among the defaults of the other columns, if those are constant too. */
function constantColumns(row: readonly Typed[], { values, constants }: Source): Source['constants'] {
  if (!constants || !row.every((value) => values.includes(value) || isConstant(value))) return undefined;
  return row.map((value) => constants[values.indexOf(value)] ?? at(constants, 0).map(() => value.constant ?? null));
}

/** With a `batch`, the source must be plain VALUES; its rows are repeated for each set of binds. */
export function compileInsert(statement: Insert, scope: Scope, batch?: readonly Binds[]): Dml {
  const { overwrite, source, span } = statement;
  const table = targetTable(statement.table, 'INSERT', overwrite ? ['INSERT', 'DELETE'] : ['INSERT'], scope.env);
  const columns = namedColumns(table, statement.columns);
  const values = plainValues(source);
  const bound = values
    ? bindValuesRows(values, table, columns, scope, batch)
    : bindSource(source, table, columns, scope);
  const row = fullRow(table, columns, bound.values, scope, span);
  const rows = selectRow(table, table.columns, { ...bound, values: row }, scope, span);
  if (!overwrite) {
    const change = { table, inserts: rows, constants: constantColumns(row, bound) };
    return { statementType: 'insert', changes: [change], counts: [rowsCount('inserted')] };
  }
  return {
    statementType: 'insert',
    staged: rows,
    changes: [{ table, deletes: 'all', inserts: sql`FROM ${STAGED}` }],
    counts: [rowsCount('inserted', sql`count(*)`)],
  };
}
