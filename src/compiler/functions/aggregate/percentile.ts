/** MEDIAN and the exact percentiles. DuckDB's own pass through doubles, so these pick rows and interpolate exactly. */

import { type Sql, sql } from '../../../engine/sql.js';
import { withinGroupRequired } from '../../../errors/aggregate.js';
import { incompatibleTypes } from '../../../errors/conversion.js';
import { FLOAT, isNumeric, numberType, typeName } from '../../../types/data-type.js';
import { add, multiply, subtract } from '../../values/arithmetic.js';
import { cast } from '../../values/cast.js';
import { constant, type Typed, typed } from '../../values/typed.js';
import type { AggregateSite, Entry, SortItem } from '../entry.js';
import { any, fixed, numeric } from '../params.js';
import { constantBetween, unframed, withThreeMoreDecimals } from './shared.js';

/** What anything but a number is read as. */
const COERCED = numberType(9);

const FRACTION = numberType(16, 15);

function asNumber(value: Typed, site: AggregateSite): Typed {
  if (isNumeric(value.type)) return value;
  if (['text', 'variant', 'null'].includes(value.type.kind)) return cast(value, COERCED, site);
  throw incompatibleTypes(typeName(value.type), typeName(COERCED), site.span);
}

/** The values that are not NULL, in order: how many there are, and the one at a position from 1. */
function ranked({ value, descending }: SortItem, site: AggregateSite): { size: Sql; at(position: Sql): Typed } {
  const size = site.run('count', [value]);
  if (site.window) {
    const orderBy = [{ value, descending, nullsFirst: false }];
    const nth = (position: Sql): Sql => site.run('nth_value', [value, sql`greatest(${position}, 1)`], { orderBy });
    return { size, at: (position) => typed(nth(position), value.type) };
  }
  // DuckDB finds equal expressions, so the list is sorted once however often it is read.
  const values = site.run('list', [value]);
  const sorted = sql`list_sort(${values}, ${descending ? sql`'DESC'` : sql`'ASC'`}, 'NULLS LAST')`;
  return { size, at: (position) => typed(sql`${sorted}[${position}]`, value.type) };
}

function continuous(order: SortItem, fraction: Typed, site: AggregateSite): Typed {
  const { type } = order.value;
  const { size, at } = ranked(order, site);
  const offset = sql`(CAST(greatest(${size} - 1, 0) AS DECIMAL(19,0)) * ${fraction})`;
  const below = at(sql`CAST(floor(${offset}) AS BIGINT) + 1`);
  const above = at(sql`CAST(ceil(${offset}) AS BIGINT) + 1`);
  const { scale } = fraction.type as typeof FRACTION;
  const share = typed(sql`CAST(${offset} % 1 AS DECIMAL(${scale + 1},${scale}))`, fraction.type);
  const between = add(below, multiply(subtract(above, below, site), share, site), site);
  if (type.kind === 'number') return cast(between, withThreeMoreDecimals(type, 3, site), site);
  return typed(sql`if(${below} = ${above}, ${below}, ${between})`, FLOAT);
}

function discrete(order: SortItem, fraction: Typed, site: AggregateSite): Typed {
  const { size, at } = ranked(order, site);
  return at(sql`greatest(CAST(ceil(CAST(${size} AS DECIMAL(19,0)) * ${fraction}) AS BIGINT), 1)`);
}

const percentile = (name: string, pick: typeof continuous): Entry =>
  unframed({
    names: [name],
    params: [fixed(numeric)],
    modifiers: ['withinGroup'],
    bind([given], site) {
      const [order, ...others] = site.withinGroup;
      if (!order || others.length > 0) throw withinGroupRequired(name, site.span);
      constantBetween(given, 'percentile', 0, 1, site);
      const scale = given.type.kind === 'number' ? Math.min(given.type.scale, FRACTION.scale) : FRACTION.scale;
      const fraction = cast(given, numberType(scale + 1, scale), site);
      return pick({ ...order, value: asNumber(order.value, site) }, fraction, site);
    },
  });

const HALF = constant(5n, numberType(2, 1));

const median = unframed({
  names: ['MEDIAN'],
  params: [any],
  bind: ([value], site) =>
    continuous({ value: asNumber(value, site), descending: false, nullsFirst: false }, HALF, site),
});

export const percentileAggregates: readonly Entry[] = [
  median,
  percentile('PERCENTILE_CONT', continuous),
  percentile('PERCENTILE_DISC', discrete),
];
