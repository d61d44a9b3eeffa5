/** Binds calls of users' functions. A SQL body is inlined, in its own schema and under its owner's rights. */

import { unseen } from '../../../catalog/denials.js';
import { type Routine, type RoutineParameter, resultFields } from '../../../catalog/objects.js';
import { ROW_TAG } from '../../../engine/call-queue.js';
import { type Sql, sql } from '../../../engine/sql.js';
import {
  ConstantNeeded,
  returnTypeMismatch,
  returnWidthMismatch,
  unknownFunction,
  unknownTableFunction,
  unknownUserFunction,
} from '../../../errors/binding.js';
import { at, type Span, unsupported } from '../../../errors/sql-error.js';
import type { Call, Expr } from '../../../sql/ast/expression.js';
import type { Query } from '../../../sql/ast/query.js';
import { formatName } from '../../../sql/identifiers.js';
import { parseExpression, parseFunctionBody } from '../../../sql/parse.js';
import { type DataType, type TypeKind, typeName } from '../../../types/data-type.js';
import type { Environment } from '../../environment.js';
import { isAbsentFunction } from '../../functions/absent.js';
import type { Param } from '../../functions/params.js';
import { canCoerce, cast } from '../../values/cast.js';
import { choose, isNull } from '../../values/choice.js';
import { connect } from '../../values/logic.js';
import { once } from '../../values/once.js';
import { constant, type Site, type Typed, typed } from '../../values/typed.js';
import { type BoundQuery, recast } from '../bound.js';
import { Compilation } from '../compilation.js';
import { bindExpr } from '../expressions/expression.js';
import { scalarOf } from '../expressions/subqueries.js';
import { nameParts } from '../names.js';
import { bindQuery } from '../queries/query.js';
import { columnValue, type Relation, relationOver } from '../relation.js';
import { Scope } from '../scope.js';
import { barrier, concealing } from '../secure.js';
import { type BoundArgument, bindArguments, builtinName } from './arguments.js';
import { bindAggregate, checkPlainCall } from './calls.js';
import { bindTableHandler, handlerAggregate, workerArgument } from './handler-calls.js';
import { chooseOverload } from './overloads.js';
import { placeAhead } from './place-ahead.js';

export interface RoutineCall {
  readonly routine: Routine;
  /** One for each parameter, of its type. */
  readonly args: readonly Typed[];
}

/** The given kinds of argument that a parameter takes. They are converted once an overload has been chosen. */
function paramFor({ name, type, default: text }: RoutineParameter, given: readonly BoundArgument[]): Param {
  const coerces = given.filter(({ value }) => canCoerce(value.type, type)).map(({ value }) => value.type.kind);
  const optional = text !== undefined;
  return { name, optional, label: typeName(type), exact: [type.kind], coerces, convert: (arg) => arg };
}

/** A SQL body or a procedure sees a VARCHAR argument as it was given, whatever length is declared. */
function passed(value: Typed, declared: DataType, routine: Routine, site: Site): Typed {
  const keepsType =
    (routine.language === 'sql' || routine.kind === 'procedure') &&
    declared.kind === 'text' &&
    value.type.kind === 'text';
  return keepsType ? value : cast(value, declared, site);
}

export function chooseRoutine(
  overloads: readonly Routine[],
  given: readonly BoundArgument[],
  scope: Scope,
  span: Span,
): RoutineCall {
  const signatures = overloads.map((routine) => ({
    routine,
    names: [routine.name],
    params: routine.parameters.map((parameter) => paramFor(parameter, given)),
  }));
  const site = { ...scope.site(span), name: at(overloads, 0).name };
  const { signature, args } = chooseOverload(signatures, given, site);
  const { routine } = signature;
  const values = routine.parameters.map(({ type, default: text = 'NULL' }, i) =>
    passed(args[i] ?? bindExpr(parseExpression(text), scope.inside(routine)), type, routine, site),
  );
  return { routine, args: values };
}

const bodies = new WeakMap<Routine, Expr | Query>();

function inline<T>(
  { routine, args }: RoutineCall,
  scope: Scope,
  span: Span,
  bind: (body: Expr | Query, inside: Scope) => T,
): T {
  const body = bodies.get(routine) ?? (parseFunctionBody(routine.body) as Expr | Query);
  bodies.set(routine, body);
  const parameters = new Map(routine.parameters.map(({ name }, i) => [name, at(args, i)]));
  const inside = scope.inside(routine).with({ parameters });
  return scope.compilation.expand(routine, span, () => concealing(routine, scope.env, () => bind(body, inside)));
}

const familyOf = (type: DataType): TypeKind => (type.kind === 'map' ? 'object' : type.kind);

function checkReturned(actual: DataType, declared: DataType, column?: string): void {
  if (actual.kind === 'null' || familyOf(actual) === familyOf(declared)) return;
  throw returnTypeMismatch(typeName(declared), typeName(actual), column);
}

function inlineScalar(call: RoutineCall, declared: DataType, scope: Scope, span: Span): Typed {
  const value = inline(call, scope, span, (body, inside) =>
    body.kind === 'query' ? scalarOf(bindQuery(body, inside), span) : bindExpr(body, inside),
  );
  checkReturned(value.type, declared);
  return value.type.kind === 'null' ? cast(value, declared, scope.site(span)) : value;
}

function inlineTable(
  call: RoutineCall,
  columns: readonly { name: string; type: DataType }[],
  scope: Scope,
  span: Span,
): BoundQuery {
  const query = inline(call, scope, span, (body, inside) => {
    if (body.kind === 'query') return bindQuery(body, inside);
    if (body.kind === 'subquery') return bindQuery(body.query, inside);
    throw returnWidthMismatch();
  });
  if (query.columns.length !== columns.length) throw returnWidthMismatch();
  for (const [i, { name, type }] of columns.entries()) checkReturned(at(query.columns, i).type, type, name);
  const types = columns.map(({ type }) => type);
  return recast(query, types, scope.site(span), scope.compilation);
}

/** Compiles a SQL function's body as CREATE FUNCTION does, to find its faults. */
export function checkSqlBody(routine: Routine, env: Environment): void {
  const scope = Scope.root(new Compilation(env));
  const call = { routine, args: routine.parameters.map(({ type }) => columnValue(scope.compilation.column(), type)) };
  const span = { start: 0, end: 0, line: 1, column: 0 };
  try {
    if (routine.returns.kind === 'table') inlineTable(call, routine.returns.columns, scope, span);
    else inlineScalar(call, routine.returns.type, scope, span);
  } catch (error) {
    // A parameter may yet be given a constant.
    if (!(error instanceof ConstantNeeded && call.args.length > 0)) throw error;
  }
}

function overloadsOf(call: Call, returns: Routine['returns']['kind'], scope: Scope): Routine[] {
  const parts = nameParts(call.name, scope.env);
  const overloads = scope.env.resolver
    .routines('function', parts)
    .filter((routine) => routine.returns.kind === returns);
  scope.compilation.callsHandlers ||= overloads.some(
    ({ language }) => language === 'python' || language === 'javascript',
  );
  if (overloads.length) return overloads;
  const name = builtinName(call, scope);
  if (isAbsentFunction(name)) throw unsupported(name, call.span);
  if (returns === 'table' && scope.env.resolver.routines('procedure', parts).length) {
    throw unsupported('a procedure in FROM', call.span);
  }
  const unknown = returns === 'table' ? unknownTableFunction : parts.length > 1 ? unknownUserFunction : unknownFunction;
  throw unseen(unknown(formatName(parts), call.span), scope.env.resolver, 'function', parts);
}

/** Unless the routine is strict and an argument is NULL, which gives NULL. */
const whenCalled = ({ routine, args }: RoutineCall, build: (args: readonly Typed[]) => Typed): Typed =>
  once(args, (held) => {
    const value = build(held);
    return routine.strict ? choose([connect('OR', held.map(isNull))], [constant(null, value.type), value]) : value;
  });

function bindScalarCall(chosen: RoutineCall, call: Call, scope: Scope): Typed {
  const [{ routine }, { env }] = [chosen, scope];
  const { type } = at(resultFields(routine), 0);
  if (routine.language === 'sql')
    return whenCalled(chosen, (args) => inlineScalar({ routine, args }, type, scope, call.span));
  const ahead = routine.language === 'scripting' ? undefined : placeAhead(call, chosen.args, scope);
  const sqlOf = (args: readonly Typed[]): Sql[] =>
    args.map((arg) => (routine.language === 'scripting' ? arg.sql : workerArgument(arg)));
  return concealing(routine, env, () => {
    if (!ahead) return whenCalled(chosen, (args) => typed(env.callHandler(routine, sqlOf(args)), type));
    const queue = env.queueHandler(routine);
    return ahead.lookahead.add(call, type, {
      submitted: ahead.guarded(whenCalled(chosen, (args) => typed(queue.submit(sqlOf(args)), ROW_TAG))).sql,
      collected: (number) => sql`CASE WHEN ${number} IS NOT NULL THEN ${queue.collect(number)} END`,
    });
  });
}

export function bindUserFunction(call: Call, scope: Scope): Typed {
  const known = scope.fields.lookahead?.results.get(call);
  if (known) return known;
  const overloads = overloadsOf(call, 'value', scope);
  const aggregates = overloads.filter(({ properties }) => properties.AGGREGATE);
  if (aggregates.length) return bindAggregate(aggregates.map(handlerAggregate), call, scope);
  checkPlainCall(call, scope);
  const chosen = chooseRoutine(overloads, bindArguments(call, scope), scope, call.span);
  return bindScalarCall(chosen, call, scope);
}

export function bindUserTableFunction(call: Call, scope: Scope): Relation {
  const chosen = chooseRoutine(overloadsOf(call, 'table', scope), bindArguments(call, scope), scope, call.span);
  if (chosen.routine.language !== 'sql') return bindTableHandler(chosen, call, scope);
  const columns = resultFields(chosen.routine);
  const query = inlineTable(chosen, columns, scope, call.span);
  return relationOver(
    sql`LATERAL ${chosen.routine.secure ? barrier(query) : sql`(${query})`}`,
    columns,
    [],
    scope.compilation,
  );
}
