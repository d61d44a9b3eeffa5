/** A session on the server, over the protocol that drivers use. Its token lives only in this page's memory. */

import {
  CONSOLE_CLIENT,
  CONSOLE_TAG,
  type ResultPage,
  type StatementDetail,
  type StatementSummary,
} from '../connection/inspection.js';

const IN_PROGRESS = '333333';
const TOKEN_EXPIRED = '390112';

interface Reply<Data> {
  readonly success: boolean;
  readonly code?: string;
  readonly message?: string;
  readonly data: Data;
}

export interface Failure {
  readonly queryId?: string;
  readonly line?: number;
  readonly pos?: number;
}

export class ServerError extends Error {
  constructor(
    readonly code: string | undefined,
    message: string | undefined,
    readonly place: Failure,
  ) {
    super(message);
  }
}

export interface Executed {
  readonly queryId: string;
  readonly getResultUrl?: string;
  readonly finalRoleName: string;
  readonly finalDatabaseName: string | null;
  readonly finalSchemaName: string | null;
}

interface Tokens {
  readonly token: string;
  readonly masterToken: string;
}

/** A row of a SHOW or DESCRIBE, by lower-case column name. */
export type Listed = Readonly<Record<string, string | null>>;

const send = (path: string, token: string, body?: object): Promise<Response> =>
  fetch(path, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Snowflake Token="${token}"`, 'Content-Type': 'application/json' },
    body: body ? JSON.stringify(body) : null,
    keepalive: path.startsWith('/session?'),
  });

function checked<Data>(reply: Reply<Data>): Reply<Data> {
  if (!reply.success) throw new ServerError(reply.code, reply.message, reply.data ?? {});
  return reply;
}

/** `randomUUID` exists only on secure origins. */
export const newRequestId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

export class Client {
  private constructor(private tokens: Tokens) {}

  /** A `background` session's statements are left out of the history. */
  static async logIn(user: string, password: string, background: boolean): Promise<Client> {
    const data = {
      LOGIN_NAME: user,
      PASSWORD: password,
      CLIENT_APP_ID: background ? 'Quinzee' : CONSOLE_CLIENT,
      SESSION_PARAMETERS: background ? { QUERY_TAG: CONSOLE_TAG } : {},
    };
    return new Client(checked<Tokens>(await (await send('/session/v1/login-request', '', { data })).json()).data);
  }

  async execute(sqlText: string, requestId = newRequestId()): Promise<Executed> {
    let reply = await this.request<Executed>(`/queries/v1/query-request?requestId=${requestId}`, { sqlText });
    while (reply.code === IN_PROGRESS) reply = await this.request(reply.data.getResultUrl ?? '');
    return reply.data;
  }

  async cancel(requestId: string): Promise<void> {
    await this.request('/queries/v1/abort-request', { requestId });
  }

  async page(queryId: string, from = 0): Promise<ResultPage> {
    return (await this.request<ResultPage>(`/console/statements/${queryId}/rows?from=${from}`)).data;
  }

  /** Runs a statement and reads all of its rows. */
  async list(sqlText: string): Promise<Listed[]> {
    const { queryId } = await this.execute(sqlText);
    const listed: Listed[] = [];
    for (let more = true; more; ) {
      const { columns, rows, total } = await this.page(queryId, listed.length);
      listed.push(
        ...rows.map((row) => Object.fromEntries(columns.map(({ name }, i) => [name.toLowerCase(), row[i] ?? null]))),
      );
      more = listed.length < total;
    }
    return listed;
  }

  async csv(queryId: string): Promise<Blob> {
    // This renews the token if need be, and throws if the result has expired.
    await this.page(queryId, Number.MAX_SAFE_INTEGER);
    return (await send(`/console/statements/${queryId}/csv`, this.tokens.token)).blob();
  }

  async statements(): Promise<StatementSummary[]> {
    return (await this.request<{ statements: StatementSummary[] }>('/console/statements')).data.statements;
  }

  async statement(queryId: string): Promise<StatementDetail> {
    return (await this.request<StatementDetail>(`/console/statements/${encodeURIComponent(queryId)}`)).data;
  }

  logOut(): Promise<unknown> {
    return send('/session?delete=true', this.tokens.token, {});
  }

  private async request<Data>(path: string, body?: object): Promise<Reply<Data>> {
    const reply: Reply<Data> = await (await send(path, this.tokens.token, body)).json();
    if (reply.code !== TOKEN_EXPIRED) return checked(reply);
    const renewal = { oldSessionToken: this.tokens.token, requestType: 'RENEW' };
    const renewed = await send('/session/token-request', this.tokens.masterToken, renewal);
    this.tokens = { ...this.tokens, token: checked<{ sessionToken: string }>(await renewed.json()).data.sessionToken };
    return this.request(path, body);
  }
}
