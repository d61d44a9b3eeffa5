/** Binds an expression: resolves its names, types it, and lowers it to DuckDB SQL. */

import { invalidArgumentTypes, invalidCondition, invalidPredicate, misplaced } from '../../../errors/binding.js';
import { at, unreachable } from '../../../errors/sql-error.js';
import type { BinaryOperator, ComparisonOperator, Expr, ExprOf } from '../../../sql/ast/expression.js';
import { BOOLEAN, MAX_TEXT_LENGTH, textType, typeName } from '../../../types/data-type.js';
import { boolean } from '../../functions/params.js';
import { cast, tryCast } from '../../values/cast.js';
import { choose } from '../../values/choice.js';
import { unify } from '../../values/common-type.js';
import { compare } from '../../values/compare.js';
import { bindLiteral } from '../../values/literals.js';
import { connect, not } from '../../values/logic.js';
import { once } from '../../values/once.js';
import { addInterval } from '../../values/temporal/index.js';
import { cutToFields } from '../../values/temporal/intervals.js';
import { isIntervalName, resolveCastType, resolveInterval } from '../../values/type-names.js';
import { constant, NULL, type Typed } from '../../values/typed.js';
import { castFields } from '../../values/variant/index.js';
import { bindEach, starPairs } from '../calls/arguments.js';
import { bindCall, callBuiltin } from '../calls/calls.js';
import { suppliedValue } from '../names.js';
import type { Scope } from '../scope.js';
import { bindAncestor } from '../sources/hierarchy.js';
import { bindReference } from './columns.js';
import { describeExpr } from './fingerprint.js';
import { bindComparison, bindPredicate } from './predicates.js';
import { bindSubquery } from './subqueries.js';

export function bindExpr(expr: Expr, scope: Scope): Typed {
  const grouped = scope.fields.aggregation?.match(expr, scope);
  if (grouped) return grouped;
  switch (expr.kind) {
    case 'literal':
      return bindLiteral(expr.literal, scope.site(expr.span));
    case 'column':
    case 'position':
      return bindReference(expr, scope);
    case 'bind':
    case 'variable': {
      const { value, type } = suppliedValue(expr, scope.env);
      return constant(value, type);
    }
    case 'call':
      return bindCall(expr, scope);
    case 'unary':
      return bindUnary(expr, scope);
    case 'binary':
      return bindBinary(expr, scope);
    case 'isNull':
    case 'isDistinct':
    case 'between':
    case 'inList':
    case 'like':
      return bindPredicate(expr, scope);
    case 'subquery':
    case 'exists':
    case 'inQuery':
    case 'quantified':
      return bindSubquery(expr, scope);
    case 'case':
      return bindCase(expr, scope);
    case 'cast':
      return bindCast(expr, scope);
    case 'path':
      return callBuiltin('GET', bindEach([expr.operand, expr.key], scope), scope, expr.span);
    case 'array':
      return callBuiltin('ARRAY_CONSTRUCT', bindEach(expr.items, scope), scope, expr.span);
    case 'object': {
      const pairs = expr.entries.flatMap((entry) =>
        'key' in entry ? bindEach([entry.key, entry.value], scope) : starPairs(entry, scope),
      );
      return callBuiltin('OBJECT_CONSTRUCT', pairs, scope, expr.span);
    }
    case 'interval':
    case 'star':
    case 'lambda':
    case 'tuple':
    case 'spread':
    case 'default':
      throw misplaced(expr.kind.toUpperCase(), expr.span);
    default:
      return unreachable(expr);
  }
}

const isTruthValue = ({ type }: Typed): boolean =>
  type.kind === 'boolean' || type.kind === 'null' || boolean.coerces.includes(type.kind);

/** Binds the predicate of a clause such as WHERE or ON. Unlike an operand of AND, it is not coerced. */
export function bindCondition(expr: Expr, scope: Scope, mistyped = invalidPredicate): Typed {
  const value = bindExpr(expr, scope);
  const { kind } = value.type;
  if (kind !== 'boolean' && kind !== 'null') throw mistyped(typeName(value.type), describeExpr(expr, scope), expr.span);
  return cast(value, BOOLEAN, scope.site(expr.span));
}

export function bindTruthValues(operator: string, exprs: readonly Expr[], scope: Scope, { span }: Expr): Typed[] {
  const values = exprs.map((expr) => bindExpr(expr, scope));
  if (values.every(isTruthValue)) return values.map((value) => cast(value, BOOLEAN, scope.site(span)));
  const types = values.map((value) => typeName(value.type));
  throw invalidArgumentTypes(operator, types, span);
}

/** The operands of a chain of one operator. Generated SQL has thousands, so this does not recurse. */
export function operandsOf(expr: Expr, operator: 'AND' | 'OR'): Expr[] {
  const operands: Expr[] = [];
  const pending = [expr];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.kind === 'binary' && next.operator === operator) pending.push(next.right, next.left);
    else operands.push(next);
  }
  return operands;
}

export const conjunction = ([first, ...rest]: readonly Expr[]): Expr | undefined =>
  first && rest.reduce((left, right) => ({ kind: 'binary', operator: 'AND', left, right, span: left.span }), first);

function bindUnary(expr: ExprOf<'unary'>, scope: Scope): Typed {
  const { operator, operand, span } = expr;
  if (operator === 'PRIOR' || operator === 'CONNECT_BY_ROOT') return bindAncestor(expr, scope);
  if (operator === 'NOT') return not(at(bindTruthValues(operator, [operand], scope, expr), 0));
  return callBuiltin(operator === '-' ? 'NEGATE' : 'UNARY PLUS', [bindExpr(operand, scope)], scope, span);
}

function bindShift({ operator, left, right, span }: ExprOf<'binary'>, scope: Scope): Typed {
  if (right.kind === 'interval' && left.kind !== 'interval' && (operator === '+' || operator === '-')) {
    return addInterval(bindExpr(left, scope), right.text, operator === '+' ? 1 : -1, scope.site(span));
  }
  const types = [left, right].map((side) =>
    side.kind === 'interval' ? 'INTERVAL' : typeName(bindExpr(side, scope).type),
  );
  throw invalidArgumentTypes(operator, types, span);
}

const isComparison = (operator: BinaryOperator): operator is ComparisonOperator => /^[=<>]/.test(operator);

const isArithmetic = (expr: Expr): expr is ExprOf<'binary'> =>
  expr.kind === 'binary' &&
  ['+', '-', '*', '/', '%', '||'].includes(expr.operator) &&
  expr.left.kind !== 'interval' &&
  expr.right.kind !== 'interval';

/** Walks down the left side in a loop, since generated SQL chains thousands of operators. */
function bindChain(whole: ExprOf<'binary'>, scope: Scope): Typed {
  const steps = [whole];
  let first = whole.left;
  for (; isArithmetic(first) && !scope.fields.aggregation?.match(first, scope); first = first.left) steps.push(first);
  return steps.reduceRight(
    (left, { operator, right, span }) => callBuiltin(operator, [left, bindExpr(right, scope)], scope, span),
    bindExpr(first, scope),
  );
}

function bindBinary(expr: ExprOf<'binary'>, scope: Scope): Typed {
  const { operator, left, right, span } = expr;
  if (operator === 'AND' || operator === 'OR') {
    return connect(operator, bindTruthValues(operator, operandsOf(expr, operator), scope, expr));
  }
  if (isComparison(operator)) return bindComparison(operator, left, right, scope, span);
  return left.kind === 'interval' || right.kind === 'interval' ? bindShift(expr, scope) : bindChain(expr, scope);
}

function bindCast({ operand, type: name, lenient, fields, span }: ExprOf<'cast'>, scope: Scope): Typed {
  const [value, site] = [bindExpr(operand, scope), scope.site(span)];
  const type = isIntervalName(name) ? resolveInterval(name) : resolveCastType(name, scope.env);
  if (fields) return castFields(value, type, fields, site);
  const result = (lenient ? tryCast : cast)(value, type, site);
  return value.type.kind === 'interval' && type.kind === 'interval' ? cutToFields(result) : result;
}

function bindCase(expr: ExprOf<'case'>, scope: Scope): Typed {
  const site = scope.site(expr.span);
  const subject = expr.operand && bindExpr(expr.operand, scope);
  const tests = expr.branches.map(({ when }) =>
    subject ? bindExpr(when, scope) : bindCondition(when, scope, invalidCondition),
  );
  const outcomes = expr.branches.map(({ result }) => bindExpr(result, scope));
  // Without ELSE, text has no length limit.
  const absent = outcomes.every(({ type }) => type.kind === 'text') ? constant(null, textType(MAX_TEXT_LENGTH)) : NULL;
  const results = unify([...outcomes, expr.otherwise ? bindExpr(expr.otherwise, scope) : absent], site);
  if (!subject) return choose(tests, results);
  return once([subject], ([value]) =>
    choose(
      tests.map((test) => compare('=', value, test, site)),
      results,
    ),
  );
}
