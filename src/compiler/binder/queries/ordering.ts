/** ORDER BY, LIMIT and OFFSET over a query's output. */

import { EMPTY, type Sql, sql } from '../../../engine/sql.js';
import { invalidOrderBy, invalidRowCount } from '../../../errors/binding.js';
import { fail } from '../../../errors/sql-error.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { Query } from '../../../sql/ast/query.js';
import { printExpr } from '../../../sql/print.js';
import type { SortItem } from '../../functions/entry.js';
import { orderKey } from '../../values/keys.js';
import type { Typed } from '../../values/typed.js';
import type { BoundQuery } from '../bound.js';
import { bindExpr } from '../expressions/expression.js';
import type { Scope } from '../scope.js';
import { positionOf } from './select-list.js';
import { orderBySql, sortItem } from './sorting.js';

export type QueryTail = Pick<Query, 'orderBy' | 'orderByAll' | 'limit' | 'offset' | 'span'>;

export const hasTail = ({ orderBy, orderByAll, limit, offset }: QueryTail): boolean =>
  orderBy.length > 0 || orderByAll !== undefined || limit !== undefined || offset !== undefined;

/** Resolves the sort items: positions to `outputs`, and anything else through `bind`. */
export function bindOrder(
  { orderBy, orderByAll }: QueryTail,
  outputs: readonly Typed[],
  scope: Scope,
  bind: (expr: Expr) => Typed,
): SortItem[] {
  if (orderByAll) return outputs.map((value) => sortItem(value, orderByAll, scope.env));
  return orderBy.map((item) => {
    const position = positionOf(item.expr);
    if (position === undefined) return sortItem(bind(item.expr), item, scope.env);
    return sortItem(outputs[position - 1] ?? fail(invalidOrderBy(String(position), item.span)), item, scope.env);
  });
}

/** NULL and the empty string mean that there is no bound. */
function rowCount(keyword: Sql, expr: Expr | undefined, scope: Scope): Sql {
  if (!expr) return EMPTY;
  const { type, constant } = bindExpr(expr, scope);
  if (constant === null || constant === '') return EMPTY;
  const isWhole = (type.kind === 'number' && type.scale === 0) || type.kind === 'text';
  if (!isWhole || !/^\d{1,18}$/.test(String(constant))) throw invalidRowCount(printExpr(expr), expr.span);
  return sql` ${keyword} ${BigInt(String(constant))}`;
}

/**
 * Sorts and limits a query that has neither clause yet, keeping its first `width` columns; the rest were only
 * there to sort by.
 */
export function sortAndLimit(
  query: BoundQuery,
  order: readonly SortItem[],
  tail: QueryTail,
  scope: Scope,
  width = query.columns.length,
): BoundQuery {
  if (!hasTail(tail)) return query;
  const site = scope.site(tail.span);
  const columns = query.columns.slice(0, width);
  const sortsOutputs = order.every(({ value }) => columns.some(({ id }) => id === orderKey(value, site)));
  const isOpen = sortsOutputs && width === query.columns.length;
  const rows = isOpen ? query.sql : sql`SELECT ${columns.map(({ id }) => id)} FROM (${query})`;
  const bounds = sql`${rowCount(sql`LIMIT`, tail.limit, scope)}${rowCount(sql`OFFSET`, tail.offset, scope)}`;
  return { columns, sql: sql`${rows}${orderBySql(order, site)}${bounds}` };
}
