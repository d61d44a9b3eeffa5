/** Checks and runs functions that are written in Snowflake Scripting. They run inside a query, so they run no statements. */

import type { Routine } from '../../catalog/objects.js';
import { builtinName } from '../../compiler/binder/calls/arguments.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { Scope } from '../../compiler/binder/scope.js';
import type { Environment } from '../../compiler/environment.js';
import { builtinsNamed } from '../../compiler/functions/registry.js';
import { resolveType } from '../../compiler/values/type-names.js';
import type { ColumnBatch } from '../../engine/deferred.js';
import { decodeColumn, encodeColumn } from '../../engine/raw-column.js';
import type { Sql } from '../../engine/sql.js';
import { canceled } from '../../errors/engine.js';
import { invalidRoutine, notInScriptingFunction } from '../../errors/scripting.js';
import { at, fail } from '../../errors/sql-error.js';
import { type ScriptHost, type Task, wait } from '../../scripting/host.js';
import { compileScript } from '../../scripting/script.js';
import { nodesOf, type Syntax } from '../../sql/walk.js';
import { isSemiStructured, typeName } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import type { Evaluator } from '../run.js';
import { evaluateNow } from './function-values.js';
import { blockOf } from './scripting-procedure.js';
import { SlicedJob } from './sliced-job.js';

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

function hostInQuery(env: Environment, signal: AbortSignal, pause: ScriptHost['pause']): ScriptHost {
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

/** Rows between two chances to pause, for a body that has no loop. */
const ROWS_BETWEEN_PAUSES = 16;

export function scriptingFunctionCall(
  routine: Routine,
  args: readonly Sql[],
  env: Environment,
  evaluator: Evaluator,
): Sql {
  const { parameters, returns, strict } = routine;
  const type = returns.kind === 'value' ? returns.type : fail(new Error('A table function was called as a scalar'));
  if (isSemiStructured(type)) throw notInScriptingFunction('return type', typeName(type));
  // A chunk may still be running when another has failed the query.
  const released = new AbortController();
  evaluator.onRelease(() => released.abort(canceled()));
  const signal = AbortSignal.any([evaluator.signal, released.signal]);
  const takes = parameters.map((parameter) => parameter.type);
  const compile = (pause: ScriptHost['pause']) =>
    compileScript(blockOf(routine), hostInQuery(env, signal, pause), { parameters, returnType: () => type });
  // Compiling reports the body's faults even if no row calls it.
  compile(() => undefined);

  /** Chunks run at the same time, so each has its own variables. */
  function* runChunk({ length, columns }: ColumnBatch, pause: ScriptHost['pause']): Task<ColumnBatch> {
    const script = compile(pause);
    const given = columns.map((column, i) => decodeColumn(column, at(takes, i)));
    const results: Value[] = [];
    for (let row = 0; row < length; row++) {
      const values = given.map((column) => column[row] ?? null);
      const returned = strict && values.includes(null) ? undefined : yield* script.run(values);
      results.push(returned && 'value' in returned ? returned.value.value : null);
      if (results.length % ROWS_BETWEEN_PAUSES === 0) yield* wait(pause());
    }
    return { length, columns: [encodeColumn(results, type)] };
  }

  const start = (batch: ColumnBatch) => new SlicedJob((pause) => runChunk(batch, pause), signal);
  return evaluator.attached().deferred({ args, takes, grouped: false, returns: type, start });
}
