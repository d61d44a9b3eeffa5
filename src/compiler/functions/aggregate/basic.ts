/** Counts, sums, averages and the aggregates that pick one of their inputs. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { structuredArgument } from '../../../errors/variant.js';
import {
  ARRAY,
  FLOAT,
  INTEGER,
  MAX_TEXT_LENGTH,
  type NumberType,
  numberType,
  typeName,
} from '../../../types/data-type.js';
import { UNDEFINED } from '../../../types/variant/encoding.js';
import { divide, divideAs, modulo, multiply, subtract } from '../../values/arithmetic.js';
import { cast } from '../../values/cast.js';
import { collatedText } from '../../values/collation.js';
import { equalityKey, orderKey } from '../../values/keys.js';
import { constant, type Typed, textConstant, typed } from '../../values/typed.js';
import { toVariant } from '../../values/variant/index.js';
import { type AggregateOptions, type AggregateSite, aggregate, type Entry } from '../entry.js';
import { any, boolean, fixed, integer, optional, text } from '../params.js';
import {
  allPresent,
  constantBetween,
  counted,
  countOf,
  isDistinct,
  summable,
  unframed,
  withThreeMoreDecimals,
} from './shared.js';

const count = aggregate({
  names: ['COUNT'],
  params: [],
  rest: any,
  modifiers: ['distinct'],
  bind: (values, site) => counted(values.length ? countOf(values, site.distinct, site) : site.run('count', [])),
});

const COUNT_IF = numberType(13);

/** It is a sum of ones and zeros, so over no rows it is NULL. */
const countIf = aggregate({
  names: ['COUNT_IF'],
  params: [boolean],
  bind: ([condition], site) =>
    typed(stored(site.run('sum', [sql`CAST(${condition} IS TRUE AS INTEGER)`]), COUNT_IF), COUNT_IF),
});

/** The digits that a sum may have beyond those of its terms. */
const SUM_DIGITS = 12;

export function sumOf(
  value: Typed,
  site: AggregateSite,
  options: AggregateOptions = { distinct: isDistinct(site) },
): Typed {
  const total = site.run('sum', [value], options);
  if (value.type.kind !== 'number') return typed(total, FLOAT);
  const type = numberType(value.type.precision + SUM_DIGITS, value.type.scale);
  return typed(stored(total, type), type);
}

const sum = aggregate({
  names: ['SUM'],
  params: [summable],
  modifiers: ['distinct'],
  bind: ([value], site) => sumOf(value, site),
});

/** A window that is not cumulative by RANGE averages to three more decimals, and drops the rest without rounding. */
function windowAverage(total: Typed, rows: Typed, input: NumberType, site: AggregateSite): Typed {
  const type = withThreeMoreDecimals(input, SUM_DIGITS + 3, site);
  const step = multiply(rows, constant(1n, numberType(type.scale, type.scale)), site);
  const widened = cast(total, type, site);
  return divideAs(subtract(widened, modulo(widened, step, site), site), rows, type, site);
}

function isCumulativeRange({ ordered, frame }: NonNullable<AggregateSite['window']>): boolean {
  if (!frame) return ordered;
  const bounds = [frame.start.kind, frame.end.kind];
  return frame.unit === 'range' && bounds.includes('currentRow') && bounds.some((kind) => kind.startsWith('unbounded'));
}

const average = aggregate({
  names: ['AVG'],
  params: [summable],
  modifiers: ['distinct'],
  bind([value], site) {
    const distinct = isDistinct(site);
    if (value.type.kind !== 'number') return typed(site.run('avg', [value], { distinct }), FLOAT);
    const [total, rows] = [sumOf(value, site), counted(countOf([value], distinct, site))];
    const truncates = site.window && !isCumulativeRange(site.window);
    return truncates ? windowAverage(total, rows, value.type, site) : divide(total, rows, site);
  },
});

const extremes = (['min', 'max'] as const).map((name) =>
  aggregate({
    names: [name.toUpperCase()],
    params: [any],
    modifiers: ['distinct'],
    bind([value], site) {
      const { kind } = value.type;
      if (kind === 'array' || kind === 'object') throw structuredArgument(site.name, typeName(value.type), site.span);
      const key = orderKey(value, site);
      if (key === value.sql) return typed(site.run(name, [value]), value.type);
      return typed(site.run(`arg_${name}`, [value, key], { filter: allPresent([value]) }), value.type);
    },
  }),
);

const MOST_PICKED = 1000;

const extremesBy = (['min', 'max'] as const).map((name) =>
  unframed({
    names: [`${name.toUpperCase()}_BY`],
    params: [any, any, optional(fixed(integer))],
    bind([value, by, wanted], site) {
      const key = orderKey(by, site);
      if (!wanted) return typed(site.run(`arg_${name}_null`, [value, key], { filter: allPresent([by]) }), value.type);
      const limit = constantBetween(wanted, 'number of values', 1, MOST_PICKED, site);
      const element = sql`coalesce(${toVariant(value, site)}, ${textConstant(UNDEFINED)})`;
      const picked = site.run(`arg_${name}`, [element, key, limit], { filter: allPresent([by]) });
      return typed(sql`concat('[', array_to_string(${picked}, ','), ']')`, ARRAY, false);
    },
  }),
);

const anyValue = unframed({
  names: ['ANY_VALUE'],
  params: [any],
  modifiers: ['distinct'],
  bind: ([value], site) => typed(site.run('any_value', [value]), value.type),
});

/** One value for each of the keys that a list holds, found among all the group's values. */
const withKey = (value: Typed, key: Sql, wanted: Sql, site: AggregateSite): Sql =>
  sql`${site.run('list', [value])}[list_position(${site.run('list', [key])}, ${wanted})]`;

const mode = unframed({
  names: ['MODE'],
  params: [any],
  bind([value], site) {
    const key = equalityKey(value, site);
    const commonest = site.run('mode', [key], { filter: allPresent([value]) });
    return typed(key === value.sql ? commonest : withKey(value, key, commonest, site), value.type);
  },
});

/** One text for each different value. DuckDB's DISTINCT would tell apart those that a collation makes equal. */
function joinDistinct(value: Typed, item: Typed, separator: Typed, site: AggregateSite): Sql {
  const [order] = site.withinGroup;
  const entries = site.run('list', [sql`{key: ${orderKey(value, site)}, item: ${item}}`], { distinct: true });
  const sorted = order?.descending ? sql`list_reverse_sort(${entries})` : sql`list_sort(${entries})`;
  const firsts = sql`list_filter(sorted, lambda e, i: i = 1 OR e.key IS DISTINCT FROM sorted[i - 1].key)`;
  const items = sql`invoke(lambda sorted: list_transform(${firsts}, lambda e: e.item), ${sorted})`;
  return sql`list_aggr(${items}, 'string_agg', ${separator})`;
}

const listAggregate = unframed({
  names: ['LISTAGG'],
  // The value is converted later, since DISTINCT orders by the value and not by its text.
  params: [{ ...text, convert: any.convert }, optional(fixed(text))],
  modifiers: ['distinct', 'withinGroup'],
  bind([value, delimiter], site) {
    const separator = textConstant(String(delimiter?.constant ?? ''));
    const item = text.convert(value, site);
    const joined = site.distinct
      ? joinDistinct(value, item, separator, site)
      : site.run('string_agg', [item, separator], { orderBy: site.withinGroup });
    return typed(sql`coalesce(${joined}, '')`, collatedText(MAX_TEXT_LENGTH, [item.type], site));
  },
});

const bitwise = (['and', 'or', 'xor'] as const).map((operation) =>
  unframed({
    names: ['BIT%_AGG', 'BIT%AGG', 'BIT_%_AGG', 'BIT_%AGG'].map((name) => name.replace('%', operation.toUpperCase())),
    params: [integer],
    modifiers: ['distinct'],
    bind([value], site) {
      const bits = site.run(`bit_${operation}`, [sql`CAST(${value} AS HUGEINT)`], { distinct: site.distinct });
      return typed(stored(bits, INTEGER), INTEGER);
    },
  }),
);

const logical = (name: string, lower: (condition: Typed, site: AggregateSite) => Sql): Entry =>
  unframed({ names: [name], params: [boolean], bind: ([value], site) => typed(lower(value, site), value.type) });

export const basicAggregates: readonly Entry[] = [
  count,
  countIf,
  sum,
  average,
  ...extremes,
  ...extremesBy,
  anyValue,
  mode,
  listAggregate,
  ...bitwise,
  logical('BOOLAND_AGG', (value, site) => site.run('bool_and', [value])),
  logical('BOOLOR_AGG', (value, site) => site.run('bool_or', [value])),
  logical('BOOLXOR_AGG', (value, site) => sql`(${site.run('sum', [sql`CAST(${value} AS INTEGER)`])} = 1)`),
];
