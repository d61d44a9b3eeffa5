/** Runs procedures that are written in Snowflake Scripting. */

import type { Routine } from '../../catalog/objects.js';
import { complete } from '../../scripting/host.js';
import { compileScript } from '../../scripting/script.js';
import type { Expr } from '../../sql/ast/expression.js';
import type { Block } from '../../sql/ast/scripting.js';
import { parseProcedureBody } from '../../sql/parse.js';
import type { Value } from '../../types/value.js';
import type { Nested } from '../run.js';
import type { ProcedureResult } from './runners.js';
import { hostIn } from './script-host.js';

const blocks = new WeakMap<Routine, Block>();

export function blockOf(routine: Routine): Block {
  const block = blocks.get(routine) ?? parseProcedureBody(routine.body);
  blocks.set(routine, block);
  return block;
}

const isSimple = (expr: Expr): boolean =>
  ['literal', 'column', 'bind', 'cast'].includes(expr.kind) ||
  (expr.kind === 'unary' && expr.operand.kind === 'literal');

/** Snowflake applies the declared type only to a simple value that the outermost block itself returns. */
const isConverted = (value: Expr, { body }: Block): boolean =>
  isSimple(value) && body.some((step) => step.kind === 'return' && step.value === value);

export async function runScriptingProcedure(
  routine: Routine,
  args: readonly Value[],
  nested: Nested,
): Promise<ProcedureResult> {
  const { parameters, returns } = routine;
  const block = blockOf(routine);
  const { onProcedureStep } = nested.frame.session.services;
  onProcedureStep?.(routine.name, routine.body);
  const script = compileScript(block, hostIn(nested, {}, routine), {
    onWaypoint: onProcedureStep && ((waypoint) => onProcedureStep(routine.name, routine.body, waypoint)),
    parameters,
    returnType: (value) => (returns.kind === 'value' && isConverted(value, block) ? returns.type : undefined),
  });
  return { returned: await complete(script.run(args)), parameters: script.parameters };
}
