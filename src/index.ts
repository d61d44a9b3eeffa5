/** The package's public surface. */

import { Session } from './dataframe/session.js';
import { openInstance } from './server/open-instance.js';
import type { Instance, InstanceOptions } from './warehouse/instance.js';
import type { SessionOptions } from './warehouse/session.js';
import type { Snapshot } from './warehouse/snapshots/snapshot.js';

export * from './dataframe/index.js';
export { connect } from './dataframe/remote/connect.js';
export type { ConnectOptions } from './dataframe/remote/options.js';
export { type Duration, type Instant, ManualClock } from './warehouse/pipelines/manual-clock.js';
export type { InstanceOptions as WarehouseOptions, SessionOptions, Snapshot };

export class Warehouse {
  private latest: Snapshot | undefined;

  private constructor(private readonly instance: Instance) {}

  /** Opens a warehouse in memory, or in the folder `dir`, which keeps its data. */
  static async open(options: InstanceOptions = {}): Promise<Warehouse> {
    return new Warehouse(await openInstance({ onNotice: (message) => console.warn(message), ...options }));
  }

  session(options: SessionOptions = {}): Session {
    return new Session(this.instance.connect({ localFiles: true, ...options }));
  }

  /** Saves everything that has been committed. Discard the snapshot to free its memory before the warehouse closes. */
  async snapshot(): Promise<Snapshot> {
    const { Snapshot } = await import('./warehouse/snapshots/snapshot.js');
    this.latest = await Snapshot.take(this.instance.services);
    return this.latest;
  }

  /** Returns to a snapshot, by default the latest. It cancels running statements and rolls back open transactions. */
  async restore(snapshot = this.latest): Promise<void> {
    if (!snapshot?.isOf(this.instance.services)) throw new Error('restore() needs a snapshot() of this warehouse.');
    await snapshot.restore();
  }

  /** Ends every session, and lets go of the folder. */
  close(): Promise<void> {
    return this.instance.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
