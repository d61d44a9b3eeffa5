/** INSERT ALL and INSERT FIRST: one query whose rows go to several tables. */

import type { Table } from '../../catalog/objects.js';
import { joinSql, raw, type Sql, sql } from '../../engine/sql.js';
import { insertWidthMismatch } from '../../errors/dml.js';
import { at } from '../../errors/sql-error.js';
import type { InsertTarget, MultiInsert } from '../../sql/ast/dml.js';
import { bindCondition } from '../binder/expressions/expression.js';
import { bindQuery } from '../binder/queries/query.js';
import { type Relation, relationOver } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import { type Dml, STAGED } from './change.js';
import { bindValue, namedColumns, targetTable } from './columns.js';
import { selectRow, storableValues } from './insert.js';

interface Route {
  readonly table: Table;
  readonly rows: Sql;
  readonly condition: Sql;
}

function bindRoute(target: InsertTarget, condition: Sql, overwrite: boolean, source: Relation, scope: Scope): Route {
  const { span } = target;
  const table = targetTable(
    target.table,
    'INSERT (MULTI-TABLE)',
    overwrite ? ['INSERT', 'DELETE'] : ['INSERT'],
    scope.env,
  );
  const columns = namedColumns(table, target.columns);
  if (target.values && target.values.length !== columns.length) {
    throw insertWidthMismatch(columns.length, target.values.length, span);
  }
  const given =
    target.values?.map((expr, i) => bindValue(expr, table, at(columns, i), scope)) ??
    source.columns.map(({ value }) => value);
  const values = storableValues(given, table, columns, scope, span);
  const rows = selectRow(table, columns, { from: sql`${STAGED} WHERE ${condition}`, values }, scope, span);
  return { table, rows, condition };
}

export function compileMultiInsert(statement: MultiInsert, root: Scope): Dml {
  const { branches, otherwise, overwrite, mode } = statement;
  const bound = bindQuery(statement.source, root);
  const source = relationOver(sql`(${bound.sql})`, bound.columns, [], root.compilation);
  const scope = root.over(source);
  // Each condition is computed once, as a column beside the source's.
  const flags = branches.map(() => root.compilation.column());
  const tests = branches.map(({ when }, i) => {
    const test = when ? sql`coalesce(${bindCondition(when, scope.with({ clause: 'where' }))}, false)` : raw('true');
    return sql`${test} AS ${at(flags, i)}`;
  });
  const noneOf = (count: number): Sql[] => flags.slice(0, count).map((flag) => sql`NOT ${flag}`);
  const route = (targets: readonly InsertTarget[], conditions: readonly Sql[]): Route[] =>
    targets.map((target) => bindRoute(target, joinSql(conditions, ' AND '), overwrite, source, scope));
  const routes = [
    ...branches.flatMap(({ targets }, i) => route(targets, [at(flags, i), ...noneOf(mode === 'first' ? i : 0)])),
    ...route(otherwise, noneOf(flags.length)),
  ];
  const tables = [...new Set(routes.map(({ table }) => table))];
  const into = (table: Table): Route[] => routes.filter((candidate) => candidate.table === table);
  return {
    statementType: 'multiInsert',
    staged: sql`SELECT *, ${tests} FROM ${source.from}`,
    changes: tables.map((table) => ({
      table,
      deletes: overwrite ? 'all' : undefined,
      inserts: joinSql(
        into(table).map(({ rows }) => rows),
        ' UNION ALL ',
      ),
    })),
    counts: tables.map((table) => ({
      label: `number of rows inserted into ${table.name}`,
      of: 'inserted',
      sql: joinSql(
        into(table).map(({ condition }) => sql`count(*) FILTER (${condition})`),
        ' + ',
      ),
    })),
  };
}
