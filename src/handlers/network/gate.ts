/**
 * A Python worker's only way out: a Unix socket in its sandbox. The worker sends a line with a host and a port. An
 * empty line in reply means that the rest of the stream reaches it; any other gives the reason why not.
 */

import { createServer, type Server, type Socket } from 'node:net';
import { asSqlError } from '../../errors/engine.js';

/** Resolves, if the connection is allowed, with what takes it over. */
export type Route = (host: string, port: number) => Promise<(socket: Socket) => void>;

const MAX_CONNECTIONS = 256;

/** Joins a handler's connection to one that has been made for it. */
export const spliceTo =
  (remote: Socket) =>
  (local: Socket): void => {
    local.pipe(remote).pipe(local);
    remote.on('error', () => local.destroy());
    if (local.destroyed) remote.destroy();
    else local.on('close', () => remote.destroy());
  };

export class Gate {
  private readonly server: Server;
  private readonly sockets = new Set<Socket>();
  private route: Route | undefined;

  constructor(path: string) {
    this.server = createServer({ allowHalfOpen: true }, (socket) => this.accept(socket));
    this.server.maxConnections = MAX_CONNECTIONS;
    // A handler that then tries to connect gets the error.
    this.server.on('error', () => {});
    this.server.listen({ path, exclusive: true }).unref();
  }

  /** Ends the connections that the last route allowed. Without a route, nothing passes. */
  reroute(route?: Route): void {
    for (const socket of this.sockets) socket.destroy();
    this.route = route;
  }

  close(): void {
    this.reroute();
    this.server.close();
  }

  private accept(socket: Socket): void {
    const { route } = this;
    if (!route) {
      socket.destroy();
      return;
    }
    this.sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => this.sockets.delete(socket));
    socket.once('data', async (line: Buffer) => {
      const [host = '', port] = line.toString('latin1').trim().split(' ');
      try {
        const takeOver = await route(host, Number(port));
        socket.write('\n');
        takeOver(socket);
      } catch (error) {
        socket.end(`${asSqlError(error).message}\n`);
      }
    });
  }
}
