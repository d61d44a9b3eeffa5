/** Decides whether a handler's call can run ahead of its query, and for which rows. */

import type { Call } from '../../../sql/ast/expression.js';
import { choose } from '../../values/choice.js';
import { constant, type Typed } from '../../values/typed.js';
import { isRepeatable } from '../expressions/constants.js';
import { bindExpr } from '../expressions/expression.js';
import type { Scope } from '../scope.js';
import type { Lookahead } from './lookahead.js';

export interface PlaceAhead {
  readonly lookahead: Lookahead;
  /** The value for the rows that reach the call, and NULL for the others. */
  guarded(value: Typed): Typed;
}

export function placeAhead(call: Call, args: readonly Typed[], scope: Scope): PlaceAhead | undefined {
  const { lookahead, windows } = scope.fields;
  const guards = lookahead && scope.compilation.eagerCalls?.().get(call);
  if (!lookahead || !guards?.every(({ condition }) => isRepeatable(condition, scope))) return undefined;
  const tests = guards.map(({ condition, isMet }) => ({ test: bindExpr(condition, scope), isMet }));
  if (tests.some(({ test }) => test.type.kind !== 'boolean')) return undefined;
  // Windows are computed too late to feed it.
  if ([...args, ...tests.map(({ test }) => test)].some(({ sql }) => windows?.layers.feeds(sql))) return undefined;
  const guarded = (value: Typed): Typed =>
    tests.reduceRight((inner, { test, isMet }) => {
      const none = constant(null, value.type);
      return choose([test], isMet ? [inner, none] : [none, inner]);
    }, value);
  return { lookahead, guarded };
}
