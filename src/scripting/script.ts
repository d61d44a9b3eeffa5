/** Snowflake Scripting: compiles a block against a host, and runs it. Expressions and SQL are left to the host. */

import type { Expr } from '../sql/ast/expression.js';
import type { Block, Waypoint } from '../sql/ast/scripting.js';
import type { DataType, Field } from '../types/data-type.js';
import type { TypedValue, Value } from '../types/value.js';
import { compileBlock, errorVariables } from './blocks.js';
import { EXPRESSION_ERROR, Raised, STATEMENT_ERROR } from './exceptions.js';
import type { ScriptHost, Task } from './host.js';
import { Jobs } from './jobs.js';
import { type Returned, Scope } from './scope.js';
import { Status } from './status.js';
import { variable } from './symbols.js';

export interface ScriptOptions {
  readonly parameters?: readonly Field[];
  /** The type to which a RETURN of this expression converts, if any. */
  returnType?(value: Expr): DataType | undefined;
  readonly onWaypoint?: ((waypoint: Waypoint) => void) | undefined;
}

export interface Script {
  /** The parameters' current values, which after a run are what OUT parameters pass back. */
  readonly parameters: readonly TypedValue[];
  /** One run must end before the next starts. An exception that no handler catches becomes a SqlError. */
  run(args?: readonly Value[]): Task<Returned | undefined>;
}

export function compileScript(
  block: Block,
  host: ScriptHost,
  { parameters = [], returnType = () => undefined, onWaypoint }: ScriptOptions = {},
): Script {
  const status = new Status();
  const named = parameters.map(({ name, type }) => [name, variable(type)] as const);
  const builtIns = { ...status.variables, ...errorVariables(), STATEMENT_ERROR, EXPRESSION_ERROR };
  const root = Scope.root({ host, status, jobs: new Jobs(), returnType, onWaypoint, rounds: 0 }, builtIns);
  const body = compileBlock(block, root.nested({}, Object.fromEntries(named)));
  const variables = named.map(([, parameter]) => parameter);
  return {
    parameters: variables,
    *run(args = []) {
      for (const [i, parameter] of variables.entries()) parameter.value = args[i] ?? null;
      try {
        const jump = yield* body();
        return jump?.kind === 'return' ? jump.returned : undefined;
      } catch (error) {
        throw error instanceof Raised ? error.uncaught() : error;
      }
    },
  };
}
