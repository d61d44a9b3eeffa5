/** MEDIAN and the exact percentiles. DuckDB interpolates in doubles, so it only picks the values. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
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

/** The first value that reaches the fraction of the rows. */
function discrete({ value, descending }: SortItem, fraction: Typed, site: AggregateSite): Typed {
  // DuckDB counts from the top when the fraction is negative, which zero cannot be.
  const fromTop = fraction.constant === 0n ? sql`1` : sql`- ${fraction}`;
  return typed(site.run('quantile_disc', [value, descending ? fromTop : fraction]), value.type);
}

/** Finds values by their position in order, from 1. NULLs come last. */
function positions({ value, descending }: SortItem, site: AggregateSite): (position: Sql) => Typed {
  if (site.window) {
    const orderBy = [{ value, descending, nullsFirst: false }];
    return (position) => typed(site.run('nth_value', [value, position], { orderBy }), value.type);
  }
  // DuckDB finds equal expressions, so the list is sorted once however often it is read.
  const values = site.run('list', [value]);
  const sorted = sql`list_sort(${values}, ${descending ? sql`'DESC'` : sql`'ASC'`}, 'NULLS LAST')`;
  return (position) => typed(sql`${sorted}[${position}]`, value.type);
}

/** The point that lies the share of the way from one value to another. */
function interpolate(from: Typed, to: Typed, share: Typed, site: AggregateSite): Typed {
  const between = add(from, multiply(subtract(to, from, site), share, site), site);
  if (from.type.kind === 'number') return cast(between, withThreeMoreDecimals(from.type, 3, site), site);
  return typed(sql`if(${from} = ${to}, ${from}, ${between})`, FLOAT);
}

function continuous(order: SortItem, fraction: Typed, site: AggregateSite): Typed {
  const at = positions(order, site);
  const offset = sql`(CAST(greatest(${site.run('count', [order.value])} - 1, 0) AS DECIMAL(19,0)) * ${fraction})`;
  const below = at(sql`CAST(floor(${offset}) AS BIGINT) + 1`);
  const above = at(sql`CAST(ceil(${offset}) AS BIGINT) + 1`);
  return interpolate(below, above, typed(stored(sql`${offset} % 1`, fraction.type), fraction.type), site);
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
  bind([given], site) {
    const value = asNumber(given, site);
    const middle = (descending: boolean): Typed => discrete({ value, descending, nullsFirst: false }, HALF, site);
    return interpolate(middle(false), middle(true), HALF, site);
  },
});

export const percentileAggregates: readonly Entry[] = [
  median,
  percentile('PERCENTILE_CONT', continuous),
  percentile('PERCENTILE_DISC', discrete),
];
