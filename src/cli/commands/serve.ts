/** `quinzee serve`. */

import { readFile } from 'node:fs/promises';
import { Command, InvalidArgumentError, Option } from 'commander';
import { initOption, newPassword, type ServingOptions, whileServing } from '../serving.js';
import { dataOption, mapStageOption, type TargetOptions } from '../warehouse.js';

interface Options extends TargetOptions {
  readonly port: number;
  readonly host: string;
  readonly user: string;
  readonly password?: string;
  readonly init?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
}

function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

const stopSignal = (): Promise<unknown> =>
  new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));

async function readTls({ tlsCert, tlsKey }: Options): Promise<ServingOptions['tls']> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new Error('--tls-cert and --tls-key go together.');
  return { cert: await readFile(tlsCert), key: await readFile(tlsKey) };
}

/** V8 would let the heap of a long-running server grow to four times what it holds. */
const limitHeapGrowth = (): void => process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=50');

async function serve(options: Options): Promise<void> {
  const { host, user } = options;
  const password = options.password || newPassword();
  const tls = await readTls(options);
  // It can wait until the start is over.
  setTimeout(limitHeapGrowth, 1000).unref();
  await whileServing({ ...options, password, tls }, (port) => {
    const stopped = stopSignal();
    const shown = options.password ? '' : `, password ${password}`;
    console.log(
      `Quinzee is listening on ${tls ? 'https' : 'http'}://${host}:${port} (any account, user ${user}${shown}).\nOpen that address in a browser for the console.`,
    );
    return stopped;
  });
}

export const serveCommand = new Command('serve')
  .description("serve Snowflake's wire protocol, for drivers and tools")
  .option('--port <number>', 'the port, or 0 for any free one', portNumber, 8085)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .addOption(new Option('--user <name>', 'the user who holds ACCOUNTADMIN').env('QUINZEE_USER').default('admin'))
  .addOption(
    new Option('--password <text>', "that user's password; without it, one is generated").env('QUINZEE_PASSWORD'),
  )
  .option('--tls-cert <file>', 'speak HTTPS with this PEM certificate')
  .option('--tls-key <file>', "the certificate's private key")
  .addOption(initOption())
  .option('--allow-unconfined', 'run handlers without a sandbox even when listening beyond loopback')
  .addOption(dataOption())
  .addOption(mapStageOption())
  .action(serve);
