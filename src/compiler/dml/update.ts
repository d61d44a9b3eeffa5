/** UPDATE, DELETE and TRUNCATE. */

import type { Table, TableColumn } from '../../catalog/objects.js';
import { columnName, ROW_ID } from '../../catalog/physical.js';
import { EMPTY, type Sql, sql } from '../../engine/sql.js';
import { invalidIdentifier } from '../../errors/binding.js';
import { at, unsupported } from '../../errors/sql-error.js';
import type { Assignment, Delete, Truncate, Update } from '../../sql/ast/dml.js';
import type { Expr } from '../../sql/ast/expression.js';
import type { TableExpr, TableReference } from '../../sql/ast/query.js';
import { formatName } from '../../sql/identifiers.js';
import { stagedWithoutSpinning } from '../binder/calls/buffers.js';
import { bindCondition } from '../binder/expressions/expression.js';
import { qualifies } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import { bindFrom } from '../binder/sources/from.js';
import { type TableRelation, tableRelation } from '../binder/sources/tables.js';
import type { Typed } from '../values/typed.js';
import { type Dml, rowsCount, STAGED, type StagedDml, type Updates } from './change.js';
import { bindValue, namedColumns, type Privilege, storable, targetTable } from './columns.js';

export interface Target extends TableRelation {
  readonly table: Table;
}

export function bindTarget(
  reference: TableReference,
  keyword: string,
  privileges: readonly Privilege[],
  scope: Scope,
): Target {
  if (reference.at) throw unsupported('changing a table at an earlier time', reference.at.span);
  const table = targetTable(reference.name, keyword, privileges, scope.env);
  if (!scope.env.resolver.rights.holds(table, 'SELECT')) scope.env.concealValues();
  return { ...tableRelation(table, reference.alias, scope), table };
}

/** The new value of each column that is assigned to. */
export function bindAssignments(
  assignments: readonly Assignment[],
  target: Target,
  scope: Scope,
): Map<TableColumn, Typed> {
  const { table } = target;
  const columns = namedColumns(
    table,
    assignments.map(({ column }) => column),
  );
  return new Map(
    assignments.map(({ qualifier, value, span }, i) => {
      const column = at(columns, i);
      if (!qualifies(qualifier, at(target.columns, 0)))
        throw invalidIdentifier(formatName([...qualifier, column.name]), span);
      return [column, storable(bindValue(value, table, column, scope), table, column, scope.site(value.span))];
    }),
  );
}

/** The FROM and WHERE clauses that find the target's rows, once for each match, and the scope over them. */
function bindMatches(target: Target, others: readonly TableExpr[], where: Expr | undefined, root: Scope) {
  const relations = others.length > 0 ? [target, bindFrom(others, root)] : [target];
  const scope = root.over({ columns: relations.flatMap(({ columns }) => columns) });
  const filter = where ? sql` WHERE ${bindCondition(where, scope.with({ clause: 'where' }))}` : EMPTY;
  return { scope, clauses: sql`FROM ${relations.map(({ from }) => from)}${filter}` };
}

export function compileUpdate({ table, assignments, from, where }: Update, root: Scope): Dml {
  const target = bindTarget(table, 'UPDATE', ['UPDATE'], root);
  const { scope, clauses } = bindMatches(target, from, where, root);
  const values = bindAssignments(assignments, target, scope);
  const columns = [...values.keys()];
  const items = [...values].map(([column, value]) => sql`${value} AS ${columnName(column)}`);
  const select = sql`SELECT ${target.rowId} AS ${ROW_ID}, ${items}`;
  const matches = sql`${select} ${clauses}`;
  const names = sql`${root.compilation.alias()}(${target.rowId}, ${target.columns.map(({ value }) => value)})`;
  const update = (rows: Sql): Updates => ({ columns, rows: sql`(${select} FROM ${rows} ${names})` });
  const row = target.table.columns.map((column, i) => values.get(column) ?? at(target.stored, i).value);
  const updated = sql`SELECT ${target.rowId}, ${row} ${clauses}`;
  const isJoined = from.length > 0;
  // A row that matches more than once takes all of its values from one of the matches.
  const chosen = columns.map(columnName).map((name) => sql`first(${name}) AS ${name}`);
  const mustBeUnique = isJoined && root.env.parameters.ERROR_ON_NONDETERMINISTIC_UPDATE;
  const dml: StagedDml = {
    statementType: 'update',
    staged: isJoined ? sql`SELECT ${ROW_ID}, count(*) AS matches, ${chosen} FROM (${matches}) GROUP BY 1` : matches,
    changes: [
      {
        table: target.table,
        updates: { columns, rows: STAGED },
        rowwise: isJoined || target.table.policies?.length ? undefined : { matches: clauses, update, updated },
      },
    ],
    counts: [
      rowsCount('updated', sql`count(*)`),
      { label: 'number of multi-joined rows updated', sql: isJoined ? sql`count(*) FILTER (matches > 1)` : sql`0` },
    ],
    duplicate: mustBeUnique ? sql`SELECT ${ROW_ID} FROM ${STAGED} WHERE matches > 1` : undefined,
  };
  return stagedWithoutSpinning(dml, root.compilation);
}

export function compileDelete({ table, using, where }: Delete, root: Scope): Dml {
  const target = bindTarget(table, 'DELETE', ['DELETE'], root);
  const { clauses } = bindMatches(target, using, where, root);
  const isJoined = using.length > 0;
  const readsStoredRows = !isJoined && !target.table.policies?.length;
  const dml: StagedDml = {
    statementType: 'delete',
    staged: sql`SELECT ${isJoined ? sql`DISTINCT ` : EMPTY}${target.rowId} AS ${ROW_ID} ${clauses}`,
    changes: [
      {
        table: target.table,
        deletes: readsStoredRows && !where ? 'all' : STAGED,
        rowwise: readsStoredRows ? { matches: clauses } : undefined,
      },
    ],
    counts: [rowsCount('deleted', sql`count(*)`)],
  };
  return stagedWithoutSpinning(dml, root.compilation);
}

export const compileTruncate = ({ table }: Truncate, { env }: Scope): Dml => ({
  statementType: 'delete',
  changes: [{ table: targetTable(table, 'TRUNCATE', ['TRUNCATE'], env), deletes: 'all', loads: ['truncated'] }],
  counts: [],
});
