/** Snowflake's wire protocol: which request goes to which endpoint. It knows nothing of sockets. */

import { asSqlError } from '../errors/engine.js';
import { badRequest } from '../errors/protocol.js';
import { unsupported } from '../errors/sql-error.js';
import type { Instance } from '../warehouse/instance.js';
import type { ProcedureSession } from '../warehouse/routines/procedure-session.js';
import { jsonReply, type Reply, type Request } from './http.js';
import { QueryEndpoints } from './query-endpoints.js';
import { failure, success } from './replies.js';
import type { ResultFormat } from './results/chunks.js';
import { Downloads } from './results/downloads.js';
import { SessionEndpoints } from './session-endpoints.js';
import { SqlApi } from './sql-api/endpoints.js';
import { Submissions } from './submissions.js';
import { Transfers } from './transfers.js';

/** A pattern for the method and path, whose groups are passed to the endpoint. */
type Route = readonly [pattern: RegExp, endpoint: (request: Request, ...groups: string[]) => Reply | Promise<Reply>];

/** Drivers give up on a request after a minute. */
const HOLD_MILLIS = 45_000;
const SWEEP_MILLIS = 60_000;

export class Protocol {
  private readonly sessions: SessionEndpoints;
  private readonly routes: readonly Route[];
  private readonly sweeper: NodeJS.Timeout;

  constructor(instance: Instance, holdMillis = HOLD_MILLIS, caller?: ProcedureSession) {
    const history = instance.services.queries;
    const sessions = new SessionEndpoints(instance, caller);
    const downloads = new Downloads((queryId) => history.get(queryId)?.result);
    const submissions = new Submissions(history, holdMillis, caller?.ownerRole);
    const transfers = new Transfers(instance.services.files);
    const queries = new QueryEndpoints(history, downloads, transfers, submissions);
    const api = new SqlApi(instance, sessions, submissions);
    const login = (request: Request) => sessions.loginOf(request);
    const heartbeat = (request: Request): Reply => {
      login(request);
      return success();
    };
    const inspect = async (request: Request, ...groups: string[]): Promise<Reply> =>
      (await import('./console-endpoints.js')).consoleData(request, login(request), instance, ...groups);
    const file = async (_: Request, name = 'index.html'): Promise<Reply> =>
      (await import('./console-endpoints.js')).consoleFile(name);
    // A procedure's connection has its caller's session but not always its rights, so it gets no console.
    const consoleRoutes: Route[] = caller
      ? []
      : [
          [/^GET \/(?:console\/(main\.js|style\.css|icon\.svg))?$/, file],
          [/^GET \/console\/statements(?:\/([^/]+)(?:\/(rows|csv))?)?$/, inspect],
        ];
    this.routes = [
      [/^POST \/queries\/v1\/query-request$/, (request) => queries.submit(request, login(request))],
      [/^POST \/queries\/v1\/abort-request$/, (request) => queries.abortRequest(request, login(request))],
      [/^POST \/queries\/([^/]+)\/abort-request$/, (request, id) => queries.abort(login(request), id)],
      [/^GET \/queries\/([^/]+)\/result$/, (request, id) => queries.result(request, login(request), id)],
      // The Python connector 5 doubles the last slash.
      [/^GET \/monitoring\/queries\/+([^/]+)$/, (request, id) => queries.monitor(login(request), id)],
      [
        /^GET \/results\/([^/]+)\/(arrow|json)\/(\d+)$/,
        (request, id, format, index) => downloads.serve(request, id, format as ResultFormat, Number(index)),
      ],
      [/^(?:GET|HEAD|PUT) \/stage-files\/(.*)$/, (request, name) => transfers.serve(request, name)],
      [/^POST \/session\/v1\/login-request$/, (request) => sessions.logIn(request)],
      [/^POST \/session\/token-request$/, (request) => sessions.renew(request)],
      [/^POST \/session\/heartbeat$/, heartbeat],
      [/^POST \/session$/, (request) => sessions.logOut(request)],
      [/^POST \/session\/authenticator-request$/, () => failure(unsupported('single sign-on'))],
      [/^POST \/api\/v2\/statements\/?$/, (request) => api.submit(request)],
      [/^GET \/api\/v2\/statements\/([^/]+)$/, (request, handle) => api.status(request, handle)],
      [/^POST \/api\/v2\/statements\/([^/]+)\/cancel$/, (request, handle) => api.cancel(request, handle)],
      [/^\w+ \/api\/v2\/statements(?:\/?|\/[^/]+(?:\/cancel)?)$/, () => ({ status: 405, body: '' })],
      [/^POST \/telemetry\/send$/, () => success()],
      [/^(?:GET|HEAD) \/health$/, () => jsonReply({ status: 'ok' })],
      ...consoleRoutes,
    ];
    this.sessions = sessions;
    this.sweeper = setInterval(() => sessions.logins.closeIdle(), SWEEP_MILLIS).unref();
  }

  async handle(request: Request): Promise<Reply> {
    const line = `${request.method} ${request.path}`;
    // Browsers say whose page sent a request. Another site's may do nothing here, not even guess passwords.
    if (![request.origin, ''].includes(request.header('origin'))) {
      return { ...failure(badRequest("it comes from another site's page")), status: 403 };
    }
    try {
      for (const [pattern, endpoint] of this.routes) {
        const match = pattern.exec(line);
        if (match) return await endpoint(request, ...match.slice(1));
      }
      return { ...failure(unsupported(line)), status: 404 };
    } catch (error) {
      return failure(asSqlError(error));
    }
  }

  /** Ends the sessions that were opened here. */
  close(): Promise<void> {
    clearInterval(this.sweeper);
    return this.sessions.logins.closeAll();
  }
}
