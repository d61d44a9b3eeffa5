/** Checks and runs functions that are written in Snowflake Scripting. They run inside a query, so they cannot wait. */

import type { Routine } from '../../catalog/objects.js';
import { builtinName } from '../../compiler/binder/arguments.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { Scope } from '../../compiler/binder/scope.js';
import type { Environment } from '../../compiler/environment.js';
import { builtinsNamed } from '../../compiler/functions/registry.js';
import { resolveType } from '../../compiler/values/type-names.js';
import type { Sql } from '../../engine/sql.js';
import { functionRanTooLong, invalidRoutine, notInScriptingFunction } from '../../errors/scripting.js';
import { at, fail } from '../../errors/sql-error.js';
import { completeNow, type ScriptHost } from '../../scripting/host.js';
import { compileScript } from '../../scripting/script.js';
import { nodesOf, type Syntax } from '../../sql/walk.js';
import { isSemiStructured, typeName } from '../../types/data-type.js';
import { evaluateNow } from './function-values.js';
import { blockOf } from './scripting-procedure.js';

/** A call holds up every session, and no timer can fire during it. */
const MAX_CALL_SECONDS = 10;

const FORBIDDEN_STEPS: Partial<Record<Syntax['kind'], string>> = {
  sql: 'query statement',
  declareCursor: 'cursor declaration',
  declareResultSet: 'resultset declaration',
  declareProcedure: 'procedure declaration',
  async: 'async statement',
  await: 'await statement',
  evaluate: 'system function statement',
};

export function checkScriptingFunction(routine: Routine, env: Environment): void {
  if (routine.returns.kind === 'table') throw invalidRoutine('A Snowflake Scripting function cannot return a table.');
  const scope = Scope.root(new Compilation(env));
  for (const node of nodesOf(blockOf(routine))) {
    const forbidden = FORBIDDEN_STEPS[node.kind];
    if (forbidden) throw notInScriptingFunction('statement type', forbidden);
    const isScalar = (name: string) =>
      builtinsNamed(name).some(({ kind }) => kind === 'scalar' || kind === 'higherOrder');
    const isForbidden =
      node.kind === 'call' ? !isScalar(builtinName(node, scope)) : ['query', 'resultSource'].includes(node.kind);
    if (isForbidden) throw notInScriptingFunction('expression');
  }
}

function hostInQuery(env: Environment, signal: AbortSignal, pause: () => void): ScriptHost {
  const notHere = () => fail(new Error('A function ran a statement'));
  return {
    signal,
    pause,
    binds: {},
    execute: notHere,
    log: notHere,
    resolveType: (name) => resolveType(name, env),
    evaluate: (expr, variables, type) => evaluateNow(env, expr, variables, type),
  };
}

export function scriptingFunctionCall(
  routine: Routine,
  args: readonly Sql[],
  env: Environment,
  signal: AbortSignal,
): Sql {
  const { name, parameters, returns, strict } = routine;
  const type = returns.kind === 'value' ? returns.type : fail(new Error('A table function was called as a scalar'));
  if (isSemiStructured(type)) throw notInScriptingFunction('return type', typeName(type));
  const seconds = Math.min(env.parameters.STATEMENT_TIMEOUT_IN_SECONDS || MAX_CALL_SECONDS, MAX_CALL_SECONDS);
  let deadline: number | undefined;
  const host = hostInQuery(env, signal, () => {
    deadline ??= Date.now() + seconds * 1000;
    if (Date.now() > deadline) throw functionRanTooLong(name, seconds);
  });
  const script = compileScript(blockOf(routine), host, { parameters, returnType: () => type });
  return env.callback({
    args: args.map((sql, i) => ({ sql, type: at(parameters, i).type })),
    returns: type,
    volatile: true,
    run(values) {
      if (strict && values.includes(null)) return null;
      deadline = undefined;
      const returned = completeNow(script.run(values));
      return returned && 'value' in returned ? returned.value.value : null;
    },
  });
}
