/** Serves the wire protocol to the drivers inside Python procedures. It listens on nothing: it is handed sockets. */

import type { Instance } from '../warehouse/instance.js';
import { doorOpeners } from '../warehouse/routines/procedure-session.js';

export function servingProcedures(instance: Instance): Instance {
  doorOpeners.set(instance.services, async (caller) => {
    const [{ createServer }, { Request, send }, { Protocol }] = await Promise.all([
      import('node:http'),
      import('./http.js'),
      import('./protocol.js'),
    ]);
    const protocol = new Protocol(instance, undefined, caller);
    const server = createServer({ keepAliveTimeout: 0 }, async (message, response) => {
      await send(response, await protocol.handle(new Request(message)));
    });
    return { accept: (socket) => server.emit('connection', socket), close: () => protocol.close() };
  });
  return instance;
}
