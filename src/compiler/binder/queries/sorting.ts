/** Sort items, with Snowflake's place for NULLs and each type's comparison key. */

import { EMPTY, raw, type Sql, sql } from '../../../engine/sql.js';
import type { OrderItem } from '../../../sql/ast/expression.js';
import type { Environment } from '../../environment.js';
import type { SortItem } from '../../functions/entry.js';
import { orderKey } from '../../values/keys.js';
import { isConstant, type Site, type Typed } from '../../values/typed.js';

export type Direction = Pick<OrderItem, 'descending' | 'nulls'>;

export function sortItem(value: Typed, { descending, nulls }: Direction, env: Environment): SortItem {
  const nullsAreLowest = env.parameters.DEFAULT_NULL_ORDERING.toUpperCase() === 'FIRST';
  return { value, descending, nullsFirst: nulls ? nulls === 'first' : descending !== nullsAreLowest };
}

export const sortedBy = (key: Sql, { descending, nullsFirst }: SortItem): Sql =>
  sql`${key} ${raw(descending ? 'DESC' : 'ASC')} NULLS ${raw(nullsFirst ? 'FIRST' : 'LAST')}`;

/** The clause with a space before it, or nothing when no item can affect the order. */
export function orderBySql(items: readonly SortItem[], site: Site): Sql {
  const keys = items
    .filter(({ value }) => !isConstant(value))
    .map((item) => sortedBy(orderKey(item.value, site), item));
  return keys.length ? sql` ORDER BY ${keys}` : EMPTY;
}
