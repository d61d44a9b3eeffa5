/** The life of one statement: its id and record, its time limit, its handler, and the shape of its failure. */

import { randomUUID } from 'node:crypto';
import type { Resolver } from '../catalog/resolver.js';
import type { Result } from '../connection/connection.js';
import { asSqlError, canceled } from '../errors/engine.js';
import { statementTimedOut } from '../errors/session.js';
import { SqlError } from '../errors/sql-error.js';
import { parseStatement } from '../sql/parse.js';
import { MAX_STATEMENT_TIMEOUT, type SessionParameters } from '../types/parameters.js';
import { dispatch } from './dispatch.js';
import { contextNames, type Frame, resolverOf } from './frame.js';
import { ownerRoleOf } from './history/activity.js';
import { historyText, type QueryRecord } from './history/query-log.js';
import { queryType } from './history/query-type.js';
import { parametersFor, type Request, withFoldedNames } from './request.js';
import { StatementRun } from './statement-run.js';
import { untilEnd } from './streaming.js';

/** What the history shows of a statement that did not parse, since its secrets cannot be told from the rest. */
const REDACTED = '<redacted>';

function newRecord(frame: Frame, resolver: Resolver, id: string, tag: string): QueryRecord {
  const { session } = frame;
  return {
    id,
    tag,
    text: REDACTED,
    type: 'UNKNOWN',
    parentId: frame.parentQueryId,
    sessionId: session.id,
    userId: session.userId,
    tokenRole: session.tokenRole,
    user: session.userName,
    ownerRole: ownerRoleOf(frame),
    warehouseId: frame.context.warehouse,
    status: 'RUNNING',
    startedAt: session.services.clock.now(),
    endedAt: undefined,
    transactionId: frame.scope.current?.id,
    error: undefined,
    result: undefined,
    rowsProduced: undefined,
    changes: undefined,
    ...contextNames(frame, resolver),
  };
}

/** The lower of the session's limit and the warehouse's, where zero means the longest that there is. */
function timeoutSeconds({ session, context }: Frame, parameters: SessionParameters): number {
  const warehouse = session.services.catalog.get(context.warehouse, 'warehouse');
  return Math.min(
    parameters.STATEMENT_TIMEOUT_IN_SECONDS || MAX_STATEMENT_TIMEOUT,
    Number(warehouse?.properties.STATEMENT_TIMEOUT_IN_SECONDS) || MAX_STATEMENT_TIMEOUT,
  );
}

/** Aborts the controller after the time limit, or with any of the signals, until the returned function is called. */
function watch(
  controller: AbortController,
  seconds: number,
  signals: readonly (AbortSignal | undefined)[],
): () => void {
  const timer = setTimeout(() => controller.abort(statementTimedOut(seconds)), seconds * 1000);
  const follow = (): void => {
    const aborted = signals.find((signal) => signal?.aborted);
    if (aborted) controller.abort(aborted.reason instanceof SqlError ? aborted.reason : canceled());
  };
  follow();
  for (const signal of signals) signal?.addEventListener('abort', follow);
  return () => {
    clearTimeout(timer);
    for (const signal of signals) signal?.removeEventListener('abort', follow);
  };
}

export async function execute(frame: Frame, given: Request): Promise<Result> {
  const { queries, clock } = frame.session.services;
  const parameters = parametersFor(frame, given);
  const request = withFoldedNames(given, parameters);
  const resolver = resolverOf(frame);
  const record = newRecord(frame, resolver, request.queryId ?? randomUUID(), parameters.QUERY_TAG);
  const controller = new AbortController();
  const unwatch = watch(controller, timeoutSeconds(frame, parameters), [request.signal, request.parentSignal]);
  const run = new StatementRun(frame, request, record, controller.signal, resolver);
  const failed = (cause: unknown): SqlError => {
    const error = run.disclosed(asSqlError(cause));
    error.queryId = record.id;
    Object.assign(record, { status: 'FAILED_WITH_ERROR', error });
    if (parameters.TRANSACTION_ABORT_ON_ERROR && !request.describeOnly) frame.scope.current?.abort();
    return error;
  };
  const finish = async (): Promise<void> => {
    unwatch();
    await run.finish();
    record.endedAt = clock.now();
    queries.end(record);
  };
  let isStreaming = false;
  queries.start(record, controller);
  try {
    controller.signal.throwIfAborted();
    const statement = request.statement ?? parseStatement(request.text);
    record.text = historyText(given.text);
    record.type = queryType(statement);
    const outcome = await (request.handle?.(run) ?? dispatch(statement, run));
    const result = { ...outcome, queryId: record.id, parameters: parametersFor(frame, request) };
    if (result.more) {
      isStreaming = true;
      const finishStream = (rowsRead: number): Promise<void> => {
        if (!record.error) Object.assign(record, { status: 'SUCCESS', rowsProduced: result.rows.count + rowsRead });
        return finish();
      };
      return { ...result, more: untilEnd(result.more, controller.signal, { fail: failed, finish: finishStream }) };
    }
    Object.assign(record, {
      status: 'SUCCESS',
      result: outcome.isCut ? undefined : result,
      rowsProduced: result.rows.count,
      changes: result.changes,
    });
    return result;
  } catch (cause) {
    throw failed(cause);
  } finally {
    if (!isStreaming) await finish();
    if (!request.describeOnly) frame.queryIds.add(record.id);
  }
}
