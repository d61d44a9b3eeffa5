/** The SQL API v2. Each request carries its own credentials, and its statements run in a session of their own. */

import type { StatementType } from '../../connection/connection.js';
import { asSqlError, canceled } from '../../errors/engine.js';
import { invalidJwt } from '../../errors/login.js';
import { badRequest, needsSession, unrecognizedBindValue } from '../../errors/protocol.js';
import { statementNotFound } from '../../errors/session.js';
import { SqlError, unsupported } from '../../errors/sql-error.js';
import { quoteIfNeeded } from '../../sql/identifiers.js';
import { MAX_STATEMENT_TIMEOUT, parametersAmong } from '../../types/parameters.js';
import type { QueryRecord, Requester } from '../../warehouse/history/query-log.js';
import type { Instance } from '../../warehouse/instance.js';
import type { Credentials, Identity } from '../../warehouse/login.js';
import { readBindings } from '../bindings.js';
import { field, type Json, jsonReply, MEBIBYTE, type Reply, type Request } from '../http.js';
import type { Job, Outcome, Work } from '../jobs.js';
import type { Login } from '../logins.js';
import { runScript, type ScriptResult } from '../script.js';
import type { SessionEndpoints } from '../session-endpoints.js';
import type { Submissions } from '../submissions.js';
import { PLAIN, resultSet, type Style, statusUrl } from './result-set.js';

const MAX_REQUEST_BYTES = 16 * MEBIBYTE;
const TIMED_OUT = '000630';
const BAD_REQUEST = '390400';
const INVALID_PAYLOAD = '390142';

/** On their own these could change only a session that ends with them. */
const SESSION_BOUND: readonly StatementType[] = ['use', 'session', 'transaction'];

const errorFields = ({ code, message, sqlState }: SqlError): Json => ({ code, message, sqlState });

const handleFields = (handle: string): Json => ({ statementHandle: handle, statementStatusUrl: statusUrl(handle) });

const failed = (error: SqlError, handle: string): Reply =>
  jsonReply({ ...errorFields(error), ...handleFields(handle) }, error.code === TIMED_OUT ? 408 : 422);

function inProgress(handle: string): Reply {
  const message =
    'Asynchronous execution in progress. Use provided query id to perform query monitoring and management.';
  return jsonReply({ code: '333334', message, ...handleFields(handle) }, 202);
}

/** The token's kind, if the request does not state it, shows in its form: only a JWT has dots. */
async function credentialsOf(request: Request): Promise<Credentials> {
  const secret = /^Bearer +(\S+)$/i.exec(request.header('authorization'))?.[1] ?? '';
  const stated = request.header('x-snowflake-authorization-token-type').toUpperCase();
  const type = stated || (secret.includes('.') ? 'KEYPAIR_JWT' : 'PROGRAMMATIC_ACCESS_TOKEN');
  if (type === 'PROGRAMMATIC_ACCESS_TOKEN') return { kind: 'token', login: '', secret };
  if (type !== 'KEYPAIR_JWT') throw unsupported(`token type ${type}`);
  const { decodeJwt } = await import('jose');
  try {
    return { kind: 'jwt', login: (decodeJwt(secret).sub ?? '').replace(/^[^.]*\./, ''), secret };
  } catch {
    throw invalidJwt();
  }
}

function timeoutOf({ timeout }: Json): Json {
  if (timeout === undefined || timeout === null) return {};
  if (!/^\d+$/.test(String(timeout))) throw badRequest('timeout is no whole number of seconds');
  return { STATEMENT_TIMEOUT_IN_SECONDS: Number(timeout) || MAX_STATEMENT_TIMEOUT };
}

const requesterOf = ({ user, token }: Identity): Requester => ({ userId: user.id, tokenRole: token?.role });

export class SqlApi {
  private readonly styles = new WeakMap<QueryRecord, Style>();

  constructor(
    private readonly instance: Instance,
    private readonly sessions: SessionEndpoints,
    private readonly submissions: Submissions,
  ) {}

  submit(request: Request): Promise<Reply> {
    return this.authenticated(request, async (identity) => {
      const body = await request.json(MAX_REQUEST_BYTES);
      const requestId = request.query.get('requestId');
      const key = requestId ? `user ${identity.user.id} ${requestId}` : undefined;
      const earlier = request.query.get('retry') === 'true' ? this.submissions.ofRequest(key) : undefined;
      // Only a request that has not failed is spared a second run.
      const { id } =
        earlier && !earlier.error
          ? earlier
          : this.start(identity, key, body, request.query.get('nullable') === 'false');
      if (request.query.get('async') === 'true') return inProgress(id);
      return this.reply(id, await this.submissions.outcome(requesterOf(identity), id), 0);
    });
  }

  status(request: Request, handle: string): Promise<Reply> {
    return this.authenticated(request, async (identity) =>
      this.reply(
        handle,
        await this.submissions.outcome(requesterOf(identity), handle, 0),
        Number(request.query.get('partition')),
      ),
    );
  }

  cancel(request: Request, handle: string): Promise<Reply> {
    return this.authenticated(request, async (identity) =>
      (await this.submissions.cancel(requesterOf(identity), handle))
        ? jsonReply({ ...errorFields(canceled()), ...handleFields(handle) })
        : failed(statementNotFound(handle), handle),
    );
  }

  private async authenticated(request: Request, serve: (identity: Identity) => Promise<Reply>): Promise<Reply> {
    let identity: Identity | undefined;
    try {
      identity = await this.sessions.authenticator.authenticate(await credentialsOf(request));
      return await serve(identity);
    } catch (error) {
      const fields = errorFields(asSqlError(error));
      if (!identity) return jsonReply(fields, 401);
      return jsonReply(fields.code === BAD_REQUEST ? { ...fields, code: INVALID_PAYLOAD } : fields, 400);
    }
  }

  private start({ user, token }: Identity, key: string | undefined, body: Json, spellNull: boolean): Job {
    const exactName = (name: string): string | undefined => {
      const given = field(body, name, 'string');
      return given && quoteIfNeeded(given);
    };
    const requested = parametersAmong({ ...field(body, 'parameters', 'object'), ...timeoutOf(body) });
    const style: Style = { requested, nullAs: spellNull ? 'null' : null };
    const [text, bindings] = [field(body, 'statement', 'string') ?? '', field(body, 'bindings', 'object')];
    const { logins } = this.sessions;
    const login = logins.open(user.id, () =>
      this.instance.connect({
        user: user.name,
        token,
        role: exactName('role'),
        database: exactName('database'),
        schema: exactName('schema'),
        warehouse: exactName('warehouse'),
        client: 'SQLAPI 2.0.0',
        parameters: { ...requested, AUTOCOMMIT: true },
      }),
    );
    const job = this.submissions.start(login, key, this.work(login, text, bindings, style));
    void job.pending?.then(() => logins.close(login)).catch(() => undefined);
    return job;
  }

  private work({ session }: Login, text: string, bindings: Json | undefined, style: Style): Work {
    const history = this.instance.services.queries;
    return async (queryId, signal) => {
      const bound = readBindings(bindings, unrecognizedBindValue);
      const result = await runScript(session, history, text, { ...bound, queryId, signal });
      if (SESSION_BOUND.includes(result.statementType)) throw needsSession(history.get(queryId)?.type ?? '');
      for (const statement of [result, ...((result as Partial<ScriptResult>).children ?? [])]) {
        const record = history.get(statement.queryId);
        if (record) this.styles.set(record, style);
      }
      return result;
    };
  }

  private reply(handle: string, outcome: Outcome | undefined, partition: number): Reply {
    if (!outcome) return inProgress(handle);
    if (outcome instanceof SqlError) return failed(outcome, handle);
    const record = this.instance.services.queries.get(handle);
    return resultSet(outcome, partition, (record && this.styles.get(record)) ?? PLAIN, record?.startedAt);
  }
}
