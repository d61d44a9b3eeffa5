/** FILTER, TRANSFORM and REDUCE, which apply a lambda to each element of an array. */

import { raw, type Sql, sql } from '../../../engine/sql.js';
import { unsupported } from '../../../errors/sql-error.js';
import { lambdaArity } from '../../../errors/variant.js';
import {
  ARRAY,
  BOOLEAN,
  type DataType,
  isSemiStructured,
  MAX_PRECISION,
  numberType,
  sameType,
  VARCHAR,
  VARIANT,
} from '../../../types/data-type.js';
import { cast } from '../../values/cast.js';
import { commonType } from '../../values/common-type.js';
import { once } from '../../values/once.js';
import { NULL, type Typed, typed } from '../../values/typed.js';
import { toVariant } from '../../values/variant/index.js';
import { asElement, elementList, fromElement, listToArray } from '../../values/variant/stored.js';
import { type CallSite, type Entry, higherOrder, type LambdaArgument } from '../entry.js';
import { any, array } from '../params.js';
import { declaredMember, elementType } from './define.js';

/** Numbers the parameters by how deeply lambdas nest, so that an inner one can read an outer one's. */
let depth = 0;

function withParameters<T>(
  lambda: LambdaArgument,
  count: number,
  site: CallSite,
  build: (item: Sql, total: Sql) => T,
): T {
  if (lambda.params.length !== count) throw lambdaArity(site.name, count, lambda.params.length, site.span);
  depth++;
  try {
    return build(raw(`item${depth}`), raw(`total${depth}`));
  } finally {
    depth--;
  }
}

function bindBody(lambda: LambdaArgument, values: readonly Typed[], site: CallSite): Typed {
  const args = values.map((value, i) => {
    const declared = lambda.params[i];
    return declared ? cast(value, declared, site) : value;
  });
  const body = once(args, (held) => lambda.bind(held));
  if (body.sql.includes('(SELECT ')) throw unsupported('subquery in a lambda', site.span);
  return body;
}

const elementOf = (list: Typed, item: Sql, site: CallSite): Typed =>
  declaredMember(typed(fromElement(item), VARIANT), elementType(list.type), site);

/** A type that has room for whatever later steps add to a value of this one. */
function roomy(type: DataType): DataType {
  if (type.kind === 'number') return numberType(MAX_PRECISION, type.scale);
  return type.kind === 'text' ? VARCHAR : type;
}

/** Scales stop growing after a few steps, so this many attempts find the accumulator's type. */
const WIDENINGS = 4;

function reduce(list: Typed, initial: Typed, lambda: LambdaArgument, site: CallSite): Typed {
  return withParameters(lambda, 2, site, (item, total) => {
    // DuckDB gives the accumulator the elements' type, so both travel in one struct.
    const step = (type: DataType): Typed =>
      bindBody(lambda, [typed(sql`${total}.total`, type), elementOf(list, sql`${item}.item`, site)], site);
    let type = lambda.params[0] ?? roomy(initial.type.kind === 'null' ? VARIANT : initial.type);
    let body = step(type);
    for (let attempt = 0; attempt < WIDENINGS && !lambda.params[0]; attempt++) {
      const wider = isSemiStructured(body.type) ? body.type : roomy(commonType([typed(total, type), body], site));
      if (sameType(wider, type)) break;
      type = wider;
      body = step(type);
    }
    const state = (element: Sql, value: Typed): Sql => sql`{item: ${element}, total: ${cast(value, type, site)}}`;
    const states = sql`list_transform(${elementList(list)}, lambda ${item}: ${state(item, NULL)})`;
    const blank = raw("''");
    const last = sql`list_reduce(${states}, lambda ${total}, ${item}: ${state(blank, body)}, ${state(blank, initial)}).total`;
    return typed(sql`CASE WHEN ${initial} IS NOT NULL THEN ${last} END`, type);
  });
}

export const higherOrderFunctions: readonly Entry[] = [
  higherOrder({
    names: ['FILTER'],
    params: [array],
    bind: ([list], lambda, site) =>
      withParameters(lambda, 1, site, (item) => {
        const keep = cast(bindBody(lambda, [elementOf(list, item, site)], site), BOOLEAN, site);
        return typed(listToArray(sql`list_filter(${elementList(list)}, lambda ${item}: ${keep})`), list.type);
      }),
  }),
  higherOrder({
    names: ['TRANSFORM'],
    params: [array],
    bind: ([list], lambda, site) =>
      withParameters(lambda, 1, site, (item) => {
        const body = bindBody(lambda, [elementOf(list, item, site)], site);
        const elements = sql`list_transform(${elementList(list)}, lambda ${item}: ${asElement(toVariant(body, site))})`;
        return typed(listToArray(elements), elementType(list.type) ? { kind: 'array', element: body.type } : ARRAY);
      }),
  }),
  higherOrder({
    names: ['REDUCE'],
    params: [array, any],
    bind: ([list, initial], lambda, site) => reduce(list, initial, lambda, site),
  }),
];
