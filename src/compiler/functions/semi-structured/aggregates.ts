/** Aggregates that build arrays and objects. None of them is ever NULL. */

import { raw, type Sql, sql } from '../../../engine/sql.js';
import { unsupported } from '../../../errors/sql-error.js';
import { ARRAY, type DataType, OBJECT } from '../../../types/data-type.js';
import type { Variant, VariantObject } from '../../../types/variant/index.js';
import { equalityText } from '../../../types/variant/keys.js';
import { type Typed, typed } from '../../values/typed.js';
import { toVariant } from '../../values/variant/index.js';
import { unframed } from '../aggregate/shared.js';
import { type AggregateOptions, type AggregateSite, aggregate, type Entry } from '../entry.js';
import { array, text, variant } from '../params.js';
import { distinct } from './array-contents.js';
import { looseMember, member, notNull, overTrees } from './define.js';
import { addMember } from './objects.js';

/** The array of the stored values that are not NULL. */
function collect(stored: Typed | Sql, site: AggregateSite, options?: AggregateOptions): Typed {
  return typed(sql`concat('[', ${site.run('string_agg', [stored, raw("','")], options)}, ']')`, ARRAY, false);
}

const reduced = (collected: Typed, returns: DataType, site: AggregateSite, exact: (items: never[]) => Variant): Typed =>
  notNull(overTrees(site, [collected], { returns, exact }));

function arrayAgg(value: Typed, unique: boolean, site: AggregateSite): Typed {
  if (unique && value.type.kind === 'text' && value.type.collation)
    throw unsupported(`${site.name} of distinct collated text`, site.span);
  const all = collect(looseMember(value, site), site, { orderBy: site.withinGroup });
  return unique ? reduced(all, ARRAY, site, distinct) : all;
}

/** Each value occurs as often as it does in the array that has it most often. */
function union(lists: Variant[][]): Variant[] {
  const result: Variant[] = [];
  const counts = new Map<string, number>();
  for (const list of lists) {
    const seen = new Map<string, number>();
    for (const item of list) {
      const key = equalityText(item);
      const count = (seen.get(key) ?? 0) + 1;
      seen.set(key, count);
      if (count <= (counts.get(key) ?? 0)) continue;
      counts.set(key, count);
      result.push(item);
    }
  }
  return result;
}

function objectOf(pairs: [string, Variant][]): VariantObject {
  const members: VariantObject = new Map();
  for (const [key, value] of pairs) addMember(members, key, value);
  return members;
}

export const documentAggregates: readonly Entry[] = [
  aggregate({
    names: ['ARRAY_AGG', 'ARRAYAGG'],
    params: [member],
    modifiers: ['distinct', 'withinGroup'],
    bind: ([value], site) => arrayAgg(value, site.distinct, site),
  }),
  unframed({
    names: ['ARRAY_UNIQUE_AGG'],
    params: [member],
    modifiers: ['distinct'],
    bind: ([value], site) => arrayAgg(value, true, site),
  }),
  unframed({
    names: ['ARRAY_UNION_AGG'],
    params: [array],
    bind: ([list], site) => reduced(collect(list, site), list.type, site, union),
  }),
  unframed({
    names: ['OBJECT_AGG', 'OBJECTAGG'],
    params: [text, variant],
    modifiers: ['distinct'],
    bind([key, value], site) {
      const pairs = collect(sql`'[' || ${toVariant(key, site)} || ',' || ${value} || ']'`, site, {
        distinct: site.distinct,
      });
      return reduced(pairs, OBJECT, site, objectOf);
    },
  }),
];
