/** The most frequent values. Counts are exact; a state keeps only as many values as it has counters. */

import { sql } from '../../../engine/sql.js';
import { ARRAY, type DataType, logicalTypeName, OBJECT } from '../../../types/data-type.js';
import { encodeMember } from '../../../types/variant/encoding.js';
import { decodeVariant, encodeVariant, type Variant } from '../../../types/variant/index.js';
import { computed, integerConstant, type Typed, typed } from '../../values/typed.js';
import { toVariant } from '../../values/variant/index.js';
import { type AggregateSite, type CallSite, type Entry, scalar } from '../entry.js';
import { any, fixed, integer, object, optional } from '../params.js';
import { allItems } from './gather.js';
import { allPresent, constantBetween, unframed } from './shared.js';
import { arrayIn, fieldOf, gatheredStates, numberIn, writeState } from './states.js';

const KIND = 'APPROX_TOP_K';
const MOST = 100_000;
const LIMIT = fixed(integer);

const limitOf = (given: Typed, what: string, site: CallSite): number => constantBetween(given, what, 1, MOST, site);

/** An ARRAY of the commonest values, each paired with its count. */
function commonest(value: Typed, limit: number, site: AggregateSite): Typed {
  const counts = site.run('histogram', [toVariant(value, site)], {
    distinct: site.distinct,
    filter: allPresent([value]),
  });
  const ranked = sql`list_reverse_sort(list_transform(map_entries(${counts}), lambda e: {n: e.value, item: e.key}))`;
  const pairs = sql`list_transform(${ranked}[:${limit}], lambda e: concat('[', e.item, ',', e.n, ']'))`;
  return typed(sql`concat('[', array_to_string(${pairs}, ','), ']')`, ARRAY, false);
}

function describe(type: DataType): Record<string, Variant> {
  const { precision, scale } = type.kind === 'number' ? type : { precision: 38, scale: 0 };
  const datatype = logicalTypeName(type);
  return { datatype, precision: BigInt(precision), scale: BigInt(scale), type: 'approx_top_k' };
}

const pairsOf = (state: Variant): Variant[] => arrayIn(fieldOf(state, 'state'), KIND);

function combine(states: readonly Variant[], limit: number | undefined): string | null {
  const [first] = states;
  if (first === undefined) return null;
  const totals = new Map<string, { value: Variant; count: number }>();
  for (const pair of states.flatMap(pairsOf)) {
    const [value, count] = arrayIn(pair, KIND);
    const key = encodeMember(value);
    totals.set(key, { value, count: (totals.get(key)?.count ?? 0) + numberIn(count, KIND) });
  }
  const counters = limit ?? numberIn(fieldOf(first, 'counters'), KIND);
  const kept = [...totals.values()].sort((a, b) => b.count - a.count).slice(0, counters);
  return writeState({
    ...Object.fromEntries(first as Map<string, Variant>),
    counters: BigInt(Math.trunc(counters)),
    state: kept.map(({ value, count }) => [value, BigInt(Math.trunc(count))]),
  });
}

export const topKFunctions: readonly Entry[] = [
  unframed({
    names: ['APPROX_TOP_K'],
    params: [any, optional(LIMIT), optional(LIMIT)],
    modifiers: ['distinct'],
    bind([value, items = integerConstant(1), counters = integerConstant(MOST)], site) {
      const limit = Math.min(limitOf(items, 'number of items', site), limitOf(counters, 'number of counters', site));
      return commonest(value, limit, site);
    },
  }),
  unframed({
    names: ['APPROX_TOP_K_ACCUMULATE'],
    params: [any, LIMIT],
    bind([value, given], site) {
      const counters = limitOf(given, 'number of counters', site);
      return computed(site, [commonest(value, counters, site)], OBJECT, (pairs: string) =>
        writeState({ ...describe(value.type), counters: BigInt(counters), state: decodeVariant(pairs) }),
      );
    },
  }),
  unframed({
    names: ['APPROX_TOP_K_COMBINE'],
    params: [object, optional(LIMIT)],
    bind([state, given], site) {
      const counters = given && limitOf(given, 'number of counters', site);
      return computed(site, [allItems(state.sql, site)], OBJECT, (items: string) =>
        combine(gatheredStates(items), counters),
      );
    },
  }),
  scalar({
    names: ['APPROX_TOP_K_ESTIMATE'],
    params: [object, optional(LIMIT)],
    bind([state, items = integerConstant(1)], site) {
      const limit = limitOf(items, 'number of items', site);
      return computed(site, [state], ARRAY, (text: string) =>
        encodeVariant(pairsOf(decodeVariant(text)).slice(0, limit)),
      );
    },
  }),
];
