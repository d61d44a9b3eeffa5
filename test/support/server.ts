/** A real server on a fresh warehouse. */

import { startServer } from '../../src/server/server.js';
import { Instance } from '../../src/warehouse/instance.js';

export const USER = 'tester';
export const PASSWORD = 'correct horse';

export async function serve({ now = undefined, holdMillis = undefined } = {}) {
  const instance = await Instance.open({ user: USER, password: PASSWORD, clock: now && { now } });
  const server = await startServer(instance, { holdMillis });
  return {
    instance,
    server,
    port: server.port,
    async close() {
      await server.close();
      await instance.close();
    },
  };
}
