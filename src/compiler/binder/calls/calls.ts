/** Binds a call in an expression: a built-in, an aggregate, a window function or a user's function. */

import { sql } from '../../../engine/sql.js';
import {
  aggregateNotAllowed,
  misplaced,
  modifierNotAllowed,
  nestedAggregate,
  notAWindowFunction,
  unknownFunction,
} from '../../../errors/binding.js';
import { fail, type Span, type SqlError, unsupported } from '../../../errors/sql-error.js';
import type { Call, Lambda } from '../../../sql/ast/expression.js';
import type { AggregateEntry, CallSite, Entry, HigherOrderEntry, ScalarEntry } from '../../functions/entry.js';
import { builtinsNamed } from '../../functions/registry.js';
import { once } from '../../values/once.js';
import { resolveType } from '../../values/type-names.js';
import type { Typed } from '../../values/typed.js';
import { withArguments } from '../expressions/constants.js';
import { bindExpr } from '../expressions/expression.js';
import { describeExpr } from '../expressions/fingerprint.js';
import type { Aggregation } from '../queries/aggregation.js';
import { bindWindowCall } from '../queries/windows.js';
import type { Scope } from '../scope.js';
import { bindAncestorPath } from '../sources/hierarchy.js';
import { modifiersOf } from './aggregate-call.js';
import { type BoundArgument, bindArguments, builtinName } from './arguments.js';
import { chooseOverload, type OverloadSite } from './overloads.js';
import { bindUserFunction } from './routines.js';

export const entriesOfKind = <Kind extends Entry['kind']>(name: string, kind: Kind): Extract<Entry, { kind: Kind }>[] =>
  builtinsNamed(name).filter((entry): entry is Extract<Entry, { kind: Kind }> => entry.kind === kind);

export function callSite(name: string, scope: Scope, span: Span, call?: Call): CallSite & OverloadSite {
  const { env, rowNumber, clause } = scope.fields;
  return {
    env,
    span,
    name,
    call: (callee, ...args) => callBuiltin(callee, args, scope, span),
    rowNumber() {
      if (rowNumber) return rowNumber;
      if (clause === 'where' || clause === 'ON') throw unsupported(`${name} in a ${clause} clause`, span);
      return sql`(row_number() OVER () - 1)`;
    },
    ...(call && { describe: () => describeExpr(call, scope) }),
  };
}

function applyScalar(
  entries: readonly ScalarEntry[],
  given: readonly BoundArgument[],
  site: CallSite & OverloadSite,
): Typed {
  const { signature: entry, args } = chooseOverload(entries, given, site);
  return entry.lazy ? entry.bind(args, site) : once(args, (held) => entry.bind(held, site));
}

/** Calls a scalar built-in or an operator on values that are already bound. */
export function callBuiltin(name: string, values: readonly Typed[], scope: Scope, span: Span): Typed {
  const entries = entriesOfKind(name, 'scalar');
  if (entries.length === 0) throw unknownFunction(name, span);
  const given = values.map((value) => ({ value }));
  return applyScalar(entries, given, callSite(name, scope, span));
}

function bindHigherOrder(entries: readonly HigherOrderEntry[], call: Call, lambda: Lambda, scope: Scope): Typed {
  const site = callSite(builtinName(call, scope), scope, call.span, call);
  const given = bindArguments({ ...call, args: call.args.slice(0, -1) }, scope);
  const { signature: entry, args } = chooseOverload(entries, given, site);
  const params = lambda.params.map(({ type }) => type && resolveType(type, scope.env));
  const bind = (values: readonly Typed[]): Typed => {
    const columns = values.map((value, i) => ({ name: lambda.params[i]?.name ?? '', value, qualifier: [] }));
    return bindExpr(lambda.body, scope.over({ columns }).with({ inLambda: true }));
  };
  return once(args, (held) => entry.bind(held, { params, bind }, site));
}

function misplacedAggregate(call: Call, scope: Scope): SqlError {
  const { enclosingCall, clause } = scope.fields;
  const text = describeExpr(call, scope);
  return enclosingCall
    ? nestedAggregate(text, describeExpr(enclosingCall, scope), call.span)
    : aggregateNotAllowed(clause, text, call.span);
}

const aggregationFor = (call: Call, scope: Scope): Aggregation =>
  scope.fields.aggregation ?? fail(misplacedAggregate(call, scope));

export const bindAggregate = (entries: readonly AggregateEntry[], call: Call, scope: Scope): Typed =>
  call.over ? bindWindowCall(entries, call, call.over, scope) : aggregationFor(call, scope).bind(entries, call, scope);

/** Refuses the clauses that only an aggregate or a window function takes. */
export function checkPlainCall(call: Call, scope: Scope): void {
  if (call.over) throw notAWindowFunction(builtinName(call, scope), call.span);
  const [modifier] = modifiersOf(call).values();
  if (modifier) throw modifierNotAllowed(modifier, builtinName(call, scope), call.span);
}

export function bindCall(call: Call, scope: Scope): Typed {
  const name = builtinName(call, scope);
  if (name === 'GROUPING' || name === 'GROUPING_ID') return aggregationFor(call, scope).bindGrouping(call, scope);
  if (name === 'SYS_CONNECT_BY_PATH') return bindAncestorPath(call, scope);
  const aggregates = entriesOfKind(name, 'aggregate');
  if (aggregates.length) return bindAggregate(aggregates, call, scope);
  const [scalars, higherOrder] = [entriesOfKind(name, 'scalar'), entriesOfKind(name, 'higherOrder')];
  if (scalars.length + higherOrder.length === 0) return bindUserFunction(call, scope);
  checkPlainCall(call, scope);
  const last = call.args.at(-1)?.value;
  if (higherOrder.length && last?.kind === 'lambda') return bindHigherOrder(higherOrder, call, last, scope);
  if (scalars.length === 0) throw misplaced(`${name} without a lambda`, call.span);
  const site = callSite(name, scope, call.span, call);
  return withArguments(call, scope, (given) => applyScalar(scalars, given, site));
}
