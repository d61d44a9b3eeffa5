/** Compiles a script's statements into actions. Faults of naming are found here, before anything runs. */

import { at, unreachable } from '../errors/sql-error.js';
import type { Expr } from '../sql/ast/expression.js';
import type { Step, StepOf } from '../sql/ast/scripting.js';
import { BOOLEAN, VARCHAR } from '../types/data-type.js';
import { compileBlock, compileException, compileRaise } from './blocks.js';
import { compileClose, compileCursor, compileFetch, compileOpen, compileReturnTable } from './cursors.js';
import { resume } from './exceptions.js';
import { compileExpr, equality } from './expressions.js';
import { wait } from './host.js';
import { compileJump, compileLoop } from './loops.js';
import { compileNestedProcedure } from './nested-procedures.js';
import { type Action, immediate, type Jump, type Scope, watched } from './scope.js';
import { compileAwait, compileCancel, compileJob, compileSql } from './sql-steps.js';
import { compileAssignment, compileResultSet, compileVariable } from './variables.js';

/** Where `resumes`, a CONTINUE handler goes on with the next of these steps; otherwise it leaves them all. */
export function compileSteps(steps: readonly Step[], scope: Scope, { resumes = false } = {}): Action {
  const actions = steps.map((step) => watched(compileStep(step, scope), { start: step.span.start }, scope));
  if (actions.length === 1 && !resumes) return at(actions, 0);
  return function* () {
    for (const action of actions) {
      let jump: Jump | undefined;
      try {
        jump = yield* action();
      } catch (error) {
        if (!resumes) throw error;
        jump = yield* resume(error);
      }
      if (jump) return jump;
    }
    return undefined;
  };
}

function compileStep(step: Step, scope: Scope): Action {
  switch (step.kind) {
    case 'block':
      return compileBlock(step, scope);
    case 'declareVariable':
      return compileVariable(step, scope);
    case 'declareResultSet':
      return compileResultSet(step, scope);
    case 'declareCursor':
      return compileCursor(step, scope);
    case 'declareProcedure':
      return compileNestedProcedure(step, scope);
    case 'declareException':
      return compileException(step, scope);
    case 'assign':
      return compileAssignment(step, scope);
    case 'sql':
      return compileSql(step, scope);
    case 'branch':
      return compileBranch(step, scope);
    case 'loop':
      return compileLoop(step, scope);
    case 'break':
    case 'continue':
      return compileJump(step, scope);
    case 'return':
      return compileReturn(step, scope);
    case 'returnTable':
      return compileReturnTable(step, scope);
    case 'raise':
      return compileRaise(step, scope);
    case 'open':
      return compileOpen(step, scope);
    case 'fetch':
      return compileFetch(step, scope);
    case 'close':
      return compileClose(step, scope);
    case 'async':
      return compileJob(step, step.span, scope);
    case 'await':
      return compileAwait(step, scope);
    case 'cancel':
      return compileCancel(step, scope);
    case 'evaluate':
      return compileEffect(step.value, scope);
    case 'null':
      return immediate(() => {});
    default:
      return unreachable(step);
  }
}

function compileBranch(step: StepOf<'branch'>, scope: Scope): Action {
  const operand = step.operand && compileExpr(step.operand, scope);
  const compileArm = (body: readonly Step[], arm: number): Action =>
    watched(compileSteps(body, scope.nested()), { start: step.span.start, arm }, scope);
  const branches = step.branches.map(({ when, body }, arm) => ({
    span: when.span,
    when: compileExpr(when, scope),
    body: compileArm(body, arm),
  }));
  const otherwise = compileArm(step.otherwise, branches.length);
  return function* () {
    const subject = operand && (yield* operand());
    for (const { span, when, body } of branches) {
      const test = subject ? equality(subject, yield* when(), span, scope) : when;
      if ((yield* test(BOOLEAN)).value === true) return yield* body();
    }
    return yield* otherwise();
  };
}

function compileReturn({ value }: StepOf<'return'>, scope: Scope): Action {
  if (!value) return () => wait({ kind: 'return', returned: undefined });
  const compute = compileExpr(value, scope);
  const type = scope.program.returnType(value);
  return function* () {
    return { kind: 'return', returned: { value: yield* compute(type) } };
  };
}

/** The level and the message of `SYSTEM$LOG(level, message)` or `SYSTEM$LOG_level(message)`. */
function logArguments(call: Expr): readonly Expr[] {
  if (call.kind !== 'call' || call.name.kind !== 'name') return [];
  const [name, level] = /^SYSTEM\$LOG(?:_(TRACE|DEBUG|INFO|WARN|ERROR|FATAL))?$/.exec(call.name.parts.join()) ?? [];
  const args = name ? call.args.map(({ value }) => value) : [];
  return level ? [{ kind: 'literal', literal: { type: 'string', value: level }, span: call.span }, ...args] : args;
}

function compileEffect(call: Expr, scope: Scope): Action {
  const [level, message, ...rest] = logArguments(call).map((arg) => compileExpr(arg, scope));
  const compute = compileExpr(call, scope);
  return function* () {
    if (!level || !message || rest.length > 0) yield* compute();
    else scope.host.log(String((yield* level(VARCHAR)).value).toUpperCase(), String((yield* message(VARCHAR)).value));
    return undefined;
  };
}
