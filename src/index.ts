/** The package's public surface. */

import { Session } from './dataframe/session.js';
import { Instance, type InstanceOptions } from './warehouse/instance.js';
import type { SessionOptions } from './warehouse/session.js';

export { type Native, PreciseDate, type Row } from './dataframe/native.js';
export { DataFrame, Session } from './dataframe/session.js';
export { SqlError } from './errors/sql-error.js';
export type { InstanceOptions as WarehouseOptions, SessionOptions };

export class Warehouse {
  private constructor(private readonly instance: Instance) {}

  /** Opens a warehouse in memory, or in the folder `dir`, which keeps its data. */
  static async open(options: InstanceOptions = {}): Promise<Warehouse> {
    return new Warehouse(await Instance.open({ onNotice: (message) => console.warn(message), ...options }));
  }

  session(options: SessionOptions = {}): Session {
    return new Session(this.instance.connect(options));
  }

  /** Ends every session, and lets go of the folder. */
  close(): Promise<void> {
    return this.instance.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
