/** Picks one of several values, evaluating only the one that is picked. */

import { joinSql, sql } from '../../engine/sql.js';
import { at } from '../../errors/sql-error.js';
import { BOOLEAN } from '../../types/data-type.js';
import { constant, isConstant, type Typed, typed } from './typed.js';

/** `results` share a type and have one more item than `conditions`: the ELSE. */
export function choose(conditions: readonly Typed[], results: readonly Typed[]): Typed {
  const certain = conditions.findIndex((condition) => condition.constant === true);
  const otherwise = at(results, certain);
  const branches = conditions
    .slice(0, certain < 0 ? undefined : certain)
    .flatMap((condition, i) => (isConstant(condition) ? [] : [sql`WHEN ${condition} THEN ${at(results, i)}`]));
  if (branches.length === 0) return otherwise;
  const nullable = results.some((result) => result.nullable);
  return typed(sql`(CASE ${joinSql(branches, ' ')} ELSE ${otherwise} END)`, otherwise.type, nullable);
}

export const isNull = (value: Typed): Typed =>
  isConstant(value) ? constant(value.constant === null, BOOLEAN) : typed(sql`(${value} IS NULL)`, BOOLEAN, false);

/** The first that is not NULL of values that share a type. */
export function firstPresent(values: readonly Typed[]): Typed {
  const possible = values.filter((value) => value.constant !== null);
  const certain = possible.findIndex(isConstant);
  const needed = certain < 0 ? possible : possible.slice(0, certain + 1);
  if (needed.length <= 1) return needed[0] ?? at(values, 0);
  const nullable = needed.every((value) => value.nullable);
  return typed(sql`coalesce(${needed})`, at(needed, 0).type, nullable);
}
