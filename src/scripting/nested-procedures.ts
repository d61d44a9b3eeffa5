/** Procedures that a block declares for itself. They see the variables declared before them, and run in its frame. */

import { rowsOf } from '../connection/rows.js';
import { unmatchedArguments } from '../errors/scripting.js';
import { at } from '../errors/sql-error.js';
import type { CallProcedure } from '../sql/ast/routine.js';
import type { StepOf } from '../sql/ast/scripting.js';
import { VARCHAR } from '../types/data-type.js';
import { compileBlock } from './blocks.js';
import { Raised } from './exceptions.js';
import { compileExpr, convert } from './expressions.js';
import type { Task } from './host.js';
import { References } from './references.js';
import { type Action, immediate, type Scope } from './scope.js';
import { type NestedProcedure, type Table, variable } from './symbols.js';

export function compileNestedProcedure(
  { name, parameters, returns, body, span }: StepOf<'declareProcedure'>,
  scope: Scope,
): Action {
  const { resolveType } = scope.host;
  const inside = scope.nested({ loops: [], handlers: [], caught: undefined });
  const variables = new Map(
    parameters.map(({ name, type }) => [name.name, inside.declare(name, variable(resolveType(type)))]),
  );
  const type = returns.kind === 'value' ? resolveType(returns.type) : VARCHAR;
  const action = compileBlock(body, inside);
  function* run(): Task<Table> {
    try {
      const jump = yield* action();
      const returned = jump?.kind === 'return' ? jump.returned : undefined;
      if (returned && 'table' in returned) return returned.table;
      const value = returned ? (yield* convert(returned.value, type, span, inside)).value : null;
      return { columns: [{ name: name.name, type, nullable: true }], rows: rowsOf([[value]], 1) };
    } catch (error) {
      throw error instanceof Raised ? error.uncaught() : error;
    }
  }
  scope.declare<NestedProcedure>(name, { kind: 'procedure', parameters: variables, run });
  return immediate(() => {});
}

/** The call, if it names a nested procedure. */
export function compileNestedCall({ name, args, span }: CallProcedure, scope: Scope): (() => Task<Table>) | undefined {
  const called = name.kind === 'name' ? name.parts.join('.') : '';
  const procedure = scope.find(called);
  if (procedure?.kind !== 'procedure') return undefined;
  const { parameters } = procedure;
  if (args.length !== parameters.size) throw unmatchedArguments(called, span);
  const passed = [...parameters].map(([parameter, target], i) => {
    const argument = at(args, i).name === undefined ? at(args, i) : args.find((arg) => arg.name === parameter);
    if (!argument) throw unmatchedArguments(called, span);
    return { target, compute: compileExpr(argument.value, scope, new References(scope, argument.value, [])) };
  });
  return function* () {
    for (const { target, compute } of passed) target.value = (yield* compute(target.type)).value;
    return yield* procedure.run();
  };
}
