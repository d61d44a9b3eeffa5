/** Makes the HTTP requests of a JavaScript handler. Each hop of a redirect must be allowed too. */

import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isIP } from 'node:net';
import { connect } from 'node:tls';
import { REDIRECTS } from '../../common/redirects.js';
import { fixedColumn } from '../../engine/raw-column.js';
import { accessRefused } from '../../errors/handlers.js';
import { SqlError } from '../../errors/sql-error.js';
import type { Frame } from '../frames.js';
import type { FetchAsk, Response } from '../messages.js';
import { dial } from './destinations.js';

const PORTS: Readonly<Record<string, number>> = { 'http:': 80, 'https:': 443 };
const MAX_REDIRECTS = 20;
const MAX_BODY_BYTES = 256 * 2 ** 20;

interface Hop extends Pick<FetchAsk, 'method' | 'headers'> {
  readonly url: URL;
  readonly body: Uint8Array | undefined;
}

async function send({ url, method, headers, body }: Hop, allowed: readonly string[], signal: AbortSignal) {
  const { hostname: host, protocol } = url;
  const defaultPort = PORTS[protocol];
  if (!defaultPort) throw new Error('only http and https are supported');
  const socket = await dial(allowed, host, Number(url.port) || defaultPort);
  try {
    const secure = () => connect({ socket, host, ...(!isIP(host) && { servername: host }) });
    const createConnection = protocol === 'https:' ? secure : () => socket;
    const path = url.pathname + url.search;
    const outgoing = request({ method, path, signal, createConnection, headers: { ...headers, host: url.host } });
    // Once the response has begun, a failure shows in its stream.
    outgoing.on('error', () => {}).end(body);
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
    const pieces: Buffer[] = [];
    let size = 0;
    for await (const piece of response) {
      size += piece.length;
      if (size > MAX_BODY_BYTES) throw new Error('the response is larger than 256 MiB');
      pieces.push(piece);
    }
    return { response, bytes: Buffer.concat(pieces) };
  } finally {
    socket.destroy();
  }
}

/** The caller's headers, which may hold credentials, go to no other origin. */
function redirected(hop: Hop, status: number, location: string): Hop {
  const url = new URL(location, hop.url);
  const headers = url.origin === hop.url.origin ? hop.headers : {};
  const becomesGet = status === 303 || (status <= 302 && hop.method.toUpperCase() === 'POST');
  return becomesGet ? { url, headers, method: 'GET', body: undefined } : { ...hop, url, headers };
}

export async function fetchFor(
  ask: FetchAsk,
  body: Uint8Array | undefined,
  allowed: readonly string[],
  signal: AbortSignal,
): Promise<Frame<Response>> {
  try {
    let hop: Hop = { ...ask, body, url: new URL(ask.url) };
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const { response, bytes } = await send(hop, allowed, signal);
      const { statusCode: status = 0, statusMessage: statusText = '' } = response;
      if (REDIRECTS.includes(status) && response.headers.location) {
        hop = redirected(hop, status, response.headers.location);
        continue;
      }
      const headers = Object.fromEntries(Object.entries(response.headers).map(([name, value]) => [name, `${value}`]));
      const value = { url: hop.url.href, status, statusText, headers };
      return { message: { op: 'response', value }, columns: [fixedColumn(bytes, 1)] };
    }
    throw new Error('too many redirects');
  } catch (error) {
    throw error instanceof SqlError ? error : accessRefused(`fetch failed: ${(error as Error).message}`);
  }
}
