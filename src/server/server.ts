/** Serves a warehouse over HTTP, to Snowflake's own drivers. */

import { once } from 'node:events';
import { createServer, type Server as HttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Instance } from '../warehouse/instance.js';
import { Request, send } from './http.js';
import { servingProcedures } from './procedure-protocol.js';
import { Protocol } from './protocol.js';

export interface ServerOptions {
  /** By default, 127.0.0.1. */
  readonly host?: string | undefined;
  /** By default, any free port. */
  readonly port?: number | undefined;
  /** A certificate chain and its private key, in PEM, with which the server speaks HTTPS alone. */
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer } | undefined;
  /** How long a request waits for its statement before the client is told to poll. */
  readonly holdMillis?: number | undefined;
}

export interface Server {
  readonly port: number;
  /** Cancels the clients' statements, rolls back their transactions and stops listening. The warehouse stays open. */
  close(): Promise<void>;
}

/** Longer than clients keep a connection, so that none is closed just as its client reuses it. */
const KEEP_ALIVE_MILLIS = 30 * 60_000;
/** How long the last replies have to reach their clients. */
const CLOSING_MILLIS = 1000;
const LOOPBACK = /^(127\.|::1$|::ffff:127\.)/;

async function httpServer({ tls }: ServerOptions): Promise<HttpServer> {
  const settings = { keepAliveTimeout: KEEP_ALIVE_MILLIS };
  if (!tls) return createServer(settings);
  const https = await import('node:https');
  try {
    return https.createServer({ ...settings, ...tls });
  } catch (cause) {
    throw new Error(`The certificate and key must be a matching pair in unencrypted PEM: ${(cause as Error).message}`);
  }
}

export async function startServer(instance: Instance, options: ServerOptions = {}): Promise<Server> {
  const server = await httpServer(options);
  const protocol = new Protocol(servingProcedures(instance), options.holdMillis);
  server.on('request', async (message, response) => {
    const reply = await protocol.handle(new Request(message));
    if (!server.listening) response.shouldKeepAlive = false;
    await send(response, reply);
  });
  try {
    await once(server.listen(options.port ?? 0, options.host ?? '127.0.0.1'), 'listening');
  } catch (error) {
    await protocol.close();
    throw error;
  }
  const { address, port } = server.address() as AddressInfo;
  if (!LOOPBACK.test(address)) instance.services.workers.isExposed = true;
  return {
    port,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      await protocol.close();
      const deadline = setTimeout(() => server.closeAllConnections(), CLOSING_MILLIS);
      await closed;
      clearTimeout(deadline);
    },
  };
}
