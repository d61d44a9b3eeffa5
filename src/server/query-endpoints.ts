/** Submitting statements, and polling, reading and cancelling them. */

import { setTimeout } from 'node:timers/promises';
import { notExecuting } from '../errors/protocol.js';
import { resultExpired, statementNotFound } from '../errors/session.js';
import { SqlError, unsupported } from '../errors/sql-error.js';
import type { QueryLog, QueryRecord } from '../warehouse/history/query-log.js';
import { readBindings } from './bindings.js';
import { field, type Json, MEBIBYTE, type Reply, type Request } from './http.js';
import { Job, Jobs, type Outcome, type Work } from './jobs.js';
import type { Login } from './logins.js';
import { describeResult, failure, inProgress, resultFormat, success } from './replies.js';
import { ChunkedResult } from './results/chunks.js';
import type { Downloads } from './results/downloads.js';
import { runScript } from './script.js';

const MAX_REQUEST_BYTES = 128 * MEBIBYTE;

/** The pause between polls for a statement that no client submitted, such as one inside a procedure. */
const POLL_MILLIS = 100;

const requestKey = ({ session }: Login, requestId: string | null | undefined): string | undefined =>
  requestId ? `${session.id} ${requestId}` : undefined;

const workOf =
  ({ session }: Login, history: QueryLog, body: Json): Work =>
  async (queryId, signal) => {
    if (body.bindStage) throw unsupported('bindings uploaded to a stage');
    return runScript(session, history, field(body, 'sqlText', 'string') ?? '', {
      ...readBindings(field(body, 'bindings', 'object')),
      parameters: field(body, 'parameters', 'object'),
      describeOnly: field(body, 'describeOnly', 'boolean'),
      queryId,
      signal,
    });
  };

export class QueryEndpoints {
  private readonly jobs = new Jobs();

  constructor(
    private readonly history: QueryLog,
    private readonly downloads: Downloads,
    private readonly holdMillis: number,
  ) {}

  async submit(request: Request, login: Login): Promise<Reply> {
    const body = await request.json(MAX_REQUEST_BYTES);
    const key = requestKey(login, request.query.get('requestId'));
    const job = this.jobs.ofRequest(key) ?? this.start(login, key, body);
    return body.asyncExec === true ? inProgress(job.id, true) : this.result(request, login, job.id);
  }

  /** Holds the request open while the statement runs, since some drivers poll without a pause. */
  async result(request: Request, login: Login, queryId: string): Promise<Reply> {
    const outcome = await this.outcome(login, queryId);
    if (!outcome) return inProgress(queryId, false);
    if (outcome instanceof SqlError) return failure(outcome, queryId);
    const chunked = new ChunkedResult(outcome, resultFormat(request, outcome));
    const { database, schema, warehouse, role } = login.session.names();
    return success({
      ...describeResult(outcome),
      finalDatabaseName: database,
      finalSchemaName: schema,
      finalWarehouseName: warehouse,
      finalRoleName: role,
      queryResultFormat: chunked.format,
      ...chunked.inline(),
      ...this.downloads.offer(queryId, chunked, request.origin),
    });
  }

  monitor(login: Login, queryId: string): Reply {
    const job = this.job(login, queryId);
    const record = this.record(login, queryId);
    if (!job && !record) return success({ queries: [] });
    const error = job?.error ?? record?.error;
    const ended = error ? 'FAILED_WITH_ERROR' : 'SUCCESS';
    const query = {
      id: queryId,
      status: job?.pending || record?.status === 'RUNNING' ? 'RUNNING' : ended,
      sqlText: record?.text,
      startTime: record?.startedAt,
      endTime: record?.endedAt,
      errorCode: error?.code,
      errorMessage: error?.message,
    };
    return success({ queries: [query], sqlState: error?.sqlState });
  }

  async abortRequest(request: Request, login: Login): Promise<Reply> {
    const job = this.jobs.ofRequest(requestKey(login, field(await request.json(), 'requestId', 'string')));
    return this.abort(login, job?.id ?? '');
  }

  async abort(login: Login, queryId: string): Promise<Reply> {
    const job = this.job(login, queryId);
    const wasRunning = job ? await job.cancel() : this.record(login, queryId) && this.history.cancel(queryId);
    return wasRunning ? success() : failure(notExecuting());
  }

  private start(login: Login, key: string | undefined, body: Json): Job {
    const job = new Job(login.user, key, workOf(login, this.history, body));
    this.jobs.add(job);
    login.running.add(job);
    void job.pending?.then(() => login.running.delete(job));
    return job;
  }

  private job(login: Login, queryId: string): Job | undefined {
    const job = this.jobs.get(queryId);
    return job?.user === login.user ? job : undefined;
  }

  /** A user sees their own statements, but not those that a procedure ran with its owner's rights. */
  private record(login: Login, queryId: string): QueryRecord | undefined {
    const record = this.history.get(queryId);
    return record?.userId === login.user && record.ownerRole === undefined ? record : undefined;
  }

  private async outcome(login: Login, queryId: string): Promise<Outcome | undefined> {
    const job = this.job(login, queryId);
    if (job?.pending) return job.within(this.holdMillis);
    if (job?.error) return job.error;
    const record = this.record(login, queryId);
    if (!record) return statementNotFound(queryId);
    return record.status === 'RUNNING'
      ? setTimeout(POLL_MILLIS, undefined)
      : (record.result ?? record.error ?? resultExpired(queryId));
  }
}
