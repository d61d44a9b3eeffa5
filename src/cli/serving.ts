/** Opens a warehouse, runs its first script and serves it, for `serve` and `exec`. */

import { randomBytes } from 'node:crypto';
import { Option } from 'commander';
import type { ServerOptions } from '../server/server.js';
import type { Coverage } from '../testing/coverage.js';
import { readScript, runScript } from './script.js';
import { openInstance, type TargetOptions } from './warehouse.js';

export interface ServingOptions extends TargetOptions, ServerOptions {
  readonly user: string;
  readonly password: string;
  readonly init?: string;
  readonly counted?: Coverage | undefined;
  readonly allowUnconfined?: boolean;
}

export const initOption = (): Option => new Option('--init <file>', 'a script to run first');

export const newPassword = (): string => randomBytes(12).toString('hex');

/** Serves until `work` ends, then cancels what clients left running and closes the warehouse. */
export async function whileServing<T>(options: ServingOptions, work: (port: number) => Promise<T>): Promise<T> {
  const { user, password, allowUnconfined } = options;
  const init = options.init === undefined ? undefined : await readScript(options.init);
  const [instance, { startServer }] = await Promise.all([
    openInstance(options, { user, password, allowUnconfined }),
    import('../server/server.js'),
  ]);
  instance.services.onProcedureStep = options.counted?.count;
  try {
    if (init) {
      const connection = instance.connect({ localFiles: true });
      await runScript(connection, init);
      await connection.close();
    }
    const server = await startServer(instance, options);
    return await work(server.port).finally(() => server.close());
  } finally {
    await instance.close();
  }
}
