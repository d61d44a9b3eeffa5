/** Functions that look at an array's elements: searching, sets, order and size. */

import { joinSql, quote, type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidArgumentTypes } from '../../../errors/binding.js';
import { fail } from '../../../errors/sql-error.js';
import { jsonNullInArray } from '../../../errors/variant.js';
import { BOOLEAN, numberType, typeName, VARCHAR, VARIANT } from '../../../types/data-type.js';
import { MARK } from '../../../types/variant/encoding.js';
import { plainText } from '../../../types/variant/format.js';
import type { Variant } from '../../../types/variant/index.js';
import { equalityText, orderText } from '../../../types/variant/keys.js';
import { compareText } from '../../../types/variant/tree.js';
import { once } from '../../values/once.js';
import { constant, type Typed } from '../../values/typed.js';
import { toVariant } from '../../values/variant/index.js';
import { asText, elementList, listToArray, mayHoldTags, startsWith } from '../../values/variant/stored.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { array, boolean, optional, text } from '../params.js';
import { arrayPair, declaredMember, document, elementType, isStructured, member, overTrees } from './define.js';

/** May match an element whose text DuckDB would get wrong: a tagged one, JSON null or XML. */
const UNUSUAL_ELEMENT = String.raw`${MARK}|[\[,]null|"\$":`;

/** Finding repeats in SQL takes quadratic time, so it is only for stored arrays up to this length. */
const SHORT_ARRAY = 2000;

const POSITION = numberType(9);

/** Equal values have equal stored text when neither has a tag. */
const unlessTagged = (values: readonly Typed[], usual: Sql, exact: Typed): Sql =>
  sql`CASE WHEN ${joinSql(values.map(mayHoldTags), ' OR ')} THEN ${exact} ELSE ${usual} END`;

function indexOf(items: Variant[], sought: Variant): number {
  const key = equalityText(sought);
  return items.findIndex((item) => equalityText(item) === key);
}

/** Text, dates and binary values must be cast to VARIANT first, unless the array is structured. */
function soughtIn(list: Typed, value: Typed, site: CallSite): Typed {
  const { kind } = value.type;
  if (!isStructured(list.type) && kind !== 'null' && ![...document.exact, ...document.coerces].includes(kind)) {
    const given = site.name === 'ARRAY_REMOVE' ? [list, value] : [value, list];
    throw invalidArgumentTypes(
      site.name,
      given.map(({ type }) => typeName(type)),
      site.span,
    );
  }
  return toVariant(value, site);
}

function contains(value: Typed, list: Typed, site: CallSite): Typed {
  return once([soughtIn(list, value, site)], ([sought]) =>
    overTrees(site, [sought, list], {
      returns: BOOLEAN,
      seesNulls: true,
      exact(item: Variant, items: Variant[] | undefined) {
        const found = items && indexOf(items, item) >= 0;
        return item === undefined ? found || undefined : found;
      },
      lower: (exact) => unlessTagged([sought, list], sql`list_contains(${elementList(list)}, ${sought})`, exact()),
    }),
  );
}

function position(value: Typed, list: Typed, site: CallSite): Typed {
  return once([soughtIn(list, value, site)], ([sought]) =>
    overTrees(site, [sought, list], {
      returns: POSITION,
      seesNulls: true,
      exact(item: Variant, items: Variant[] | undefined) {
        const index = items ? indexOf(items, item) : -1;
        return index < 0 ? undefined : BigInt(index);
      },
      lower: (exact) =>
        unlessTagged(
          [sought, list],
          stored(sql`list_position(${elementList(list)}, ${sought}) - 1`, POSITION),
          exact(),
        ),
    }),
  );
}

/** Says of each element in turn whether it pairs off with one of `others`, each of which pairs only once. */
function pairing(others: readonly Variant[]): (item: Variant) => boolean {
  const left = new Map<string, number>();
  for (const key of others.map(equalityText)) left.set(key, (left.get(key) ?? 0) + 1);
  return (item) => {
    const key = equalityText(item);
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count > 0;
  };
}

export function distinct(items: Variant[]): Variant[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(equalityText(item)).size);
}

const holesLast = (items: Variant[]): Variant[] => [
  ...items.filter((item) => item !== undefined),
  ...items.filter((item) => item === undefined),
];

/** An array without repeats stays as it is. */
function withoutRepeats(items: Variant[]): Variant[] {
  const unique = distinct(items);
  return unique.length < items.length ? holesLast(unique) : items;
}

function ascending(items: readonly Variant[]): Variant[] {
  const keyed = items.filter((item) => item !== undefined).map((item) => ({ item, key: orderText(item) }));
  return keyed.sort((a, b) => compareText(a.key, b.key)).map(({ item }) => item);
}

function sorted(items: Variant[], ascends: boolean, nullsFirst = !ascends): Variant[] {
  const values = ascends ? ascending(items) : ascending(items).reverse();
  const nulls = items.filter((item) => item === undefined);
  return nullsFirst ? [...nulls, ...values] : [...values, ...nulls];
}

const arrayOf = (element: string): Sql => quote(String.raw`\[${element}(,${element})*\]`);

/**
 * Sorts an array of one usual kind: integers, strings without escapes, or numbers that a double tells apart.
 * `finish` turns a sorted list of stored elements into the result, and `finishValues` one of DuckDB's values.
 */
function whenSortable(
  list: Typed,
  ascends: boolean,
  { finish, finishValues }: Record<'finish' | 'finishValues', (sortedList: Sql) => Sql>,
  exact: Typed,
): Sql {
  const sort = (items: Sql): Sql => sql`list_sort(${items}, ${quote(ascends ? 'ASC' : 'DESC')})`;
  const sortAs = (type: string): Sql =>
    asText(sql`to_json(${finishValues(sort(sql`from_json(${list}, ${quote(`["${type}"]`)})`))})`);
  const keyed = sort(sql`list_transform(${elementList(list)}, lambda e: {size: e::DOUBLE, text: e})`);
  return sql`CASE WHEN regexp_full_match(${list}, ${arrayOf(String.raw`-?\d{1,18}`)}) THEN ${sortAs('BIGINT')}
    WHEN regexp_full_match(${list}, ${arrayOf(String.raw`"[^"\\${MARK}]*"`)}) THEN ${sortAs('VARCHAR')}
    WHEN regexp_full_match(${list}, ${arrayOf(String.raw`-?[\d.]{1,15}`)}) THEN ${finish(sql`list_transform(${keyed}, lambda e: e.text)`)}
    ELSE ${exact} END`;
}

const firstOf = (list: Sql): Sql => sql`${list}[1]`;

const extreme = (name: string, least: boolean): Entry =>
  scalar({
    names: [name],
    params: [array],
    bind([list], site) {
      const found = overTrees(site, [list], {
        returns: VARIANT,
        exact: (items: Variant[]) => ascending(items).at(least ? 0 : -1),
        lower: (exact) => whenSortable(list, least, { finish: firstOf, finishValues: firstOf }, exact()),
      });
      return declaredMember(found, elementType(list.type), site);
    },
  });

const setOperation = (name: string, keepPaired: boolean): Entry =>
  scalar({
    names: [name],
    params: [array, array],
    bind([a, b], site) {
      const lists = arrayPair(a, b, site);
      return overTrees(site, keepPaired ? lists : [a, b], {
        returns: keepPaired ? lists[0].type : a.type,
        exact(items: Variant[], others: Variant[]) {
          const pairs = pairing(others);
          return keepPaired ? holesLast(items.filter(pairs)) : items.filter((item) => !pairs(item));
        },
      });
    },
  });

function joined(list: Typed, separator: Typed, site: CallSite): Typed {
  const textOf = (item: Variant): string =>
    item === null ? fail(jsonNullInArray()) : (plainText(item, site.env.parameters) ?? '');
  return overTrees(site, [list, separator], {
    returns: VARCHAR,
    exact: (items: Variant[], by: string) => items.map(textOf).join(by),
    lower: (exact) => sql`CASE WHEN regexp_matches(${list}, ${quote(UNUSUAL_ELEMENT)}) THEN ${exact()}
      WHEN ${list} IS NOT NULL AND ${separator} IS NOT NULL THEN concat_ws(${separator}, json_extract_string(${list}, '$[*]')) END`,
  });
}

export const arrayContentFunctions: readonly Entry[] = [
  scalar({
    names: ['ARRAY_SIZE'],
    params: [document],
    bind: ([list], site) =>
      overTrees(site, [list], {
        returns: POSITION,
        exact: (items: Variant) => (Array.isArray(items) ? BigInt(items.length) : undefined),
        lower: () => stored(sql`CASE WHEN ${startsWith(list, '[')} THEN json_array_length(${list}) END`, POSITION),
      }),
  }),
  scalar({
    names: ['ARRAY_CONTAINS'],
    params: [member, array],
    bind: ([value, list], site) => contains(value, list, site),
  }),
  scalar({
    names: ['ARRAY_POSITION'],
    params: [member, array],
    bind: ([value, list], site) => position(value, list, site),
  }),
  scalar({
    names: ['ARRAY_REMOVE'],
    params: [array, member],
    bind: ([list, value], site) =>
      overTrees(site, [list, soughtIn(list, value, site)], {
        returns: list.type,
        exact(items: Variant[], removed: Variant) {
          const key = equalityText(removed);
          return items.filter((item) => equalityText(item) !== key);
        },
      }),
  }),
  scalar({
    names: ['ARRAYS_OVERLAP'],
    params: [array, array],
    bind: (lists, site) =>
      once(arrayPair(lists[0], lists[1], site), ([a, b]) =>
        overTrees(site, [a, b], {
          returns: BOOLEAN,
          exact: (items: Variant[], others: Variant[]) => items.some(pairing(others)),
          lower: (exact) => unlessTagged([a, b], sql`list_has_any(${elementList(a)}, ${elementList(b)})`, exact()),
        }),
      ),
  }),
  setOperation('ARRAY_INTERSECTION', true),
  setOperation('ARRAY_EXCEPT', false),
  scalar({
    names: ['ARRAY_DISTINCT'],
    params: [array],
    bind: ([list], site) =>
      overTrees(site, [list], {
        returns: list.type,
        exact: withoutRepeats,
        lower(exact) {
          const firsts = sql`invoke(lambda items: list_filter(items, lambda e, i: list_position(items, e) = i), ${elementList(list)})`;
          return sql`CASE WHEN ${mayHoldTags(list)} OR strlen(${list}) > ${SHORT_ARRAY} THEN ${exact()} ELSE ${listToArray(firsts)} END`;
        },
      }),
  }),
  scalar({
    names: ['ARRAY_SORT'],
    params: [array, optional(boolean), optional(boolean)],
    bind: ([list, ascends = constant(true, BOOLEAN), nullsFirst], site) =>
      overTrees(site, [list, ascends, ...(nullsFirst ? [nullsFirst] : [])], {
        returns: list.type,
        exact: sorted,
        lower: (exact) =>
          typeof ascends.constant === 'boolean' && (!nullsFirst || typeof nullsFirst.constant === 'boolean')
            ? whenSortable(list, ascends.constant, { finish: listToArray, finishValues: (items) => items }, exact())
            : exact().sql,
      }),
  }),
  extreme('ARRAY_MIN', true),
  extreme('ARRAY_MAX', false),
  scalar({ names: ['ARRAY_TO_STRING'], params: [array, text], bind: ([list, by], site) => joined(list, by, site) }),
];
