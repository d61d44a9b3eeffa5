/** Turns written names into their parts, and reads the variables and binds that may stand in them. */

import { bindNotSet, invalidIdentifier, variableNotSet } from '../../errors/binding.js';
import { fail } from '../../errors/sql-error.js';
import type { Expr, ExprOf, ObjectName } from '../../sql/ast/expression.js';
import { parseObjectName } from '../../sql/parse.js';
import { printExpr } from '../../sql/print.js';
import type { TypedValue } from '../../types/value.js';
import type { Environment } from '../environment.js';

export function suppliedValue({ kind, name, span }: ExprOf<'bind' | 'variable'>, env: Environment): TypedValue {
  if (kind === 'variable') return env.session.variable(name) ?? fail(variableNotSet(name, span));
  return env.bind(name) ?? fail(bindNotSet(/^\d+$/.test(name) ? '?' : `:${name}`, span));
}

function identifierText(expr: Expr, env: Environment): string | undefined {
  if (expr.kind === 'literal') return expr.literal.type === 'string' ? expr.literal.value : undefined;
  let supplied: TypedValue | undefined;
  if (expr.kind === 'bind' || expr.kind === 'variable') supplied = suppliedValue(expr, env);
  else if (expr.kind === 'column') supplied = env.local(nameParts(expr.name, env));
  return supplied?.type.kind === 'text' && supplied.value !== null ? (supplied.value as string) : undefined;
}

export function nameParts(name: ObjectName, env: Environment): readonly string[] {
  if (name.kind === 'name') return name.parts;
  const text = identifierText(name.value, env) ?? fail(invalidIdentifier(printExpr(name.value), name.span));
  return parseObjectName(env.parameters.QUOTED_IDENTIFIERS_IGNORE_CASE ? text.toUpperCase() : text);
}
