/** Binds the arguments of a call, with its keywords, stars and spreads. */

import { argumentNotConstant, invalidArgumentTypes, starOutsideSelect } from '../../../errors/binding.js';
import { at } from '../../../errors/sql-error.js';
import type { Call, Expr, ExprOf, Star } from '../../../sql/ast/expression.js';
import { BOOLEAN, DATE, type DataType, FLOAT, INTEGER, typeName, VARCHAR } from '../../../types/data-type.js';
import type { Entry } from '../../functions/entry.js';
import { builtinsNamed } from '../../functions/registry.js';
import { cast } from '../../values/cast.js';
import { integerConstant, NULL, type Typed, textConstant } from '../../values/typed.js';
import { resolve } from '../expressions/columns.js';
import { constantOf } from '../expressions/constants.js';
import { bindExpr } from '../expressions/expression.js';
import { describeExpr } from '../expressions/fingerprint.js';
import { nameParts } from '../names.js';
import { bindStarItem, expandStar } from '../queries/stars.js';
import type { Scope } from '../scope.js';
import { callBuiltin } from './calls.js';

export interface BoundArgument {
  readonly name?: string | undefined;
  readonly value: Typed;
}

/** The name under which a call may be a built-in. Those of INFORMATION_SCHEMA are written with their schema. */
export function builtinName(call: Call, scope: Scope): string {
  const parts = nameParts(call.name, scope.env);
  return parts.at(-2) === 'INFORMATION_SCHEMA' ? at(parts, -1) : parts.join('.');
}

export const builtinsFor = (call: Call, scope: Scope): readonly Entry[] => builtinsNamed(builtinName(call, scope));

/** The word that an argument spells, where the function takes a keyword such as a date part. */
export function keywordArgument(call: Call, index: number, scope: Scope): string | undefined {
  const { value } = at(call.args, index);
  if (value.kind !== 'column' && value.kind !== 'literal') return undefined;
  const params = builtinsFor(call, scope).flatMap((entry) => entry.params[index] ?? []);
  if (!params.some((param) => param.keyword)) return undefined;
  if (value.kind === 'literal') return value.literal.type === 'string' ? value.literal.value : undefined;
  if (value.name.kind !== 'name' || value.name.parts.length > 1) return undefined;
  const mayBeColumn = params.some((param) => !param.keyword);
  return mayBeColumn && resolve(value, scope) ? undefined : value.name.parts[0];
}

/** A spread item is a plain value, by what TYPEOF says of it. */
const ITEM_TYPES: Readonly<Record<string, DataType>> = { INTEGER, VARCHAR, BOOLEAN, DATE, DOUBLE: FLOAT };

function bindSpread({ operand, span }: ExprOf<'spread'>, scope: Scope): Typed[] {
  if (operand.kind === 'array') return bindEach(operand.items, scope);
  const array = constantOf(operand, scope);
  if (!array) throw argumentNotConstant(1, '**', span).found(describeExpr(operand, scope));
  const size = callBuiltin('ARRAY_SIZE', [array], scope, span).constant;
  if (typeof size !== 'bigint') throw invalidArgumentTypes('**', [typeName(array.type)], span);
  return Array.from({ length: Number(size) }, (_, i) => {
    const item = callBuiltin('GET', [array, integerConstant(i)], scope, span);
    const type = ITEM_TYPES[String(callBuiltin('TYPEOF', [item], scope, span).constant)];
    if (item.constant === null) return NULL;
    return type ? cast(item, type, scope.site(span)) : item;
  });
}

/** Binds a list in which `*` and `** array` each stand for several values. */
export const bindEach = (exprs: readonly Expr[], scope: Scope): Typed[] =>
  exprs.flatMap((expr) => {
    if (expr.kind === 'star') return expandStar(expr, scope).map((item) => bindStarItem(item, scope));
    return expr.kind === 'spread' ? bindSpread(expr, scope) : [bindExpr(expr, scope)];
  });

function checkStar({ span }: Star, scope: Scope): void {
  if (!['select', 'group by'].includes(scope.fields.clause)) throw starOutsideSelect(span);
}

/** The name and value of each column in turn. */
export function starPairs(star: Star, scope: Scope): Typed[] {
  checkStar(star, scope);
  return expandStar(star, scope).flatMap((item) => [textConstant(item.name), bindStarItem(item, scope)]);
}

const isBareStar = (expr: Expr): boolean =>
  expr.kind === 'star' && expr.qualifier.length === 0 && expr.ilike === undefined && !expr.exclude;

export function bindArguments(call: Call, scope: Scope): BoundArgument[] {
  const callee = builtinName(call, scope);
  return call.args.flatMap(({ name, value }, index): BoundArgument[] => {
    if (callee === 'COUNT' && !call.distinct && isBareStar(value)) return [];
    const keyword = keywordArgument(call, index, scope);
    if (keyword !== undefined) return [{ name, value: textConstant(keyword) }];
    if (callee.startsWith('SEARCH') && index === 0 && (value.kind === 'tuple' || value.kind === 'star')) {
      const searched = bindEach(value.kind === 'tuple' ? value.items : [value], scope);
      return [{ name, value: callBuiltin('SEARCH DATA', searched, scope, value.span) }];
    }
    if (value.kind === 'star') checkStar(value, scope);
    const namesColumns = value.kind === 'star' && callee.startsWith('OBJECT_CONSTRUCT');
    return (namesColumns ? starPairs(value, scope) : bindEach([value], scope)).map((bound) => ({ name, value: bound }));
  });
}
