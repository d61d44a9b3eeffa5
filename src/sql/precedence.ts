/** How tightly operators bind, for the parser and the printer alike. Operators of one level group from the left. */

import type { BinaryOperator } from './ast/expression.js';

export const Precedence = {
  or: 1,
  and: 2,
  not: 3,
  comparison: 4,
  is: 5,
  additive: 6,
  multiplicative: 7,
  unary: 8,
  postfix: 9,
} as const;

export const BINARY_PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  OR: Precedence.or,
  AND: Precedence.and,
  '=': Precedence.comparison,
  '<>': Precedence.comparison,
  '<': Precedence.comparison,
  '<=': Precedence.comparison,
  '>': Precedence.comparison,
  '>=': Precedence.comparison,
  '||': Precedence.additive,
  '+': Precedence.additive,
  '-': Precedence.additive,
  '*': Precedence.multiplicative,
  '/': Precedence.multiplicative,
  '%': Precedence.multiplicative,
};
