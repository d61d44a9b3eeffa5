/** A stored procedure in FROM, which runs before the query does. */

import { invalidOperation } from '../../../errors/ddl.js';
import type { Call } from '../../../sql/ast/expression.js';
import { chooseRoutine } from '../calls/routines.js';
import { bindExpr } from '../expressions/expression.js';
import { nameParts } from '../names.js';
import type { Relation } from '../relation.js';
import { Scope } from '../scope.js';
import { storedRelation } from './tables.js';

/** Undefined unless the name is a procedure's and no function's. */
export function bindProcedureTable(call: Call, scope: Scope): Relation | undefined {
  const { env } = scope;
  const parts = nameParts(call.name, env);
  if (env.resolver.routines('function', parts).length > 0) return undefined;
  const overloads = env.resolver.routines('procedure', parts);
  if (overloads.length === 0) return undefined;
  const refusal = (reason: string) => invalidOperation(`A stored procedure in a FROM clause ${reason}.`, call.span);
  if (env.resolver.isInsideObject) throw refusal('cannot be part of a view, function or policy');
  // Its arguments can see neither the tables to its left nor the query's CTEs.
  const alone = Scope.root(scope.compilation, env);
  const given = call.args.map(({ name, value }) => ({ name, value: bindExpr(value, alone) }));
  const { routine, args } = chooseRoutine(overloads, given, alone, call.span);
  if (routine.returns.kind !== 'table' || routine.returns.columns.length === 0) {
    throw refusal('must return a table whose columns are declared');
  }
  return storedRelation(env.procedureResult(routine, args), [], scope);
}
