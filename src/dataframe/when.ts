/** CASE expressions. */

import type { Expr } from '../sql/ast/expression.js';
import { buildOperand, Column } from './column.js';
import type { Scope } from './plan/scope.js';
import { span } from './syntax.js';
import type { AnyColumn, NeedsOf, Operand, TypeOf } from './typing.js';
import { literal } from './values/literals.js';

type Branch = readonly [condition: AnyColumn, result: Operand];

async function buildCase(given: readonly Branch[], fallback: Operand, scope: Scope): Promise<Expr> {
  const branches = [];
  for (const [condition, result] of given) {
    branches.push({ when: await buildOperand(condition, scope), result: await buildOperand(result, scope, literal) });
  }
  const otherwise = fallback === undefined ? undefined : await buildOperand(fallback, scope, literal);
  return { kind: 'case', branches, otherwise, span };
}

/** Without `otherwise`, it is NULL where no condition holds. */
export class Case<T, Needs extends string> extends Column<T | null, Needs> {
  constructor(private readonly branches: readonly Branch[]) {
    super((scope) => buildCase(branches, undefined, scope));
  }

  when<C extends AnyColumn, V extends Operand>(condition: C, result: V): Case<T | TypeOf<V>, Needs | NeedsOf<C | V>> {
    return new Case([...this.branches, [condition, result]]);
  }

  otherwise<V extends Operand>(result: V): Column<T | TypeOf<V>, Needs | NeedsOf<V>> {
    return new Column((scope) => buildCase(this.branches, result, scope));
  }
}

export const when = <C extends AnyColumn, V extends Operand>(
  condition: C,
  result: V,
): Case<TypeOf<V>, NeedsOf<C | V>> => new Case([[condition, result]]);
