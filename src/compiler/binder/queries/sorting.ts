/** Sort items, with Snowflake's place for NULLs and each type's comparison key. */

import { EMPTY, raw, type Sql, sql } from '../../../engine/sql.js';
import type { OrderItem } from '../../../sql/ast/expression.js';
import { isStructTimestamp } from '../../../types/storage.js';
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

function orderClause(items: readonly SortItem[], keysOf: (value: Typed) => readonly Sql[]): Sql {
  const keys = items
    .filter(({ value }) => !isConstant(value))
    .flatMap((item) => keysOf(item.value).map((key) => sortedBy(key, item)));
  return keys.length ? sql` ORDER BY ${keys}` : EMPTY;
}

/** The clause with a space before it, or nothing when no item can affect the order. */
export const orderBySql = (items: readonly SortItem[], site: Site): Sql =>
  orderClause(items, (value) => [orderKey(value, site)]);

/** As `orderBySql`, for a window. DuckDB sorts twice as fast by a timestamp's fields as by its struct. */
export const windowOrderSql = (items: readonly SortItem[], site: Site): Sql =>
  orderClause(items, (value) =>
    value.simple && isStructTimestamp(value.type) ? [sql`(${value}).us`, sql`(${value}).ns`] : [orderKey(value, site)],
  );
