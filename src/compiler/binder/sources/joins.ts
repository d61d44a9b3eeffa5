/** Binds joins: ON, USING, NATURAL and ASOF. */

import { raw, type Sql, sql } from '../../../engine/sql.js';
import { duplicateAlias, invalidIdentifier, invalidJoin } from '../../../errors/binding.js';
import { at, fail, type Span, unsupported } from '../../../errors/sql-error.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { Join } from '../../../sql/ast/query.js';
import { quoteIfNeeded } from '../../../sql/identifiers.js';
import { unify } from '../../values/common-type.js';
import { comparable, compare } from '../../values/compare.js';
import { orderKey } from '../../values/keys.js';
import { connect } from '../../values/logic.js';
import { type Site, type Typed, typed } from '../../values/typed.js';
import { bindCondition, bindExpr, operandsOf } from '../expressions/expression.js';
import { type Column, nullableColumns, type Relation, visibleColumns } from '../relation.js';
import type { Scope } from '../scope.js';
import { bindTableExpr } from './from.js';

const KEYWORDS = { inner: 'INNER', cross: 'INNER', left: 'LEFT', right: 'RIGHT', full: 'FULL', asof: 'ASOF LEFT' };

const operand = ({ from, joined }: Relation): Sql => (joined ? sql`(${from})` : from);

const numbered = (left: Relation, { leftRowNumber }: Relation): Relation =>
  leftRowNumber
    ? { ...left, from: sql`(SELECT *, row_number() OVER () - 1 AS ${leftRowNumber} FROM ${left.from})` }
    : left;

function checkAliases(left: Relation, right: Relation, span: Span): void {
  const taken = new Set(left.columns.map(({ qualifier }) => qualifier.join('.')));
  const repeated = right.columns.find(({ qualifier }) => qualifier.length && taken.has(qualifier.join('.')));
  if (repeated) throw duplicateAlias(at(repeated.qualifier, -1), span);
}

export function crossJoin(left: Relation, right: Relation, span: Span): Relation {
  checkAliases(left, right, span);
  const rows = numbered(left, right);
  const extended = right.extend?.(rows);
  if (extended) return { from: extended.from, columns: [...extended.columns, ...right.columns] };
  const from = sql`${rows.from} CROSS JOIN ${operand(right)}`;
  return { from, columns: [...left.columns, ...right.columns], joined: true };
}

export function joinOn(type: Join['type'], left: Relation, right: Relation, condition: Typed | Sql): Relation {
  const leftColumns = type === 'right' || type === 'full' ? nullableColumns(left.columns) : left.columns;
  const keepsRight = type === 'inner' || type === 'cross' || type === 'right';
  return {
    from: sql`${numbered(left, right).from} ${raw(KEYWORDS[type])} JOIN ${operand(right)} ON ${condition}`,
    columns: [...leftColumns, ...(keepsRight ? right.columns : nullableColumns(right.columns))],
    joined: true,
  };
}

interface Pair {
  readonly left: Column;
  readonly right: Column;
}

function sharedColumns(join: Join, left: Relation, right: Relation, scope: Scope): Pair[] {
  const namesIn = (relation: Relation): string[] => visibleColumns(relation.columns).map(({ name }) => name);
  const common = () => namesIn(left).filter((name) => namesIn(right).includes(name));
  const listed = join.natural ? common().map((name) => ({ name, span: join.span })) : (join.using ?? []);
  return listed.map(({ name, span }) => {
    const find = (side: Relation): Column =>
      scope.over(side).column([name], span) ?? fail(invalidIdentifier(quoteIfNeeded(name), span));
    return { left: find(left), right: find(right) };
  });
}

function mergedValue(type: Join['type'], { left, right }: Pair, site: Site): Typed {
  if (type !== 'full') return type === 'right' ? right.value : left.value;
  const sides = unify([left.value, right.value], site);
  return typed(sql`coalesce(${sides})`, at(sides, 0).type);
}

/** The shared columns come first, once each; either side's own is then reached only through its table's name.
 * Any other name that both sides have means the left one's column. */
function mergeColumns(
  join: Join,
  joined: Relation,
  pairs: readonly Pair[],
  [left, right]: readonly [Relation, Relation],
  site: Site,
): Relation {
  const sides = [...left.columns, ...right.columns];
  const shared = new Set(pairs.flatMap((pair) => [pair.left, pair.right]));
  const taken = new Set(visibleColumns(left.columns).map(({ name }) => name));
  const own = joined.columns.map((column, i) => {
    if (shared.has(at(sides, i))) return { ...column, merged: true };
    return i >= left.columns.length && taken.has(column.name) ? { ...column, shadowed: true } : column;
  });
  const merged = pairs.map((pair) => ({
    name: pair.left.name,
    qualifier: [],
    value: mergedValue(join.type, pair, site),
  }));
  return { ...joined, columns: [...merged, ...own] };
}

function bindMatchCondition(expr: Expr, left: Relation, right: Relation, scope: Scope): Sql {
  if (expr.kind !== 'binary' || !['<', '<=', '>', '>='].includes(expr.operator)) {
    throw invalidJoin(
      "MATCH_CONDITION clause is invalid: Only comparison operators '>=', '>', '<=' and '<' are allowed. Keywords such as AND and OR are not allowed.",
      expr.span,
    );
  }
  const site = scope.site(expr.span);
  const sides = comparable([bindExpr(expr.left, scope.over(left)), bindExpr(expr.right, scope.over(right))], site);
  return sql`${orderKey(at(sides, 0), site)} ${raw(expr.operator)} ${orderKey(at(sides, 1), site)}`;
}

function checkAsofKeys(on: Expr): void {
  if (operandsOf(on, 'AND').every((term) => term.kind === 'binary' && term.operator === '=')) return;
  throw invalidJoin(
    'ON clause for ASOF JOIN must contain conjunctions of equality conditions only. Disjunctions are not allowed.',
    on.span,
  );
}

/** `outside` holds the columns before the whole join, which a lateral right side may read too. */
export function bindJoin(join: Join, left: Relation, outside: readonly Column[], scope: Scope): Relation {
  const site = scope.site(join.span);
  const right = bindTableExpr(join.right, [...outside, ...left.columns], scope);
  const both = crossJoin(left, right, join.span);
  const pairs = sharedColumns(join, left, right, scope);
  const tests = pairs.map((pair) => compare('=', pair.left.value, pair.right.value, site));
  if (join.on) tests.push(bindCondition(join.on, scope.inFrom(both.columns, 'ON')));
  if (tests.length === 0 && (join.type === 'inner' || join.type === 'cross')) return both;
  if (right.partitioned)
    throw unsupported('a join condition or outer join on GETNEXTVAL or a Python or JavaScript table function');
  let condition = connect('AND', tests).sql;
  if (join.matchCondition) {
    if (join.on) checkAsofKeys(join.on);
    const match = bindMatchCondition(join.matchCondition, left, right, scope);
    condition = tests.length ? sql`${condition} AND ${match}` : match;
  }
  const joined = joinOn(join.type, left, right, condition);
  return pairs.length ? mergeColumns(join, joined, pairs, [left, right], site) : joined;
}
