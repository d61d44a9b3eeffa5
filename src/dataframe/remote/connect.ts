/** Logs in to Snowflake, or to `quinzee serve`, through Snowflake's own driver. */

import type * as sdk from 'snowflake-sdk';
import type { Connection } from '../../connection/connection.js';
import { Session } from '../session.js';
import { DriverConnection, translated } from './driver-connection.js';
import { type ConnectOptions, driverOptions } from './options.js';

type Driver = Pick<typeof sdk, 'createConnection'>;

let loading: Promise<Driver> | undefined;

async function loadDriver(): Promise<Driver> {
  // Without this, importing the driver sends requests to the clouds' metadata addresses.
  process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION ??= 'true';
  const { default: driver } = await import('snowflake-sdk').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new Error("A remote session needs Snowflake's driver. Run: npm install snowflake-sdk", { cause });
  });
  // By default it writes snowflake.log into the current folder, and to the standard output.
  driver.configure({ logLevel: 'OFF' });
  return driver;
}

export async function openConnection(options: ConnectOptions = {}): Promise<Connection> {
  const settings = await driverOptions(options);
  loading ??= loadDriver();
  // By default the driver pauses a result after every ten rows.
  const driver = (await loading).createConnection({
    rowStreamHighWaterMark: 1000,
    ...settings,
  } as sdk.ConnectionOptions);
  await new Promise<void>((resolve, reject) => {
    // A refusal goes to the callback alone, and a fault of the authenticator to the promise alone.
    driver.connectAsync((error) => (error ? reject(translated(error)) : resolve())).catch(reject);
  });
  const connection = new DriverConnection(driver);
  await connection.readParameters();
  return connection;
}

/** With no options, the settings come from SNOWFLAKE_* variables or the default connection of connections.toml. */
export const connect = async (options: ConnectOptions = {}): Promise<Session> =>
  new Session(await openConnection(options));
