/** Compiles declarations of and assignments to variables and RESULTSETs. */

import { unknownFunction } from '../errors/binding.js';
import { invalidTarget, notAssignable, typeNotInferred } from '../errors/scripting.js';
import { at } from '../errors/sql-error.js';
import type { Expr } from '../sql/ast/expression.js';
import type { ResultSource, StepOf } from '../sql/ast/scripting.js';
import { nodesOf } from '../sql/walk.js';
import { type DataType, FLOAT, INTEGER, VARCHAR } from '../types/data-type.js';
import { asStatement } from './exceptions.js';
import { type Computation, compileExpr, convert } from './expressions.js';
import type { Task } from './host.js';
import { type Action, immediate, type Scope } from './scope.js';
import { compileJob, compileQuery, onlyRow } from './sql-steps.js';
import { type ResultSet, type Variable, variable } from './symbols.js';

type Assigned = Expr | ResultSource;

/** Where one value is wanted, a query in parentheses is a subquery. */
function asScalar(value: Assigned): Assigned {
  if (value.kind !== 'resultSource') return value;
  if (value.async) throw unknownFunction('ASYNC', value.span);
  return value.statement.kind === 'query' ? { kind: 'subquery', query: value.statement, span: value.span } : value;
}

/** A statement such as CALL gives the first column of its one row. */
function compileScalar(value: Assigned, scope: Scope): Computation {
  if (value.kind !== 'resultSource') return compileExpr(value, scope);
  const query = compileQuery(value, scope);
  const { span } = value;
  function* firstCell(type?: DataType): ReturnType<Computation> {
    const result = yield* query();
    const cell = { type: at(result.columns, 0).type, value: onlyRow(result)?.[0] ?? null };
    return type ? yield* convert(cell, type, span, scope) : cell;
  }
  return (type) => asStatement(firstCell(type), span, scope);
}

const assigning = (target: Variable, compute: Computation): Action =>
  function* () {
    target.value = (yield* compute(target.type)).value;
    return undefined;
  };

/** Snowflake infers types before anything runs, when it knows nothing of tables, rows, or binds within expressions. */
function canInferFrom(value: Assigned, scope: Scope): boolean {
  if (value.kind === 'resultSource') return false;
  if (value.kind === 'cast' || value.kind === 'bind') return true;
  if (value.kind === 'literal') return value.literal.type !== 'null';
  const isField =
    value.kind === 'column' && value.name.kind === 'name' && scope.find(at(value.name.parts, 0))?.kind === 'row';
  return !isField && ![...nodesOf(value)].some(({ kind }) => kind === 'table' || kind === 'bind');
}

/** A roomy type for the value, unless a cast or a variable has stated one. */
function inferredType(type: DataType, { kind }: Assigned): DataType | undefined {
  if (type.kind === 'null' || type.kind === 'variant') return undefined;
  if (type.kind === 'text') return VARCHAR;
  if (type.kind !== 'number' || kind === 'cast' || kind === 'bind') return type;
  return type.scale > 0 ? FLOAT : kind === 'column' ? type : INTEGER;
}

export function compileVariable({ name, type, value: written, span }: StepOf<'declareVariable'>, scope: Scope): Action {
  const value = written && asScalar(written);
  if (!type && !(value && canInferFrom(value, scope))) throw typeNotInferred(name.name, span);
  // The initial value may read an outer namesake, so it is compiled first.
  const compute = value && compileScalar(value, scope);
  const target = scope.declare(name, variable(type && scope.host.resolveType(type)));
  const assign = compute && assigning(target, compute);
  if (!value || !compute || !assign) return immediate(() => Object.assign(target, { value: null }));
  function* infer(initializer: Assigned, initialize: Computation): Task<undefined> {
    const initial = yield* initialize();
    const inferred = inferredType(initial.type, initializer);
    if (!inferred) throw typeNotInferred(name.name, span);
    Object.assign(target, yield* convert(initial, inferred, initializer.span, scope));
  }
  return () => {
    target.value = null;
    return target.type.kind === 'null' ? infer(value, compute) : assign();
  };
}

function filling(target: ResultSet, value: Assigned, scope: Scope): Action {
  const { span } = value;
  if (value.kind !== 'resultSource') {
    const parts = value.kind === 'column' && value.name.kind === 'name' ? value.name.parts : [];
    if (parts.length !== 1) throw invalidTarget('assignment', 'a statement in parentheses or a resultset', span);
    const other = scope.require('assignment', { name: at(parts, 0), span }, 'resultSet');
    return immediate(() => Object.assign(target, { table: other.table, job: other.job }));
  }
  if (value.async) return compileJob(value, span, scope, target);
  const query = compileQuery(value, scope);
  return function* () {
    Object.assign(target, { table: yield* asStatement(query(), span, scope), job: undefined });
    return undefined;
  };
}

export function compileResultSet({ name, value }: StepOf<'declareResultSet'>, scope: Scope): Action {
  const target: ResultSet = { kind: 'resultSet' };
  const action = value
    ? filling(target, value, scope)
    : immediate(() => Object.assign(target, { table: undefined, job: undefined }));
  scope.declare(name, target);
  return action;
}

export function compileAssignment({ name, value }: StepOf<'assign'>, scope: Scope): Action {
  const target = scope.require('assignment', name, 'variable', 'resultSet');
  if (target.kind === 'resultSet') return filling(target, value, scope);
  if (target.readOnly) throw notAssignable(name.name, name.span);
  return assigning(target, compileScalar(asScalar(value), scope));
}
