/** Compiles a script's expressions. Their failures are EXPRESSION_ERRORs. */

import type { Span } from '../errors/sql-error.js';
import type { Expr } from '../sql/ast/expression.js';
import { type DataType, sameType } from '../types/data-type.js';
import type { TypedValue } from '../types/value.js';
import { asException, EXPRESSION_ERROR } from './exceptions.js';
import { fastPath } from './fast-path.js';
import { type Task, type Variables, wait } from './host.js';
import { References } from './references.js';
import type { Scope } from './scope.js';

/** Computes a value, converted to `type` if one is given. */
export type Computation = (type?: DataType) => Task<TypedValue>;

/** `variables` are those of `expr` unless it has been made up. */
export function compileExpr(
  expr: Expr,
  scope: Scope,
  variables: Variables = new References(scope, expr, [expr]),
): Computation {
  const quickly = fastPath(expr, variables);
  return function* (type) {
    try {
      const value = type && quickly(type);
      if (type && value !== undefined) return { type, value };
      return yield* wait(scope.host.evaluate(expr, variables, type));
    } catch (error) {
      throw asException(error, EXPRESSION_ERROR, expr.span, scope);
    }
  };
}

const held = (index: number, span: Span): Expr => ({ kind: 'bind', name: String(index), span });

const holding = (...values: TypedValue[]): Variables => ({
  bind: (name) => values[Number(name)],
  local: () => undefined,
});

/** Converts a value as a cast would. */
export function* convert(value: TypedValue, type: DataType, span: Span, scope: Scope): Task<TypedValue> {
  if (value.value === null || sameType(value.type, type)) return { type, value: value.value };
  return yield* compileExpr(held(0, span), scope, holding(value))(type);
}

/** Compares two values with `=`. */
export const equality = (left: TypedValue, right: TypedValue, span: Span, scope: Scope): Computation =>
  compileExpr(
    { kind: 'binary', operator: '=', left: held(0, span), right: held(1, span), span },
    scope,
    holding(left, right),
  );

export function* computeAll(computations: readonly Computation[]): Task<TypedValue[]> {
  const values: TypedValue[] = [];
  for (const compute of computations) values.push(yield* compute());
  return values;
}
