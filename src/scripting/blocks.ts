/** Compiles blocks with their exception handlers, and the declaring and raising of exceptions. */

import { invalidExceptionCode, nothingToRaise, otherInList, otherNotLast } from '../errors/scripting.js';
import { at, fail } from '../errors/sql-error.js';
import type { Block, StepOf } from '../sql/ast/scripting.js';
import { INTEGER, VARCHAR } from '../types/data-type.js';
import { type Handler, Raised } from './exceptions.js';
import { type Action, immediate, type Scope, watched } from './scope.js';
import { compileSteps } from './steps.js';
import { variable } from './symbols.js';

const DEFAULT_CODE = -20_000;
const LOWEST_CODE = -20_999;

/** The built-in variables that describe an exception. Outside a handler they are NULL. */
export const errorVariables = () => ({
  SQLCODE: variable(INTEGER, true),
  SQLERRM: variable(VARCHAR, true),
  SQLSTATE: variable(VARCHAR, true),
});

function compileHandler(block: Block, arm: number, scope: Scope): Handler {
  const { exceptions, continues, body, span } = at(block.handlers, arm);
  const isLast = arm === block.handlers.length - 1;
  const catchesOther = exceptions.some(({ name }) => name === 'OTHER');
  if (catchesOther && exceptions.length > 1) throw otherInList(span);
  if (catchesOther && !isLast) throw otherNotLast(span);
  const catches = catchesOther ? 'other' : exceptions.map((name) => scope.require('WHEN', name, 'exception'));
  const caught: { exception?: Raised } = {};
  const described = errorVariables();
  const steps = compileSteps(body, scope.nested({ caught }, described).nested(), { resumes: true });
  const run = watched(steps, { start: block.span.start, arm }, scope);
  return {
    catches,
    continues,
    handle(exception) {
      caught.exception = exception;
      described.SQLCODE.value = BigInt(exception.details.code);
      described.SQLERRM.value = exception.details.message;
      described.SQLSTATE.value = exception.details.sqlState;
      return run();
    },
  };
}

export function compileBlock(block: Block, outer: Scope): Action {
  const scope = outer.nested();
  const declare = compileSteps(block.declarations, scope);
  const handlers = block.handlers.map((_, arm) => compileHandler(block, arm, scope));
  const body = compileSteps(block.body, scope.guardedBy(handlers), { resumes: true });
  return function* () {
    try {
      return (yield* declare()) ?? (yield* body());
    } catch (error) {
      if (error instanceof Raised && error.handler && handlers.includes(error.handler))
        return yield* error.handler.handle(error);
      throw error;
    }
  };
}

export function compileException(
  { name, code = DEFAULT_CODE, message, span }: StepOf<'declareException'>,
  scope: Scope,
): Action {
  if (code < LOWEST_CODE || code > DEFAULT_CODE) throw invalidExceptionCode(code, span);
  const details = { code: String(code), sqlState: 'P0001', message: message ?? null };
  scope.declare(name, { kind: 'exception', name: name.name, details });
  return immediate(() => {});
}

export function compileRaise({ exception: name, span }: StepOf<'raise'>, scope: Scope): Action {
  const type = name && scope.require('RAISE', name, 'exception');
  const { caught } = scope.around;
  if (!type?.details && !caught) throw nothingToRaise(span);
  return () => {
    if (type?.details) throw new Raised(type, type.details, span, scope);
    const original = caught?.exception ?? fail(nothingToRaise(span));
    throw new Raised(original.type, original.details, original.span, scope);
  };
}
