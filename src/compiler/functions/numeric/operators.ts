/** The arithmetic operators, and the functions that spell or guard them. */

import {
  add,
  divide,
  modulo,
  multiply,
  negate,
  type Operator,
  subtract,
  withTwoDigits,
  zeroOf,
} from '../../values/arithmetic.js';
import { choose, firstPresent, isNull } from '../../values/choice.js';
import { compare } from '../../values/compare.js';
import { once } from '../../values/once.js';
import { constant, type Site, type Typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { numberOrFloat, numericOperands, operand } from './operands.js';

/** The operators bind whatever they repeat, so the usual sum or product stays plain SQL. */
const binary = (names: readonly string[], apply: Operator): Entry =>
  scalar({
    names,
    params: [operand, operand],
    lazy: true,
    bind: ([left, right], site) => apply(...numericOperands(left, right, site), site),
  });

/** Division that gives zero when `skips` holds for the divisor. */
const guardedDivision =
  (skips: (divisor: Typed, site: Site) => Typed): Operator =>
  (left, right, site) =>
    once([left, right], ([dividend, divisor]) => {
      const quotient = divide(dividend, divisor, site);
      const skipped = choose([isNull(dividend)], [constant(null, quotient.type), zeroOf(quotient)]);
      return choose([skips(divisor, site)], [skipped, quotient]);
    });

const isZero = (divisor: Typed, site: Site): Typed => compare('=', divisor, zeroOf(divisor), site);

const isZeroOrNull = (divisor: Typed, site: Site): Typed => isZero(firstPresent([divisor, zeroOf(divisor)]), site);

export const operatorFunctions: readonly Entry[] = [
  binary(['+'], add),
  binary(['-'], subtract),
  binary(['*'], multiply),
  binary(['/'], divide),
  binary(['%', 'MOD'], modulo),
  binary(['DIV0'], guardedDivision(isZero)),
  binary(['DIV0NULL'], guardedDivision(isZeroOrNull)),
  scalar({ names: ['NEGATE'], params: [numberOrFloat], bind: ([value], site) => negate(value, site) }),
  scalar({ names: ['UNARY PLUS'], params: [numberOrFloat], bind: ([value], site) => withTwoDigits(value, site) }),
];
