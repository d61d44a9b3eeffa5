/** Functions that choose among their arguments, and logic on numbers. */

import { joinSql, raw, type Sql, sql } from '../../engine/sql.js';
import { at } from '../../errors/sql-error.js';
import { BOOLEAN } from '../../types/data-type.js';
import { withTwoDigits, zeroOf } from '../values/arithmetic.js';
import { cast } from '../values/cast.js';
import { choose, firstPresent, isNull } from '../values/choice.js';
import { unify } from '../values/common-type.js';
import { compare, compareValues, foldsComparison, isDistinct } from '../values/compare.js';
import { orderKey } from '../values/keys.js';
import { connect, not } from '../values/logic.js';
import { once } from '../values/once.js';
import { constant, isConstant, NULL, type Site, type Typed, typed } from '../values/typed.js';
import { type Entry, scalar } from './entry.js';
import { numberOrFloat } from './numeric/operands.js';
import { any, boolean, float, integer, type Param } from './params.js';

const condition: Param = { ...boolean, coerces: [] };

const nullUnless = (keep: Typed, value: Typed): Typed => choose([keep], [value, constant(null, value.type)]);

const nullIf = (value: Typed, other: Typed, site: Site): Typed =>
  choose([compare('=', value, other, site)], [constant(null, value.type), value]);

/** Unlike CASE, DECODE takes two NULLs as equal. */
function decode(subject: Typed, rest: readonly Typed[], site: Site): Typed {
  const pairs = Math.floor(rest.length / 2);
  const searches = Array.from({ length: pairs }, (_, i) => at(rest, 2 * i));
  const outcomes = searches.map((_, i) => at(rest, 2 * i + 1));
  const results = unify([...outcomes, rest[2 * pairs] ?? NULL], site);
  return once([subject], ([value]) =>
    choose(
      searches.map((search) => not(isDistinct(value, search, site))),
      results,
    ),
  );
}

type Extreme = 'greatest' | 'least';

/** The extreme of the values that are not NULL. */
function lowerExtreme(extreme: Extreme, values: readonly Typed[], site: Site): Sql {
  const keys = values.map((value) => orderKey(value, site));
  if (keys.every((key, i) => key === at(values, i).sql)) return sql`${raw(extreme)}(${values})`;
  const keyed = values.map((value, i) => sql`CASE WHEN ${value} IS NOT NULL THEN {k: ${at(keys, i)}, v: ${value}} END`);
  return sql`struct_extract(${raw(extreme)}(${keyed}), 'v')`;
}

function extremeOf(extreme: Extreme, ignoreNulls: boolean, args: readonly Typed[], site: Site): Typed {
  const unified = unify(args, site);
  const { type } = at(unified, 0);
  if (unified.every(isConstant) && foldsComparison(type)) {
    const present = unified.filter((value) => value.constant !== null);
    if (present.length < (ignoreNulls ? 1 : unified.length)) return constant(null, type);
    const sorted = present.toSorted((a, b) => compareValues(a.constant, b.constant, type));
    return at(sorted, extreme === 'least' ? 0 : -1);
  }
  return once(unified, (values) => {
    const result = lowerExtreme(extreme, values, site);
    if (ignoreNulls)
      return typed(
        result,
        type,
        values.every((value) => value.nullable),
      );
    const allPresent = joinSql(
      values.map((value) => sql`${value} IS NOT NULL`),
      ' AND ',
    );
    return typed(
      sql`CASE WHEN ${allPresent} THEN ${result} END`,
      type,
      values.some((value) => value.nullable),
    );
  });
}

const extremes = (extreme: Extreme): Entry[] =>
  [false, true].map((ignoreNulls) =>
    scalar({
      names: [`${extreme.toUpperCase()}${ignoreNulls ? '_IGNORE_NULLS' : ''}`],
      params: [any],
      rest: any,
      lazy: true,
      bind: (args, site) => extremeOf(extreme, ignoreNulls, args, site),
    }),
  );

/** A number that is rounded to a whole one before it is read as true or false. */
const truth: Param = { ...integer, convert: (arg, site) => cast(integer.convert(arg, site), BOOLEAN, site) };

export const conditionalFunctions: readonly Entry[] = [
  scalar({
    names: ['IFF'],
    params: [condition, any, any],
    lazy: true,
    bind: ([test, ...results], site) => choose([test], unify(results, site)),
  }),
  scalar({
    names: ['COALESCE'],
    params: [any, any],
    rest: any,
    lazy: true,
    bind: (args, site) => firstPresent(unify(args, site)),
  }),
  scalar({
    names: ['NVL', 'IFNULL'],
    params: [any, any],
    lazy: true,
    bind: (args, site) => firstPresent(unify(args, site)),
  }),
  scalar({
    names: ['NVL2'],
    params: [any, any, any],
    lazy: true,
    bind: ([value, ...results], site) => choose([not(isNull(value))], unify(results, site)),
  }),
  scalar({
    names: ['DECODE'],
    params: [any, any, any],
    rest: any,
    lazy: true,
    bind: ([subject, ...rest], site) => decode(subject, rest, site),
  }),
  scalar({ names: ['NULLIF'], params: [any, any], bind: ([value, other], site) => nullIf(value, other, site) }),
  scalar({
    names: ['NULLIFZERO'],
    params: [numberOrFloat],
    bind: ([value], site) => nullIf(value, zeroOf(value), site),
  }),
  scalar({
    names: ['ZEROIFNULL'],
    params: [numberOrFloat],
    bind: ([value], site) => withTwoDigits(firstPresent([value, zeroOf(value)]), site),
  }),
  scalar({ names: ['EQUAL_NULL'], params: [any, any], bind: ([a, b], site) => not(isDistinct(a, b, site)) }),
  ...extremes('greatest'),
  ...extremes('least'),
  scalar({ names: ['REGR_VALX'], params: [float, float], bind: ([y, x]) => nullUnless(not(isNull(y)), x) }),
  scalar({ names: ['REGR_VALY'], params: [float, float], bind: ([y, x]) => nullUnless(not(isNull(x)), y) }),
  scalar({ names: ['BOOLAND'], params: [truth, truth], bind: (args) => connect('AND', args) }),
  scalar({ names: ['BOOLOR'], params: [truth, truth], bind: (args) => connect('OR', args) }),
  scalar({ names: ['BOOLXOR'], params: [truth, truth], bind: ([a, b], site) => compare('<>', a, b, site) }),
  scalar({ names: ['BOOLNOT'], params: [truth], bind: ([value]) => not(value) }),
];
