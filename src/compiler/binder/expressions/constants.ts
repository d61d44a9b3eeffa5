/** Finds the value of an argument that a function needs at compile time, where binding alone did not fold it. */

import { ConstantNeeded } from '../../../errors/binding.js';
import type { Call, Expr } from '../../../sql/ast/expression.js';
import type { Syntax } from '../../../sql/walk.js';
import { evaluated, isConstant, type Typed } from '../../values/typed.js';
import { type BoundArgument, bindArguments, builtinName, builtinsFor } from '../calls/arguments.js';
import { nameParts } from '../names.js';
import type { Scope } from '../scope.js';
import { findNode } from '../syntax-search.js';
import { resolve } from './columns.js';
import { bindExpr } from './expression.js';
import { describeExpr } from './fingerprint.js';

const VOLATILE = /^(RANDOM|UUID_STRING|ENCRYPT|SEQ\d|SYSTEM\$.*)$/;

const isScalarBuiltin = (call: Call, scope: Scope): boolean =>
  builtinsFor(call, scope).some(({ kind }) => kind === 'scalar');

/** Whether the node itself gives another value each time that it is evaluated. */
function draws(node: Syntax, scope: Scope): boolean {
  if (node.kind === 'call') return VOLATILE.test(builtinName(node, scope));
  return node.kind === 'column' && node.name.kind === 'name' && node.name.parts.at(-1) === 'NEXTVAL';
}

export const isVolatile = (expr: Expr, scope: Scope): boolean => findNode(expr, (node) => draws(node, scope));

/** Whether computing the expression again for a row gives the same value, at little cost and with no other effect. */
export const isRepeatable = (expr: Expr, scope: Scope): boolean =>
  !findNode(expr, (node) => {
    if (node.kind === 'query' || draws(node, scope)) return true;
    if (node.kind === 'call') return !isScalarBuiltin(node, scope);
    // An alias may stand for anything.
    return node.kind === 'column' && scope.aliasesNamed(nameParts(node.name, scope.env).join('.')).length > 0;
  });

/** Whether the expression may have another value in another row. */
const varies = (expr: Expr, scope: Scope): boolean =>
  findNode(expr, (node) => {
    if (node.kind === 'query' || node.kind === 'star' || node.kind === 'lambda' || draws(node, scope)) return true;
    if (node.kind === 'call') return !isScalarBuiltin(node, scope);
    const found = node.kind === 'column' || node.kind === 'position' ? resolve(node, scope) : undefined;
    if (!found) return false;
    if (found.kind === 'alias') return varies(found.expr, found.scope);
    return found.kind === 'value' ? !isConstant(found.value) : !found.column.known;
  });

/** The expression as a constant, with the constants of subqueries read through them and the rest run by the engine. */
export function constantOf(expr: Expr, scope: Scope): Typed | undefined {
  if (varies(expr, scope)) return undefined;
  return evaluated(bindExpr(expr, scope.withKnownColumns()), scope.site(expr.span));
}

/** Applies a function to the call's arguments, again each time that it asks for one as a constant. */
export function withArguments<T>(call: Call, scope: Scope, apply: (given: readonly BoundArgument[]) => T): T {
  let given = bindArguments(call, scope);
  for (;;) {
    try {
      return apply(given);
    } catch (error) {
      if (!(error instanceof ConstantNeeded)) throw error;
      const index = given.findIndex(({ value }, i) => i >= error.index && !isConstant(value));
      const expr = given.length === call.args.length ? call.args[index]?.value : undefined;
      if (!expr) throw error.found('*');
      const value = constantOf(expr, scope);
      if (!value) throw error.found(describeExpr(expr, scope));
      given = given.with(index, { ...given[index], value });
    }
  }
}
