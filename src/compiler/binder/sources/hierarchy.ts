/** Binds CONNECT BY as a recursive query in which each row carries the list of rows from its root down to itself. */

import { EMPTY, type Sql, sql, stored } from '../../../engine/sql.js';
import { misplaced } from '../../../errors/binding.js';
import { at, fail } from '../../../errors/sql-error.js';
import type { Call, Expr, ExprOf } from '../../../sql/ast/expression.js';
import type { Select } from '../../../sql/ast/query.js';
import { nodesOf } from '../../../sql/walk.js';
import { INTEGER, VARCHAR } from '../../../types/data-type.js';
import { cast } from '../../values/cast.js';
import { type Typed, typed } from '../../values/typed.js';
import { resolve } from '../expressions/columns.js';
import { bindCondition, bindExpr, conjunction, operandsOf } from '../expressions/expression.js';
import { columnValue, type Relation } from '../relation.js';
import type { Scope } from '../scope.js';

export interface Hierarchy extends Relation {
  readonly ancestry: Sql;
  /** What is left of the WHERE clause. */
  readonly filter: Expr | undefined;
}

function joinsTables(term: Expr, scope: Scope): boolean {
  const tables = new Set<string>();
  for (const node of nodesOf(term, ({ kind }) => kind !== 'query')) {
    const found = node.kind === 'column' ? resolve(node, scope) : undefined;
    if (found?.kind === 'column' && found.scope === scope) tables.add(found.column.qualifier.join('.'));
  }
  return tables.size > 1;
}

/** The terms of WHERE that join tables apply before the hierarchy is built, and the others after. */
function applyJoins(relation: Relation, where: Expr | undefined, outer: Scope): [Relation, Expr | undefined] {
  const scope = outer.over(relation).with({ clause: 'where' });
  const terms = where ? operandsOf(where, 'AND') : [];
  const joins = terms.filter((term) => joinsTables(term, scope));
  const condition = conjunction(joins);
  if (!condition) return [relation, where];
  const from = sql`(SELECT * FROM ${relation.from} WHERE ${bindCondition(condition, scope)})`;
  return [{ ...relation, from }, conjunction(terms.filter((term) => !joins.includes(term)))];
}

/** Binds an expression on another row than the current one: `row` is a struct with a field for each column. */
function bindOn(row: Sql, expr: Expr, scope: Scope): Typed {
  const columns = scope.fields.columns.map((column, i) => ({
    ...column,
    known: undefined,
    value: columnValue(sql`(${row}).f${i}`, column.value.type),
  }));
  return bindExpr(expr, scope.with({ columns, aggregation: undefined, ancestry: undefined }));
}

export function bindHierarchy(
  clause: NonNullable<Select['hierarchy']>,
  tables: Relation,
  where: Expr | undefined,
  outer: Scope,
): Hierarchy {
  const [source, filter] = applyJoins(tables, where, outer);
  const { compilation } = outer;
  const [tree, ancestry] = [compilation.alias(), compilation.column()];
  const level = (depth: Sql) => ({
    name: 'LEVEL',
    qualifier: [],
    hidden: true,
    value: typed(stored(depth, INTEGER), INTEGER, false),
  });
  const scopeAt = (depth: Sql): Scope =>
    outer.over({ columns: [...source.columns, level(depth)] }).with({ clause: 'where' });
  const rowIn = (scope: Scope): Sql => sql`{${scope.fields.columns.map(({ value }, i) => sql`f${i}: ${value}`)}}`;

  const roots = scopeAt(sql`1`);
  const start = clause.startWith ? sql` WHERE ${bindCondition(clause.startWith, roots)}` : EMPTY;
  const children = scopeAt(sql`len(${ancestry}) + 1`);
  // While a child is being matched, the list still ends at its parent, so PRIOR needs one more item after it.
  const link = bindCondition(clause.connectBy, children.with({ ancestry: sql`list_append(${ancestry}, NULL)` }));
  const first = sql`SELECT [${rowIn(roots)}] FROM ${source.from}${start}`;
  const next = sql`SELECT list_append(${ancestry}, ${rowIn(children)}) FROM ${source.from} CROSS JOIN ${tree} WHERE ${link}`;
  const columns = roots.fields.columns.map((column) => ({
    ...column,
    value: columnValue(compilation.column(), column.value.type, column.value.nullable),
  }));
  const current = columns.flatMap(({ value }, i) =>
    value.type.kind === 'null' ? [] : [sql`${ancestry}[-1].f${i} AS ${value}`],
  );
  const recursion = sql`WITH RECURSIVE ${tree}(${ancestry}) AS (${first} UNION ALL ${next})`;
  return { from: sql`(${recursion} SELECT ${ancestry}, ${current} FROM ${tree})`, columns, ancestry, filter };
}

const ancestryFor = (what: string, { span }: Expr, scope: Scope): Sql =>
  scope.fields.ancestry ?? fail(misplaced(`${what} without CONNECT BY`, span));

/** PRIOR or CONNECT_BY_ROOT. */
export function bindAncestor(expr: ExprOf<'unary'>, scope: Scope): Typed {
  const ancestry = ancestryFor(expr.operator, expr, scope);
  return bindOn(sql`${ancestry}[${expr.operator === 'PRIOR' ? -2 : 1}]`, expr.operand, scope);
}

export function bindAncestorPath(call: Call, scope: Scope): Typed {
  const ancestry = ancestryFor('SYS_CONNECT_BY_PATH', call, scope);
  if (call.args.length !== 2) throw misplaced('SYS_CONNECT_BY_PATH without two arguments', call.span);
  const site = scope.site(call.span);
  const row = scope.compilation.column();
  const step = cast(bindOn(row, at(call.args, 0).value, scope), VARCHAR, site);
  const separator = cast(bindExpr(at(call.args, 1).value, scope), VARCHAR, site);
  return typed(
    sql`array_to_string(list_transform(${ancestry}, lambda ${row}: concat(${separator}, ${step})), '')`,
    VARCHAR,
  );
}
