/** `quinzee serve`. */

import { randomBytes } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { readScript, runScript } from '../script.js';
import { dataOption, openInstance, type TargetOptions } from '../warehouse.js';

interface Options extends TargetOptions {
  readonly port: number;
  readonly host: string;
  readonly user: string;
  readonly password?: string;
  readonly init?: string;
}

function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

const stopSignal = (): Promise<unknown> =>
  new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));

async function serve(options: Options): Promise<void> {
  const { host, user } = options;
  const init = options.init === undefined ? undefined : await readScript(options.init);
  const password = options.password || randomBytes(12).toString('base64url');
  const [instance, { startServer }] = await Promise.all([
    openInstance(options, { user, password }),
    import('../../server/server.js'),
  ]);
  try {
    if (init) {
      const connection = instance.connect();
      await runScript(connection, init);
      await connection.close();
    }
    const stopped = stopSignal();
    const server = await startServer(instance, { host, port: options.port });
    const shown = options.password ? '' : `, password ${password}`;
    console.log(`Quinzee is listening on http://${host}:${server.port} (any account, user ${user}${shown})`);
    await stopped;
    await server.close();
  } finally {
    await instance.close();
  }
}

export const serveCommand = new Command('serve')
  .description("serve Snowflake's wire protocol, for drivers and tools")
  .option('--port <number>', 'the port, or 0 for any free one', portNumber, 8085)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .addOption(new Option('--user <name>', 'the user who holds ACCOUNTADMIN').env('QUINZEE_USER').default('admin'))
  .addOption(
    new Option('--password <text>', "that user's password; without it, one is generated").env('QUINZEE_PASSWORD'),
  )
  .option('--init <file>', 'a script to run before listening')
  .addOption(dataOption())
  .action(serve);
