/** Logs in to Snowflake, or to `quinzee serve`, through Snowflake's own driver. */

import type * as sdk from 'snowflake-sdk';
import type { Connection } from '../../connection/connection.js';
import { Session } from '../session.js';
import { loadDriver } from './driver.js';
import { DriverConnection, translated } from './driver-connection.js';
import { type ConnectOptions, driverOptions } from './options.js';

export async function openConnection(options: ConnectOptions = {}): Promise<Connection> {
  const settings = await driverOptions(options);
  // A row may stand for a whole chunk, so the driver must not read many ahead.
  const driver = loadDriver().createConnection({ rowStreamHighWaterMark: 1, ...settings } as sdk.ConnectionOptions);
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
