/**
 * Finds the calls that a query makes for every row of their SELECT, or for those that take a branch of CASE or IFF.
 * Only those may run ahead of it: elsewhere a condition or a limit, perhaps of an outer query, spares a handler rows
 * on which it would fail or waste time.
 */

import type { Call, Expr } from '../../../sql/ast/expression.js';
import type { Query, QueryBody, Select } from '../../../sql/ast/query.js';
import { nodesOf, type Syntax } from '../../../sql/walk.js';
import { operandsOf } from '../expressions/expression.js';
import { nameParts } from '../names.js';
import type { Scope } from '../scope.js';
import { findNode } from '../syntax-search.js';
import { builtinName, builtinsFor } from './arguments.js';

/** A condition, and whether a row reaches a branch by meeting it or by failing to. */
export interface Guard {
  readonly condition: Expr;
  readonly isMet: boolean;
}

/** The guards around each call, the outermost first. */
export type EagerCalls = ReadonlyMap<Call, readonly Guard[]>;

interface Guarded {
  readonly expr: Expr;
  readonly guards: readonly Guard[];
}

/** Each call computes its guards again. */
const MAX_GUARDS = 8;

/** Whether the node itself may leave rows of what it reads unread. A sort reads all, whatever its limit. */
function discardsRows(node: Syntax): boolean {
  switch (node.kind) {
    case 'query':
      return node.limit !== undefined && node.orderBy.length === 0;
    case 'select':
      return node.from.length > 1 || Boolean(node.where ?? node.having ?? node.qualify ?? node.hierarchy);
    case 'setOperation':
      return node.operator !== 'union';
    default:
      return ['join', 'sample', 'pivot', 'subquery', 'exists', 'inQuery', 'quantified'].includes(node.kind);
  }
}

function* selectsReadWhole(body: QueryBody): Generator<Select> {
  if (body.kind === 'select') {
    yield body;
    const [source] = body.from;
    if (source?.kind === 'derived' && !discardsRows(body)) yield* selectsReadWhole(source.query);
  } else if (body.kind === 'values' || discardsRows(body)) return;
  else if (body.kind === 'setOperation') for (const side of [body.left, body.right]) yield* selectsReadWhole(side);
  else {
    yield* selectsReadWhole(body.body);
    let reader: Syntax = { ...body, ctes: [] };
    for (const { query } of body.ctes.toReversed()) {
      // A union may be recursive.
      if (findNode(reader, discardsRows) || query.body.kind === 'setOperation') return;
      yield* selectsReadWhole(query);
      reader = query;
    }
  }
}

/** The operands that are computed whenever the expression is. */
function eagerOperands(expr: Expr, scope: Scope): readonly Expr[] {
  switch (expr.kind) {
    case 'unary':
    case 'isNull':
    case 'between':
    case 'inList':
    case 'like':
    case 'cast':
    case 'path':
      return [expr.operand];
    case 'binary':
      return expr.operator === 'AND' || expr.operator === 'OR' ? [] : [expr.left, expr.right];
    case 'case':
      return expr.operand ? [expr.operand] : expr.branches.slice(0, 1).map(({ when }) => when);
    case 'call': {
      const args = expr.args.map(({ value }) => value);
      const builtins = builtinsFor(expr, scope);
      if (builtins.length)
        return builtins.some((entry) => entry.kind === 'scalar' && entry.lazy) ? args.slice(0, 1) : args;
      // An inlined body may leave its arguments unused.
      const routines = scope.env.resolver.routines('function', nameParts(expr.name, scope.env));
      return routines.some(({ language }) => language === 'sql') ? [] : args;
    }
    default:
      return [];
  }
}

const callsWithin = (expr: Syntax): Call[] =>
  [...nodesOf(expr, ({ kind }) => kind !== 'query')].filter((node) => node.kind === 'call');

/** The expressions that the SELECT computes for each of its rows, or groups. */
function eagerExprs({ items, where, groupBy, having, qualify }: Select, scope: Scope): Expr[] {
  const outputs = items.flatMap((item) => (item.kind === 'item' ? [item.expr] : []));
  const aggregates = [...outputs, ...(having ? [having] : []), ...(qualify ? [qualify] : [])]
    .flatMap(callsWithin)
    .filter((call) => builtinsFor(call, scope).some(({ kind }) => kind === 'aggregate'));
  const keys = groupBy === 'all' ? [] : (groupBy ?? []).flatMap((key) => (key.kind === 'expr' ? [key.expr] : []));
  // Of two terms that call functions, the first may guard the second.
  const terms = (where ? operandsOf(where, 'AND') : []).filter((term) =>
    callsWithin(term).some((call) => builtinsFor(call, scope).length === 0),
  );
  return [...(qualify ? [] : outputs), ...aggregates, ...keys, ...(terms.length === 1 ? terms : [])];
}

/** The results of a CASE without a subject, or of IFF, each with what leads to it. */
function branchesOf(expr: Expr, scope: Scope): Guarded[] {
  const choice = (tests: readonly Expr[], results: readonly (Expr | undefined)[]): Guarded[] =>
    results.slice(0, MAX_GUARDS).flatMap((result, i) => {
      const guards = tests.slice(0, i + 1).map((condition, j) => ({ condition, isMet: j === i }));
      return result ? [{ expr: result, guards }] : [];
    });
  if (expr.kind === 'case' && !expr.operand) {
    const tests = expr.branches.map(({ when }) => when);
    return choice(tests, [...expr.branches.map(({ result }) => result), expr.otherwise]);
  }
  const args = expr.kind === 'call' && builtinName(expr, scope) === 'IFF' ? expr.args.map(({ value }) => value) : [];
  return choice(args.slice(0, 1), args.slice(1));
}

/** Whether the call reads other rows than its own, which no guard around it spares. */
function readsOtherRows(call: Call, scope: Scope): boolean {
  const builtins = builtinsFor(call, scope);
  if (builtins.length) return builtins.some(({ kind }) => kind !== 'scalar');
  const routines = scope.env.resolver.routines('function', nameParts(call.name, scope.env));
  return routines.some(({ properties }) => properties.AGGREGATE);
}

export function eagerCalls(query: Query, scope: Scope): EagerCalls {
  const calls = new Map<Call, readonly Guard[]>();
  const roots = [...selectsReadWhole(query)].flatMap((select) => eagerExprs(select, scope));
  const pending = roots.map((expr): Guarded => ({ expr, guards: [] }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { expr, guards } = next;
    if (guards.length > MAX_GUARDS) continue;
    if (expr.kind === 'call' && guards.length > 0 && readsOtherRows(expr, scope)) continue;
    if (expr.kind === 'call') calls.set(expr, guards);
    for (const operand of eagerOperands(expr, scope)) pending.push({ expr: operand, guards });
    for (const branch of branchesOf(expr, scope)) pending.push({ ...branch, guards: [...guards, ...branch.guards] });
  }
  return calls;
}
