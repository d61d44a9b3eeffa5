/** How routines are checked and run, by language. To support another language, give it a runner here. */

import type { Routine } from '../../catalog/objects.js';
import { checkSqlBody } from '../../compiler/binder/calls/routines.js';
import type { Environment } from '../../compiler/environment.js';
import type { CallQueue } from '../../engine/engine.js';
import type { Sql } from '../../engine/sql.js';
import { unsupported } from '../../errors/sql-error.js';
import { javascript } from '../../handlers/javascript/language.js';
import { python } from '../../handlers/python/language.js';
import type { Returned } from '../../scripting/scope.js';
import type { TypedValue, Value } from '../../types/value.js';
import type { Evaluator, Nested, Run } from '../run.js';
import { handlerRunner } from './handler-runner.js';
import { checkScriptingFunction, scriptingFunctionCall } from './scripting-function.js';
import { runScriptingProcedure } from './scripting-procedure.js';

export interface ProcedureResult {
  readonly returned: Returned | undefined;
  /** The parameters' values at the end, from a language that has OUT parameters. */
  readonly parameters?: readonly TypedValue[];
}

export interface Runner {
  /** Finds the faults of a routine that is about to be created. */
  check?(routine: Routine, run: Run): void | Promise<void>;
  /** An expression that calls a scalar function for each row. */
  functionCall?(
    routine: Routine,
    args: readonly Sql[],
    env: Environment,
    evaluator: Evaluator,
    constants?: readonly boolean[],
  ): Sql;
  /** The same call in two steps, from a language that can work ahead. */
  functionQueue?(routine: Routine, evaluator: Evaluator): CallQueue;
  /** Runs a procedure's body in the frame that has been entered for it. Arguments have the declared types. */
  runProcedure?(routine: Routine, args: readonly Value[], nested: Nested): Promise<ProcedureResult>;
}

const RUNNERS: Readonly<Record<Routine['language'], Runner>> = {
  // The binder inlines these, so they are never called.
  sql: { check: (routine, run) => run.compile((env) => checkSqlBody(routine, env)) },
  scripting: {
    check: (routine, run) => (routine.kind === 'function' ? checkScriptingFunction(routine, run.env) : undefined),
    functionCall: scriptingFunctionCall,
    runProcedure: runScriptingProcedure,
  },
  python: handlerRunner(python),
  javascript: handlerRunner(javascript),
};

function refuse({ language, kind }: Routine, ..._: unknown[]): never {
  throw unsupported(`calling ${language} ${kind}s`);
}

export const checkRoutine = async (routine: Routine, run: Run): Promise<void> =>
  RUNNERS[routine.language].check?.(routine, run);

export const functionCall = (...call: Parameters<NonNullable<Runner['functionCall']>>): Sql =>
  (RUNNERS[call[0].language].functionCall ?? refuse)(...call);

export const functionQueue = (routine: Routine, evaluator: Evaluator): CallQueue =>
  (RUNNERS[routine.language].functionQueue ?? refuse)(routine, evaluator);

export const runProcedure = (routine: Routine, args: readonly Value[], nested: Nested): Promise<ProcedureResult> =>
  (RUNNERS[routine.language].runProcedure ?? refuse)(routine, args, nested);
