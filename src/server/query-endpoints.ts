/** Submitting statements, and polling, reading and cancelling them. */

import { notExecuting } from '../errors/protocol.js';
import { SqlError } from '../errors/sql-error.js';
import type { QueryLog } from '../warehouse/history/query-log.js';
import { describeBindings, readBindings } from './bindings.js';
import { driverOf } from './drivers.js';
import { field, type Json, MEBIBYTE, type Reply, type Request } from './http.js';
import type { Work } from './jobs.js';
import type { Login } from './logins.js';
import { describeResult, failure, inProgress, resultFormat, success } from './replies.js';
import { ChunkedResult } from './results/chunks.js';
import type { Downloads } from './results/downloads.js';
import { runScript } from './script.js';
import { readStagedBindings } from './staged-bindings.js';
import type { Submissions } from './submissions.js';
import type { Transfers } from './transfers.js';

const MAX_REQUEST_BYTES = 128 * MEBIBYTE;

const requestKey = ({ session }: Login, requestId: string | null | undefined): string | undefined =>
  requestId ? `${session.id} ${requestId}` : undefined;

const workOf =
  ({ session }: Login, history: QueryLog, body: Json): Work =>
  async (queryId, signal) => {
    const text = field(body, 'sqlText', 'string') ?? '';
    const stage = field(body, 'bindStage', 'string');
    return runScript(session, history, text, {
      ...(stage
        ? { batch: await readStagedBindings(session, stage, text, signal) }
        : readBindings(field(body, 'bindings', 'object'))),
      parameters: field(body, 'parameters', 'object'),
      describeOnly: field(body, 'describeOnly', 'boolean'),
      movesFiles: true,
      queryId,
      signal,
    });
  };

export class QueryEndpoints {
  constructor(
    private readonly history: QueryLog,
    private readonly downloads: Downloads,
    private readonly transfers: Transfers,
    private readonly submissions: Submissions,
  ) {}

  async submit(request: Request, login: Login): Promise<Reply> {
    const body = await request.json(MAX_REQUEST_BYTES);
    const key = requestKey(login, request.query.get('requestId'));
    const job =
      this.submissions.ofRequest(key) ?? this.submissions.start(login, key, workOf(login, this.history, body));
    if (body.asyncExec === true) return inProgress(job.id, true);
    const described = body.describeOnly ? field(body, 'sqlText', 'string') : undefined;
    return (await this.reply(request, login, job.id, described)) ?? inProgress(job.id, false);
  }

  async result(request: Request, login: Login, queryId: string): Promise<Reply> {
    return (await this.reply(request, login, queryId)) ?? inProgress(queryId, true);
  }

  /** Holds the request open while the statement runs, since some drivers poll without a pause. */
  private async reply(request: Request, login: Login, queryId: string, described?: string): Promise<Reply | undefined> {
    const outcome = await this.submissions.outcome(login.session.requester, queryId);
    if (!outcome) return undefined;
    if (outcome instanceof SqlError) return failure(outcome, queryId);
    const chunked = new ChunkedResult(outcome, resultFormat(driverOf(request), outcome, described !== undefined));
    const { database, schema, warehouse, role } = login.session.names();
    return success({
      ...describeResult(request, outcome),
      ...(described !== undefined && describeBindings(described, outcome)),
      finalDatabaseName: database,
      finalSchemaName: schema,
      finalWarehouseName: warehouse,
      finalRoleName: role,
      queryResultFormat: chunked.format,
      ...chunked.inline(),
      ...(outcome.transfer && this.transfers.offer(outcome.transfer, request)),
      ...this.downloads.offer(queryId, chunked, request),
    });
  }

  monitor(login: Login, queryId: string): Reply {
    const job = this.submissions.job(login.session.requester, queryId);
    const record = this.submissions.record(login.session.requester, queryId);
    if (!job && !record) return success({ queries: [] });
    const error = job?.error ?? record?.error;
    const ended = error ? 'FAILED_WITH_ERROR' : 'SUCCESS';
    const query = {
      id: queryId,
      status: job?.pending || record?.status === 'RUNNING' ? 'RUNNING' : ended,
      sqlText: record?.text,
      startTime: record?.startedAt,
      endTime: record?.endedAt,
      totalDuration: record?.endedAt && record.endedAt - record.startedAt,
      sessionId: record?.sessionId,
      warehouseName: record?.warehouse,
      stats: { producedRows: record?.rowsProduced },
      errorCode: error?.code,
      errorMessage: error?.message,
    };
    return success({ queries: [query], sqlState: error?.sqlState });
  }

  async abortRequest(request: Request, login: Login): Promise<Reply> {
    const job = this.submissions.ofRequest(requestKey(login, field(await request.json(), 'requestId', 'string')));
    return this.abort(login, job?.id ?? '');
  }

  async abort(login: Login, queryId: string): Promise<Reply> {
    return (await this.submissions.cancel(login.session.requester, queryId)) ? success() : failure(notExecuting());
  }
}
