/** Three-valued logic on bound BOOLEANs, folded where the values are known. */

import { joinSql, sql } from '../../engine/sql.js';
import { BOOLEAN } from '../../types/data-type.js';
import { constant, isConstant, type Typed, typed } from './typed.js';

export function not(value: Typed): Typed {
  if (!isConstant(value)) return typed(sql`(NOT ${value})`, BOOLEAN, value.nullable);
  return constant(value.constant === null ? null : !value.constant, BOOLEAN);
}

export const negatedIf = (negated: boolean, value: Typed): Typed => (negated ? not(value) : value);

export function connect(operator: 'AND' | 'OR', operands: readonly Typed[]): Typed {
  const decisive = operator === 'OR';
  if (operands.some((operand) => operand.constant === decisive)) return constant(decisive, BOOLEAN);
  const open = operands.filter((operand) => operand.constant !== !decisive);
  if (open.every(isConstant)) return constant(open.length ? null : !decisive, BOOLEAN);
  const nullable = open.some((operand) => operand.nullable);
  return typed(sql`(${joinSql(open, ` ${operator} `)})`, BOOLEAN, nullable);
}
