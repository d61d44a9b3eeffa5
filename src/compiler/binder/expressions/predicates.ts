/** Binds comparisons and the keyword predicates: IS, BETWEEN, IN and LIKE. */

import { type Sql, sql } from '../../../engine/sql.js';
import { invalidArgumentTypes } from '../../../errors/binding.js';
import { at, type Span } from '../../../errors/sql-error.js';
import type { ComparisonOperator, Expr, ExprOf } from '../../../sql/ast/expression.js';
import { BOOLEAN, typeName } from '../../../types/data-type.js';
import { isNull } from '../../values/choice.js';
import { comparable, compare, isDistinct } from '../../values/compare.js';
import { equalityKey } from '../../values/keys.js';
import { connect, negatedIf } from '../../values/logic.js';
import { once } from '../../values/once.js';
import { isConstant, type Site, type Typed, typed } from '../../values/typed.js';
import { equalityKeys, literalRows } from '../bound.js';
import { bindEach } from '../calls/arguments.js';
import { callBuiltin } from '../calls/calls.js';
import type { Scope } from '../scope.js';
import { bindExpr } from './expression.js';

/** The items of a tuple, or a lone value as a row of one. */
export const bindRow = (expr: Expr, scope: Scope): Typed[] =>
  (expr.kind === 'tuple' ? expr.items : [expr]).map((item) => bindExpr(item, scope));

export function rowTypeName(row: readonly Pick<Typed, 'type'>[]): string {
  const names = row.map(({ type }) => typeName(type)).join(', ');
  return row.length === 1 ? names : `ROW(${names})`;
}

function compareRows(operator: ComparisonOperator, left: readonly Typed[], right: readonly Typed[], site: Site): Typed {
  if (left.length !== right.length) throw invalidArgumentTypes(operator, [left, right].map(rowTypeName), site.span);
  const pairwise = (test: ComparisonOperator, i: number): Typed => compare(test, at(left, i), at(right, i), site);
  if (left.length === 1) return pairwise(operator, 0);
  if (operator === '=' || operator === '<>') {
    const tests = left.map((_, i) => pairwise(operator, i));
    return connect(operator === '=' ? 'AND' : 'OR', tests);
  }
  const rest = compareRows(operator, left.slice(1), right.slice(1), site);
  return connect('OR', [pairwise(operator.startsWith('<') ? '<' : '>', 0), connect('AND', [pairwise('=', 0), rest])]);
}

export const bindComparison = (
  operator: ComparisonOperator,
  left: Expr,
  right: Expr,
  scope: Scope,
  span: Span,
): Typed => compareRows(operator, bindRow(left, scope), bindRow(right, scope), scope.site(span));

/** Above this many, DuckDB takes longer to plan a list than to join to its values. */
const MAX_INLINE_CANDIDATES = 1000;

function candidateRows(candidates: readonly Typed[], { compilation }: Scope, site: Site): Sql {
  const shape = { name: '', type: at(candidates, 0).type };
  const rows = literalRows(
    [shape],
    candidates.map((candidate) => [candidate]),
    compilation,
  );
  return sql`SELECT ${equalityKeys(rows, site)} FROM (${rows})`;
}

function bindInList({ operand, items, span }: ExprOf<'inList'>, scope: Scope): Typed {
  const site = scope.site(span);
  const row = bindRow(operand, scope);
  if (row.length > 1) {
    const matches = items.map((item) => compareRows('=', row, bindRow(item, scope), site));
    return connect('OR', matches);
  }
  const values = comparable([...row, ...bindEach(items, scope)], site);
  const [subject, candidates] = [at(values, 0), values.slice(1)];
  if (candidates.length < 2 || values.every(isConstant)) {
    const matches = candidates.map((candidate) => compare('=', subject, candidate, site));
    return connect('OR', matches);
  }
  const isLong = candidates.length > MAX_INLINE_CANDIDATES && candidates.every(isConstant);
  const keys = isLong
    ? candidateRows(candidates, scope, site)
    : candidates.map((candidate) => equalityKey(candidate, site));
  const nullable = values.some((value) => value.nullable);
  return typed(sql`(${equalityKey(subject, site)} IN (${keys}))`, BOOLEAN, nullable);
}

function bindLike(expr: ExprOf<'like'>, scope: Scope): Typed {
  const patterns = expr.patterns.map((pattern) => bindExpr(pattern, scope));
  const escaped = expr.escape ? [bindExpr(expr.escape, scope)] : [];
  return once([bindExpr(expr.operand, scope)], ([subject]) => {
    const matches = patterns.map((pattern) =>
      callBuiltin(expr.operator, [subject, pattern, ...escaped], scope, expr.span),
    );
    return connect(expr.quantifier === 'all' ? 'AND' : 'OR', matches);
  });
}

type Predicate = ExprOf<'isNull' | 'isDistinct' | 'between' | 'inList' | 'like'>;

function bindAffirmed(expr: Predicate, scope: Scope): Typed {
  const site = scope.site(expr.span);
  switch (expr.kind) {
    case 'isNull':
      return isNull(bindExpr(expr.operand, scope));
    case 'isDistinct':
      return isDistinct(bindExpr(expr.left, scope), bindExpr(expr.right, scope), site);
    case 'between': {
      const [low, high] = [bindExpr(expr.low, scope), bindExpr(expr.high, scope)];
      return once([bindExpr(expr.operand, scope)], ([value]) =>
        connect('AND', [compare('>=', value, low, site), compare('<=', value, high, site)]),
      );
    }
    case 'inList':
      return bindInList(expr, scope);
    case 'like':
      return bindLike(expr, scope);
  }
}

export const bindPredicate = (expr: Predicate, scope: Scope): Typed =>
  negatedIf(expr.negated, bindAffirmed(expr, scope));
