/** Exceptions in flight, and which handler each is bound for. */

import { type ExceptionDetails, uncaughtException } from '../errors/scripting.js';
import { type Span, SqlError } from '../errors/sql-error.js';
import type { Task } from './host.js';
import type { Jump, Scope } from './scope.js';
import type { ExceptionType } from './symbols.js';

export const STATEMENT_ERROR: ExceptionType = { kind: 'exception', name: 'STATEMENT_ERROR' };
export const EXPRESSION_ERROR: ExceptionType = { kind: 'exception', name: 'EXPRESSION_ERROR' };

export interface Handler {
  readonly catches: readonly ExceptionType[] | 'other';
  readonly continues: boolean;
  handle(exception: Raised): Task<Jump | undefined>;
}

/** Thrown by a script. Handlers are lexical, so the place of raising decides which one will get it. */
export class Raised {
  readonly handler: Handler | undefined;

  constructor(
    readonly type: ExceptionType,
    readonly details: ExceptionDetails,
    readonly span: Span,
    scope: Scope,
  ) {
    this.handler = scope.around.handlers.find(({ catches }) => catches === 'other' || catches.includes(type));
  }

  uncaught(): SqlError {
    return uncaughtException(this.type.name, this.details, this.span);
  }
}

/** The codes of what Snowflake would not have failed with: a refused feature, and an internal error. */
const OUR_OWN_FAULTS = ['000002', '000603'];

/**
 * The exception that a failure becomes. Cancellation is none; nor is a fault of our own, since a handler that caught
 * it would give an answer that Snowflake does not.
 */
export function asException(error: unknown, type: ExceptionType, span: Span, scope: Scope): unknown {
  const isCatchable = error instanceof SqlError && !OUR_OWN_FAULTS.includes(error.code) && !scope.host.signal.aborted;
  return isCatchable ? new Raised(type, error, span, scope) : error;
}

/** Runs a task whose failures are STATEMENT_ERRORs. */
export function* asStatement<T>(task: Task<T>, span: Span, scope: Scope): Task<T> {
  try {
    return yield* task;
  } catch (error) {
    throw asException(error, STATEMENT_ERROR, span, scope);
  }
}

/** Hands an exception to its CONTINUE handler, from a place at which the script can go on. */
export function resume(error: unknown): Task<Jump | undefined> {
  if (error instanceof Raised && error.handler?.continues) return error.handler.handle(error);
  throw error;
}
