/** Hands a group's values to JavaScript, as the text of a JSON array, for aggregates that DuckDB does not have. */

import { type Sql, sql } from '../../../engine/sql.js';
import { ARRAY } from '../../../types/data-type.js';
import { type Typed, typed } from '../../values/typed.js';
import type { AggregateOptions, AggregateSite } from '../entry.js';

/** `item` is a number or a stored VARIANT. NULLs are left out. */
export const allItems = (item: Sql, site: AggregateSite, options: AggregateOptions = {}): Typed =>
  typed(sql`concat('[', ${site.run('string_agg', [sql`CAST(${item} AS VARCHAR)`], options)}, ']')`, ARRAY, false);

export const distinctItems = (item: Sql, site: AggregateSite, options: AggregateOptions = {}): Typed =>
  allItems(item, site, { ...options, distinct: true });

export const distinctBytes = (bytes: Typed, site: AggregateSite): Typed =>
  distinctItems(sql`'"' || hex(${bytes}) || '"'`, site);

/** The values that `distinctBytes` gathered. */
export const readBytes = (items: string): Uint8Array[] =>
  (JSON.parse(items) as string[]).map((digits) => Buffer.from(digits, 'hex'));
