/** Binds the subqueries that stand in expressions. */

import { raw, type Sql, sql } from '../../../engine/sql.js';
import { invalidArgumentTypes, unsupportedSubquery } from '../../../errors/binding.js';
import { at, type Span, SqlError, unsupported } from '../../../errors/sql-error.js';
import type { ComparisonOperator, ExprOf } from '../../../sql/ast/expression.js';
import type { Query } from '../../../sql/ast/query.js';
import { BOOLEAN } from '../../../types/data-type.js';
import { comparable, compare } from '../../values/compare.js';
import { equalityKey, orderKey } from '../../values/keys.js';
import { connect, negatedIf } from '../../values/logic.js';
import { evaluated, NULL, type Site, type Typed, typed } from '../../values/typed.js';
import { type BoundQuery, outputValues } from '../bound.js';
import { bindQuery } from '../queries/query.js';
import { Scope } from '../scope.js';
import { bindRow, rowTypeName } from './predicates.js';

export function scalarOf(query: BoundQuery, span: Span): Typed {
  if (query.columns.length !== 1) throw unsupported('scalar subquery with more than one column', span);
  if (query.constantRows?.length === 1) return at(at(query.constantRows, 0), 0);
  const { type } = at(query.columns, 0);
  return type.kind === 'null' ? NULL : typed(sql`(${query})`, type);
}

/** `row = ANY (query)` for several columns. It is unknown when a row could match but for its NULLs. */
function rowInQuery(row: readonly Typed[], query: BoundQuery, site: Site): Typed {
  const tests = outputValues(query).map((value, i) => compare('=', at(row, i), value, site));
  const match = connect('AND', tests);
  const exists = (condition: Sql): Sql => sql`EXISTS (SELECT 1 FROM (${query}) WHERE ${condition})`;
  if (!match.nullable) return typed(sql`(${exists(match.sql)})`, BOOLEAN, false);
  const unknown = exists(sql`${match} IS NULL`);
  return typed(sql`(CASE WHEN ${exists(match.sql)} THEN true WHEN ${unknown} THEN NULL ELSE false END)`, BOOLEAN);
}

function quantified(
  row: readonly Typed[],
  operator: ComparisonOperator,
  quantifier: 'any' | 'all',
  query: BoundQuery,
  site: Site,
): Typed {
  if (row.length !== query.columns.length) {
    throw invalidArgumentTypes(operator, [rowTypeName(row), rowTypeName(query.columns)], site.span);
  }
  if (row.length > 1) {
    if (operator !== (quantifier === 'any' ? '=' : '<>')) throw unsupported(`row ${operator} subquery`, site.span);
    return negatedIf(quantifier === 'all', rowInQuery(row, query, site));
  }
  const key = operator === '=' || operator === '<>' ? equalityKey : orderKey;
  const sides = comparable([...row, ...outputValues(query)], site);
  const [left, right] = [key(at(sides, 0), site), key(at(sides, 1), site)];
  const candidates = right === at(query.columns, 0).id ? query.sql : sql`SELECT ${right} FROM (${query})`;
  return typed(sql`(${left} ${raw(operator)} ${raw(quantifier)} (${candidates}))`, BOOLEAN);
}

/** The value of a scalar subquery in a lambda, found beforehand. It may read nothing of the query around it. */
function scalarInLambda({ query, span }: ExprOf<'subquery'>, scope: Scope): Typed {
  const alone = bindQuery(query, Scope.root(scope.compilation, scope.env));
  return evaluated(scalarOf(alone, span), scope.site(span));
}

/** Whether a query that binds in the scope needs the rows around it to do so. */
function isCorrelated(query: Query, scope: Scope): boolean {
  try {
    bindQuery(query, scope.with({ parent: undefined, columns: [], aliases: [], reader: undefined }));
    return false;
  } catch (error) {
    if (error instanceof SqlError) return true;
    throw error;
  }
}

export function bindSubquery(expr: ExprOf<'subquery' | 'exists' | 'inQuery' | 'quantified'>, scope: Scope): Typed {
  const site = scope.site(expr.span);
  const query = bindQuery(expr.query, scope);
  switch (expr.kind) {
    case 'subquery':
      if (expr.query.limit && isCorrelated(expr.query, scope)) throw unsupportedSubquery(expr.span);
      return scope.fields.inLambda && !query.constantRows ? scalarInLambda(expr, scope) : scalarOf(query, expr.span);
    case 'exists':
      return typed(sql`(EXISTS (${query}))`, BOOLEAN, false);
    case 'inQuery':
      return negatedIf(expr.negated, quantified(bindRow(expr.operand, scope), '=', 'any', query, site));
    case 'quantified':
      return quantified(bindRow(expr.operand, scope), expr.operator, expr.quantifier, query, site);
  }
}
