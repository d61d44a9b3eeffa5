/** CALL: chooses the procedure, computes its arguments, and runs it in a frame of its own. */

import { unseen } from '../../catalog/denials.js';
import type { Routine } from '../../catalog/objects.js';
import { chooseRoutine } from '../../compiler/binder/calls/routines.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { bindExpr } from '../../compiler/binder/expressions/expression.js';
import { nameParts } from '../../compiler/binder/names.js';
import { Scope } from '../../compiler/binder/scope.js';
import { builtinsNamed } from '../../compiler/functions/registry.js';
import type { Typed } from '../../compiler/values/typed.js';
import type { Binds } from '../../connection/connection.js';
import { misplaced, unknownFunction, unknownUserFunction } from '../../errors/binding.js';
import { outArgumentNotVariable } from '../../errors/scripting.js';
import { at } from '../../errors/sql-error.js';
import type { CallProcedure } from '../../sql/ast/routine.js';
import { formatName } from '../../sql/identifiers.js';
import type { Outcome, Run } from '../run.js';
import { callSnapshotProcedure } from '../snapshots/procedures.js';
import { anonymousRoutine, UNSTORED } from './create.js';
import { declaredOutcome, outcomeOf, procedureOutcome } from './results.js';
import { runProcedure } from './runners.js';

async function overloadsOf({ name, anonymous, span }: CallProcedure, run: Run): Promise<Routine[]> {
  const parts = nameParts(name, run.env);
  if (anonymous && parts.join('.') === anonymous.name.name) return [await anonymousRoutine(anonymous, span, run)];
  const overloads = run.resolver.routines('procedure', parts);
  if (overloads.length > 0) return overloads;
  const error = (parts.length > 1 ? unknownUserFunction : unknownFunction)(formatName(parts), span);
  throw unseen(error, run.resolver, 'procedure', parts);
}

/** The system functions that can also be CALLed, such as SYSTEM$WAIT. */
async function callSystemFunction({ name, args, span }: CallProcedure, column: string, run: Run): Promise<Outcome> {
  if (run.describeOnly) return outcomeOf(undefined, column);
  return outcomeOf({ value: at(await run.evaluate([{ kind: 'call', name, args, span }]), 0) }, column);
}

/** For each OUT parameter, its position and the name of the variable that receives it. */
function outputTargets({ args, span }: CallProcedure, { parameters }: Routine): [number, string][] {
  return parameters.flatMap(({ name, out }, i): [number, string][] => {
    if (!out) return [];
    const given = (args.find((arg) => arg.name === name) ?? args[i])?.value;
    if (given?.kind !== 'bind' || /^\d/.test(given.name)) throw outArgumentNotVariable(name, span);
    return [[i, given.name]];
  });
}

/** The table of a procedure that is called in FROM. */
export async function selectFromProcedure(routine: Routine, args: readonly Typed[], run: Run): Promise<Outcome> {
  if (run.describeOnly) return declaredOutcome(routine);
  const values = await run.compute(args);
  if (routine.strict && values.includes(null)) return declaredOutcome(routine);
  const { returned } = await run.enter({ routine, readOnly: true }, (nested) => runProcedure(routine, values, nested));
  return procedureOutcome(routine, returned);
}

export async function callProcedure(call: CallProcedure, run: Run): Promise<Outcome & { outputs?: Binds }> {
  if (call.into) throw misplaced('INTO clause', call.span);
  const name = nameParts(call.name, run.env).join('.');
  if (name.startsWith('SYSTEM$') && builtinsNamed(name).length > 0) return callSystemFunction(call, name, run);
  const ownOutcome = await callSnapshotProcedure(call, name, run);
  if (ownOutcome) return ownOutcome;
  const overloads = await overloadsOf(call, run);
  const { routine, args } = await run.compile((env) => {
    const scope = Scope.root(new Compilation(env));
    const given = call.args.map((arg) => ({ name: arg.name, value: bindExpr(arg.value, scope) }));
    return chooseRoutine(overloads, given, scope, call.span);
  });
  const targets = outputTargets(call, routine);
  if (run.describeOnly) return declaredOutcome(routine);
  run.record.procedure = routine;
  const values = await run.compute(args);
  if (routine.strict && values.includes(null)) return declaredOutcome(routine);
  const callee = routine.id === UNSTORED ? 'anonymous procedure' : { routine };
  const { returned, parameters = [] } = await run.enter(callee, (nested) => runProcedure(routine, values, nested));
  const outputs = Object.fromEntries(targets.map(([i, variable]) => [variable, at(parameters, i)]));
  return { ...procedureOutcome(routine, returned), outputs };
}
