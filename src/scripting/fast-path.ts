/**
 * Computes the commonest expressions of loops without the binder: whole numbers, plain text and truth values. It
 * gives up, with `undefined`, on anything else, NULLs and errors included; the binder then has the last word.
 */

import type { BinaryOperator, Expr } from '../sql/ast/expression.js';
import { type DataType, MAX_PRECISION } from '../types/data-type.js';
import { fitsPrecision } from '../types/decimal.js';
import type { TypedValue } from '../types/value.js';
import type { Variables } from './host.js';

type Plain = bigint | string | boolean;
type Shortcut = () => Plain | undefined;
type Operation = (a: Plain, b: Plain) => Plain | undefined;

const MAX_DEPTH = 100;

/** Longer text may exceed what Snowflake allows. */
const MAX_TEXT = 1 << 20;

const arithmetic =
  (compute: (a: bigint, b: bigint) => bigint | undefined): Operation =>
  (a, b) => {
    const result = typeof a === 'bigint' && typeof b === 'bigint' ? compute(a, b) : undefined;
    return result !== undefined && fitsPrecision(result, MAX_PRECISION) ? result : undefined;
  };

const onNumbers =
  (holds: (a: bigint, b: bigint) => boolean): Operation =>
  (a, b) =>
    typeof a === 'bigint' && typeof b === 'bigint' ? holds(a, b) : undefined;

const onTruths =
  (holds: (a: boolean, b: boolean) => boolean): Operation =>
  (a, b) =>
    typeof a === 'boolean' && typeof b === 'boolean' ? holds(a, b) : undefined;

const OPERATIONS: Partial<Record<BinaryOperator, Operation>> = {
  '+': arithmetic((a, b) => a + b),
  '-': arithmetic((a, b) => a - b),
  '*': arithmetic((a, b) => a * b),
  '%': arithmetic((a, b) => (b === 0n ? undefined : a % b)),
  '<': onNumbers((a, b) => a < b),
  '<=': onNumbers((a, b) => a <= b),
  '>': onNumbers((a, b) => a > b),
  '>=': onNumbers((a, b) => a >= b),
  '=': (a, b) => (typeof a === typeof b ? a === b : undefined),
  '<>': (a, b) => (typeof a === typeof b ? a !== b : undefined),
  AND: onTruths((a, b) => a && b),
  OR: onTruths((a, b) => a || b),
  '||': (a, b) => {
    const text = typeof a === 'boolean' || typeof b === 'boolean' ? undefined : `${a}${b}`;
    return text !== undefined && text.length <= MAX_TEXT ? text : undefined;
  },
};

function plain(found: TypedValue | undefined): Plain | undefined {
  if (!found || found.value === null) return undefined;
  const { type, value } = found;
  const isPlain =
    type.kind === 'boolean' ||
    (type.kind === 'number' && type.scale === 0) ||
    (type.kind === 'text' && !type.collation);
  return isPlain ? (value as Plain) : undefined;
}

function literalValue({ literal }: Expr & { kind: 'literal' }): Plain | undefined {
  if (literal.type === 'number') return /^\d{1,38}$/.test(literal.value) ? BigInt(literal.value) : undefined;
  return literal.type === 'string' || literal.type === 'boolean' ? literal.value : undefined;
}

function shortcutFor(expr: Expr, variables: Variables, depth: number): Shortcut | undefined {
  const combine = (operation: Operation | undefined, first?: Expr, second?: Expr): Shortcut | undefined => {
    const left = first && depth < MAX_DEPTH ? shortcutFor(first, variables, depth + 1) : undefined;
    const right = left && second && shortcutFor(second, variables, depth + 1);
    if (!operation || !left || !right) return undefined;
    return () => {
      const a = left();
      const b = right();
      return a === undefined || b === undefined ? undefined : operation(a, b);
    };
  };
  switch (expr.kind) {
    case 'literal': {
      const value = literalValue(expr);
      return value === undefined ? undefined : () => value;
    }
    case 'bind':
      return () => plain(variables.bind(expr.name));
    case 'column': {
      const { name } = expr;
      return name.kind === 'name' ? () => plain(variables.local(name.parts)) : undefined;
    }
    case 'binary':
      return combine(OPERATIONS[expr.operator], expr.left, expr.right);
    case 'unary': {
      const { operator, operand, span } = expr;
      if (operator === 'NOT')
        return combine(
          onTruths((a) => !a),
          operand,
          { kind: 'literal', literal: { type: 'boolean', value: true }, span },
        );
      const zero: Expr = { kind: 'literal', literal: { type: 'number', value: '0' }, span };
      return operator === '-' ? combine(OPERATIONS['-'], zero, operand) : undefined;
    }
    case 'call': {
      const { name, args, over, distinct } = expr;
      const isMod = name.kind === 'name' && name.parts.join() === 'MOD' && args.length === 2 && !over && !distinct;
      return isMod && !args.some((arg) => arg.name)
        ? combine(OPERATIONS['%'], args[0]?.value, args[1]?.value)
        : undefined;
    }
    default:
      return undefined;
  }
}

function fits(value: Plain | undefined, type: DataType): boolean {
  if (type.kind === 'number')
    return typeof value === 'bigint' && type.scale === 0 && fitsPrecision(value, type.precision);
  if (type.kind === 'text') return typeof value === 'string' && value.length <= type.length;
  return type.kind === 'boolean' && typeof value === 'boolean';
}

/** Computes the expression as a value of a type, if that needs no conversion. */
export function fastPath(expr: Expr, variables: Variables): (type: DataType) => Plain | undefined {
  const shortcut = shortcutFor(expr, variables, 0);
  return (type) => {
    const value = shortcut?.();
    return fits(value, type) ? value : undefined;
  };
}
