/** Makes a REST source's requests: with credentials for its own origin alone, and with retries. */

import { base64 } from '@scure/base';
import { REDIRECTS } from '../../common/redirects.js';
import type { Session } from '../../dataframe/session.js';
import { type Input, toJson } from '../../dataframe/values/literals.js';
import { checkChoice, LoadError, reasonOf } from '../errors.js';
import { utf8 } from '../records/digest.js';
import { type Fields, parseJson, valueAt } from '../records/json.js';
import { originOf, type Params, queryText, resolveUrl, shownUrl, withParams } from './url.js';

export type Auth =
  | { readonly type: 'bearer'; readonly token: string }
  | { readonly type: 'basic'; readonly user: string; readonly password: string }
  | { readonly type: 'apiKey'; readonly name: string; readonly key: string; readonly in?: 'header' | 'query' }
  | {
      readonly type: 'oauth2';
      readonly tokenUrl: string;
      readonly clientId: string;
      readonly clientSecret: string;
      readonly scope?: string;
    };

export interface ClientOptions {
  readonly baseUrl: string;
  readonly auth?: Auth | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** Further attempts after a network failure, a 408, a 429 or a 5xx. Five by default. */
  readonly retries?: number | undefined;
}

export interface Request {
  readonly url: string;
  /** Makes it a POST. */
  readonly body?: Fields | undefined;
}

export interface Reply {
  readonly url: string;
  readonly body: unknown;
  header(name: string): string | null;
}

interface Message {
  readonly method: string;
  readonly headers: Record<string, string>;
  readonly body?: string;
}

interface Answer extends Pick<Reply, 'header'> {
  readonly status: number;
  readonly text: string;
}

const MAX_REDIRECTS = 10;
const MAX_WAIT_SECONDS = 900;
const TIMEOUT_MILLISECONDS = 120_000;

const isPassing = (status: number): boolean => status === 408 || status === 429 || (status >= 500 && status !== 501);

/** Retry-After holds seconds or a date. */
function askedSeconds(answer: Answer | undefined): number | undefined {
  const asked = answer?.header('retry-after');
  if (!asked) return undefined;
  const seconds = Number.isNaN(Number(asked)) ? (Date.parse(asked) - Date.now()) / 1000 : Number(asked);
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}

async function exchange(url: string, message: Message): Promise<Answer> {
  const timeout = typeof AbortSignal === 'undefined' ? {} : { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) };
  // Left to itself, fetch would carry a key in a header of the API's own to any origin.
  const response = await fetch(url, { ...message, ...timeout, redirect: 'manual' });
  return { status: response.status, text: await response.text(), header: (name) => response.headers.get(name) };
}

function bodyOf(url: string, { status, text }: Answer): unknown {
  if (status >= 300) throw new LoadError(`${shownUrl(url)} answered ${status}: ${text.slice(0, 200)}`);
  try {
    return status === 204 ? [] : parseJson(text);
  } catch (error) {
    throw new LoadError(`${shownUrl(url)} did not answer with JSON: ${reasonOf(error)}`);
  }
}

export class RestClient {
  private readonly origin: string;
  private accessToken: string | undefined;

  constructor(private readonly options: ClientOptions) {
    this.origin = originOf(options.baseUrl);
    checkChoice('kind of auth', options.auth && String(options.auth.type), ['bearer', 'basic', 'apiKey', 'oauth2']);
  }

  async send({ url, body }: Request, session: Session): Promise<Reply> {
    if (typeof fetch === 'undefined') {
      throw new LoadError('There is no fetch here. A procedure needs an external access integration to call an API.');
    }
    let request = { url, body };
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      let answer = await this.authorized(request, session);
      if (answer.status === 401 && this.accessToken) {
        this.accessToken = undefined;
        answer = await this.authorized(request, session);
      }
      const location = REDIRECTS.includes(answer.status) && answer.header('location');
      if (!location) return { url: request.url, body: bodyOf(request.url, answer), header: answer.header };
      request = { url: resolveUrl(location, request.url), body: answer.status >= 307 ? request.body : undefined };
    }
    throw new LoadError(`${shownUrl(url)} redirects more than ${MAX_REDIRECTS} times.`);
  }

  private async authorized({ url, body }: Request, session: Session): Promise<Answer> {
    const isOwn = originOf(url) === this.origin;
    const { headers: secret = {}, params = {} } = isOwn ? await this.credentials(session) : {};
    const given = Object.entries({ ...(isOwn && this.options.headers), ...secret });
    const headers = {
      accept: 'application/json',
      ...Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value])),
    };
    const message = body
      ? { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, body: toJson(body as Input) }
      : { method: 'GET', headers };
    return this.retried(withParams(url, params), message, session);
  }

  private async credentials(session: Session): Promise<{ headers?: Record<string, string>; params?: Params }> {
    const { auth } = this.options;
    switch (auth?.type) {
      case 'bearer':
        return { headers: { authorization: `Bearer ${auth.token}` } };
      case 'basic':
        return { headers: { authorization: `Basic ${base64.encode(utf8(`${auth.user}:${auth.password}`))}` } };
      case 'apiKey':
        return { [auth.in === 'query' ? 'params' : 'headers']: { [auth.name]: auth.key } };
      case 'oauth2':
        this.accessToken ??= await this.requestToken(auth, session);
        return { headers: { authorization: `Bearer ${this.accessToken}` } };
      default:
        return {};
    }
  }

  private async requestToken(auth: Extract<Auth, { type: 'oauth2' }>, session: Session): Promise<string> {
    const { tokenUrl, clientId, clientSecret, scope } = auth;
    const body = queryText({
      grant_type: 'client_credentials',
      client_id: clientId,
      client_secret: clientSecret,
      scope,
    });
    const headers = { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' };
    const answer = await this.retried(tokenUrl, { method: 'POST', headers, body }, session);
    const token = valueAt(bodyOf(tokenUrl, answer), 'access_token');
    if (typeof token !== 'string') throw new LoadError(`${shownUrl(tokenUrl)} gave no access_token.`);
    return token;
  }

  private async retried(url: string, message: Message, session: Session): Promise<Answer> {
    // The message of fetch's own check would show the credential.
    const broken = Object.keys(message.headers).find((name) => /[^\t -~\x80-\xff]/.test(message.headers[name] ?? ''));
    if (broken) throw new LoadError(`The header ${broken} holds a line break or another character that HTTP forbids.`);
    for (let attempt = 0; ; attempt++) {
      const isLast = attempt >= (this.options.retries ?? 5);
      const answer = await exchange(url, message).catch((error: Error) => {
        if (isLast) throw new LoadError(`${shownUrl(url)} could not be reached: ${reasonOf(error.cause ?? error)}`);
        return undefined;
      });
      if (answer && (isLast || !isPassing(answer.status))) return answer;
      const seconds = askedSeconds(answer) ?? Math.min(2 ** attempt / 4, 60);
      if (seconds > MAX_WAIT_SECONDS)
        throw new LoadError(`${shownUrl(url)} asks for a wait of ${Math.ceil(seconds)} s.`);
      const milliseconds = Math.ceil(seconds * 1000);
      // A procedure has no timers.
      if (typeof setTimeout === 'undefined')
        await session.sql("SELECT SYSTEM$WAIT(?, 'MILLISECONDS')", [milliseconds]).collect();
      else await new Promise((resolve) => setTimeout(resolve, milliseconds));
    }
  }
}
