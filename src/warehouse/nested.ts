/** The frames of procedures and blocks, and the means to run statements inside them. */

import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Routine } from '../catalog/objects.js';
import type { Result } from '../connection/connection.js';
import { canceled } from '../errors/engine.js';
import { callsTooDeep } from '../errors/session.js';
import type { Expr } from '../sql/ast/expression.js';
import type { Query } from '../sql/ast/query.js';
import type { Statement } from '../sql/ast/statement.js';
import type { DataType } from '../types/data-type.js';
import type { TypedValue } from '../types/value.js';
import { FrameEvaluator } from './evaluator.js';
import { execute } from './execute.js';
import type { Context, Frame } from './frame.js';
import { QueryIds } from './history/query-ids.js';
import type { Request } from './request.js';
import type { Callee, Lookups, Nested, NestedOptions, Outcome } from './run.js';
import { TransactionScope } from './transactions/scope.js';

/** How many procedures and blocks may be open at once, as on Snowflake. */
const MAX_DEPTH = 17;

/** The owner's role and the procedure's schema, with the caller's warehouse. */
function ownersContext({ session, context }: Frame, routine: Routine): Context {
  const database = session.services.catalog.existing(routine.parent).parent;
  return { role: routine.owner, secondaryRoles: [], database, schema: routine.parent, warehouse: context.warehouse };
}

function frameFor(caller: Frame, callee: Callee, parentQueryId: string): Frame {
  if (caller.depth >= MAX_DEPTH) throw callsTooDeep();
  const routine = typeof callee === 'object' ? callee.routine : undefined;
  const asOwner = routine?.executeAs === 'owner';
  const restricts = routine?.executeAs === 'restrictedCaller';
  const inherited = asOwner ? undefined : caller.restriction;
  return {
    session: caller.session,
    restriction: restricts
      ? { owners: [...(inherited?.owners ?? []), routine.owner], callId: parentQueryId }
      : inherited,
    context: asOwner ? ownersContext(caller, routine) : caller.context,
    rights: asOwner ? 'owner' : caller.rights,
    scope: callee === 'statement' ? caller.scope : new TransactionScope(caller.scope),
    parentQueryId,
    trusted: caller.trusted && (!routine || routine.trusted === true),
    readOnly: caller.readOnly || (typeof callee === 'object' && callee.readOnly),
    depth: caller.depth + 1,
    queryIds: new QueryIds(asOwner || restricts ? undefined : caller.queryIds),
  };
}

class NestedFrame extends FrameEvaluator implements Nested {
  private readonly running = new Map<string, Promise<Result>>();
  private isOver = false;

  execute(text: string, options?: NestedOptions): Promise<Result> {
    return this.start({ ...options, text });
  }

  executeParsed(statement: Statement, text: string, options?: NestedOptions): Promise<Result> {
    return this.start({ ...options, text, statement });
  }

  override select(query: Query, lookups?: Lookups): Promise<Outcome> {
    return this.briefly((evaluator) => evaluator.select(query, lookups));
  }

  override evaluate(
    exprs: readonly Expr[],
    lookups?: Lookups,
    types?: readonly (DataType | undefined)[],
  ): Promise<TypedValue[]> {
    return this.briefly((evaluator) => evaluator.evaluate(exprs, lookups, types));
  }

  /** The frame ends with its body, whatever a handler does with its connection. */
  async close(): Promise<void> {}

  /** Cancels the statements that the body has left running, and waits for them. */
  async end(): Promise<void> {
    this.isOver = true;
    const { queries } = this.frame.session.services;
    for (const id of this.running.keys()) queries.cancel(id);
    await Promise.allSettled(this.running.values());
    this.release();
  }

  private async start(request: Request): Promise<Result> {
    if (this.isOver) throw canceled();
    const { queryId = randomUUID() } = request;
    const overrides = { ...this.request.overrides, ...request.overrides };
    const statement = execute(this.frame, { ...request, queryId, overrides, parentSignal: this.signal });
    this.running.set(queryId, statement);
    try {
      return await statement;
    } finally {
      this.running.delete(queryId);
    }
  }

  /** A loop may evaluate without end, so what each evaluation attaches is freed at once. */
  private async briefly<T>(work: (evaluator: FrameEvaluator) => Promise<T>): Promise<T> {
    const evaluator = new FrameEvaluator(this.frame, this.request, this.record, this.signal);
    try {
      return await work(evaluator);
    } finally {
      evaluator.release();
    }
  }
}

export async function enter<T>(
  caller: FrameEvaluator,
  callee: Callee,
  body: (nested: Nested) => Promise<T>,
): Promise<T> {
  const { request, record, signal } = caller;
  const frame = frameFor(caller.frame, callee, record.id);
  const binds = callee === 'block' ? request.binds : undefined;
  const nested = new NestedFrame(frame, { text: request.text, overrides: request.overrides, binds }, record, signal);
  const ownScope = callee === 'statement' ? undefined : frame.scope;
  // Each statement that runs at the same time listens for the caller's cancellation.
  setMaxListeners(0, signal);
  try {
    const result = await body(nested).finally(() => nested.end());
    await ownScope?.complete();
    return result;
  } finally {
    await ownScope?.abandon();
  }
}
