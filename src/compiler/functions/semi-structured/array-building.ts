/** Functions that make arrays, or add and remove elements by position. */

import { joinSql, type Sql, sql } from '../../../engine/sql.js';
import { at, fail } from '../../../errors/sql-error.js';
import { arrayTooLarge, notAnArray, operandNotAnArray, zeroStep } from '../../../errors/variant.js';
import { ARRAY, type DataType, INTEGER, MAX_TEXT_LENGTH } from '../../../types/data-type.js';
import type { Variant } from '../../../types/variant/index.js';
import { unify } from '../../values/common-type.js';
import { once } from '../../values/once.js';
import { constant, type Typed, textConstant } from '../../values/typed.js';
import { textListToArray, toVariant } from '../../values/variant/index.js';
import { asElement, elementList, listToArray, startsWith, UNDEFINED_SQL } from '../../values/variant/stored.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { array, integer, optional, type Param, text } from '../params.js';
import { searchRules } from '../string/collate.js';
import { pieceList, pieces, tokenList, tokens } from '../string/tokens.js';
import { arrayPair, elementType, looseMember, member, notNull, overTrees, storedMember } from './define.js';

/** A longer array of numbers would not fit in a value. */
const MAX_ELEMENTS = BigInt(MAX_TEXT_LENGTH / 8);

function checkedLength(length: bigint, site: CallSite): number {
  if (length > MAX_ELEMENTS) throw arrayTooLarge(site.name);
  return Math.max(Number(length), 0);
}

function construct(elements: readonly Typed[], returns: DataType, site: CallSite): Typed {
  const built = overTrees(site, elements, {
    returns,
    seesNulls: true,
    exact: (...items: Variant[]) => items,
    lower: () => sql`concat('[', ${joinSql(elements.map(asElement), ", ',', ")}, ']')`,
  });
  return notNull(built);
}

/** Stored text without its closing or opening bracket, and with a comma there if it has elements. */
const opened = (list: Typed): Sql => sql`CASE ${list} WHEN '[]' THEN '[' ELSE ${list}[:-2] || ',' END`;
const closing = (list: Typed): Sql => sql`CASE ${list} WHEN '[]' THEN ']' ELSE ',' || ${list}[2:] END`;

function extend(list: Typed, value: Typed, atEnd: boolean, site: CallSite): Typed {
  const element = storedMember(value, elementType(list.type), site);
  return overTrees(site, [list, element], {
    returns: list.type,
    seesNulls: true,
    exact: (items: Variant[] | undefined, item: Variant) => items && (atEnd ? [...items, item] : [item, ...items]),
    lower: () =>
      atEnd
        ? sql`${opened(list)} || ${asElement(element)} || ']'`
        : sql`'[' || ${asElement(element)} || ${closing(list)}`,
  });
}

/** A position beyond either end pads the array with `undefined`. */
function inserted(items: Variant[], position: bigint, item: Variant, site: CallSite): Variant[] {
  const index = position < 0n ? position + BigInt(items.length) : position;
  const padding = (length: bigint): Variant[] => Array(checkedLength(length, site)).fill(undefined);
  if (index < 0n) return [item, ...padding(-index), ...items];
  return [
    ...items.slice(0, Number(index)),
    ...padding(index - BigInt(items.length)),
    item,
    ...items.slice(Number(index)),
  ];
}

function range(start: bigint, stop: bigint, step: bigint, site: CallSite): Variant[] {
  if (step === 0n) throw zeroStep();
  const length = checkedLength((stop - start + step - (step > 0n ? 1n : -1n)) / step, site);
  return Array.from({ length }, (_, i) => start + BigInt(i) * step);
}

function flattened(lists: Variant[]): Variant {
  if (lists.some((list) => list !== undefined && !Array.isArray(list))) {
    throw notAnArray('Input argument to ARRAY_FLATTEN is not an array of arrays');
  }
  return lists.every(Array.isArray) ? lists.flat() : undefined;
}

function zipped(...lists: Variant[][]): Variant {
  const length = Math.max(...lists.map((list) => list.length));
  if (length === 0) return [new Map()];
  return Array.from({ length }, (_, i) => new Map(lists.map((list, n) => [`$${n + 1}`, list[i]])));
}

function compact(list: Typed, site: CallSite): Typed {
  return overTrees(site, [list], {
    returns: list.type,
    exact: (items: Variant[]) => items.filter((item) => item !== undefined && item !== null),
    lower: () => listToArray(sql`list_filter(${elementList(list)}, lambda e: e NOT IN ('null', ${UNDEFINED_SQL}))`),
  });
}

/** ARRAY_CAT alone does not wrap a VARIANT that holds no array. */
const operand = (side: 'Left' | 'Right'): Param => ({
  ...array,
  convert(arg, site) {
    if (arg.type.kind !== 'variant') return array.convert(arg, site);
    return once([arg], ([value]) =>
      overTrees(site, [value], {
        returns: ARRAY,
        exact: (held: Variant) =>
          Array.isArray(held) || held === null ? (held ?? undefined) : fail(operandNotAnArray(side)),
        lower: (exact) =>
          sql`CASE WHEN ${startsWith(value, '[')} THEN ${value} WHEN ${value} <> 'null' THEN ${exact()} END`,
      }),
    );
  },
});

const splitFunctions: readonly Entry[] = [
  scalar({
    names: ['SPLIT'],
    params: [text, text],
    bind([subject, separator], site) {
      const { fold } = searchRules([subject, separator], site);
      return overTrees(site, [subject, separator], {
        returns: ARRAY,
        exact: (whole: string, by: string) => pieces(whole, by, fold),
        lower: (exact) => (fold ? exact().sql : textListToArray(pieceList(subject, separator))),
      });
    },
  }),
  scalar({
    names: ['STRTOK_TO_ARRAY'],
    params: [text, optional(text)],
    bind: ([subject, delimiters = textConstant(' ')], site) =>
      overTrees(site, [subject, delimiters], {
        returns: ARRAY,
        exact: tokens,
        lower: () => textListToArray(tokenList(subject, delimiters)),
      }),
  }),
];

export const arrayBuildingFunctions: readonly Entry[] = [
  ...splitFunctions,
  scalar({
    names: ['ARRAY_CONSTRUCT'],
    params: [],
    rest: member,
    bind: (values, site) =>
      construct(
        values.map((value) => looseMember(value, site)),
        ARRAY,
        site,
      ),
  }),
  scalar({
    names: ['ARRAY_CONSTRUCT_COMPACT'],
    params: [],
    rest: member,
    bind(values, site) {
      const elements = values.map((value) => looseMember(value, site));
      const built = overTrees(site, elements, {
        returns: ARRAY,
        seesNulls: true,
        exact: (...items: Variant[]) => items.filter((item) => item !== undefined),
        lower: () => sql`'[' || concat_ws(',', ${elements}) || ']'`,
      });
      return notNull(built);
    },
  }),
  scalar({
    names: ['ARRAY_CONSTRUCT_STRUCTURED'],
    params: [member],
    rest: member,
    bind(values, site) {
      const elements = unify(values, site);
      const returns: DataType = { kind: 'array', element: at(elements, 0).type };
      return construct(
        elements.map((element) => toVariant(element, site)),
        returns,
        site,
      );
    },
  }),
  scalar({
    names: ['ARRAY_APPEND'],
    params: [array, member],
    bind: ([list, value], site) => extend(list, value, true, site),
  }),
  scalar({
    names: ['ARRAY_PREPEND'],
    params: [array, member],
    bind: ([list, value], site) => extend(list, value, false, site),
  }),
  scalar({
    names: ['ARRAY_CAT'],
    params: [operand('Left'), operand('Right')],
    bind: (lists, site) =>
      once(arrayPair(lists[0], lists[1], site), ([first, second]) =>
        overTrees(site, [first, second], {
          returns: first.type,
          exact: (a: Variant[], b: Variant[]) => [...a, ...b],
          lower: () => sql`CASE ${second} WHEN '[]' THEN ${first} ELSE ${opened(first)} || ${second}[2:] END`,
        }),
      ),
  }),
  scalar({
    names: ['ARRAY_INSERT'],
    params: [array, integer, member],
    bind: ([list, position, value], site) =>
      overTrees(site, [list, position, storedMember(value, elementType(list.type), site)], {
        returns: list.type,
        seesNulls: true,
        exact: (items: Variant[] | undefined, index: bigint | undefined, item: Variant) =>
          items && index !== undefined ? inserted(items, index, item, site) : undefined,
      }),
  }),
  scalar({
    names: ['ARRAY_REMOVE_AT'],
    params: [array, integer],
    bind: ([list, position], site) =>
      overTrees(site, [list, position], {
        returns: list.type,
        exact(items: Variant[], index: bigint) {
          const removed = Number(index) + (index < 0n ? items.length : 0);
          return items.filter((_, i) => i !== removed);
        },
      }),
  }),
  scalar({
    names: ['ARRAY_SLICE'],
    params: [array, integer, integer],
    bind: ([list, from, to], site) =>
      overTrees(site, [list, from, to], {
        returns: list.type,
        exact: (items: Variant[], start: bigint, end: bigint) => items.slice(Number(start), Number(end)),
        lower() {
          const bound = (index: Typed): Sql =>
            sql`least(greatest(${index}, ${-MAX_ELEMENTS}), ${MAX_ELEMENTS})::BIGINT`;
          const first = sql`${bound(from)} + (${from} >= 0)::INTEGER`;
          const last = sql`${bound(to)} - (${to} < 0)::INTEGER`;
          return listToArray(sql`list_slice(${elementList(list)}, ${first}, ${last})`);
        },
      }),
  }),
  scalar({ names: ['ARRAY_COMPACT'], params: [array], bind: ([list], site) => compact(list, site) }),
  scalar({
    names: ['ARRAY_REVERSE'],
    params: [array],
    bind: ([list], site) =>
      overTrees(site, [list], {
        returns: list.type,
        exact: (items: Variant[]) => items.reverse(),
        lower: () => listToArray(sql`list_reverse(${elementList(list)})`),
      }),
  }),
  scalar({
    names: ['ARRAY_FLATTEN'],
    params: [array],
    bind([list], site) {
      const inner = elementType(list.type);
      return overTrees(site, [list], { returns: inner?.kind === 'array' ? inner : ARRAY, exact: flattened });
    },
  }),
  scalar({
    names: ['ARRAY_GENERATE_RANGE'],
    params: [integer, integer, optional(integer)],
    bind: ([start, stop, step = constant(1n, INTEGER)], site) =>
      overTrees(site, [start, stop, step], {
        returns: ARRAY,
        exact: (from: bigint, to: bigint, by: bigint) => range(from, to, by, site),
      }),
  }),
  scalar({
    names: ['ARRAY_REPEAT'],
    params: [member, integer],
    bind: ([value, count], site) =>
      overTrees(site, [looseMember(value, site), count], {
        returns: ARRAY,
        seesNulls: true,
        exact: (item: Variant, times: bigint | undefined) =>
          times === undefined ? undefined : Array(checkedLength(times, site)).fill(item),
      }),
  }),
  scalar({
    names: ['ARRAYS_ZIP'],
    params: [array],
    rest: array,
    bind: (lists, site) => overTrees(site, lists, { returns: ARRAY, exact: zipped }),
  }),
];
