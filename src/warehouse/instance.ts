/** One open warehouse: its storage, its catalog and the sessions connected to it. */

import { Catalog } from '../catalog/catalog.js';
import type { Storage } from '../catalog/store.js';
import { Engine } from '../engine/engine.js';
import { sessionEnded } from '../errors/session.js';
import { FileStore, type StageMappings } from '../files/store.js';
import { WorkerPool } from '../handlers/pool.js';
import { Clock, type TimeSource } from './clock.js';
import { Services } from './services.js';
import { Session, type SessionOptions } from './session.js';
import { CommitLog } from './transactions/commit-log.js';

export interface InstanceOptions {
  /** The folder that keeps the warehouse. Without one it lives in memory. */
  readonly dir?: string | undefined;
  /** The user who opens the warehouse; one who does not exist yet is made, with ACCOUNTADMIN. */
  readonly user?: string | undefined;
  readonly password?: string | undefined;
  /** Refuse a Python handler whose RUNTIME_VERSION is not installed, in place of running it on the nearest that is. */
  readonly exactPython?: boolean | undefined;
  /** Local folders that stand in for cloud storage, as `{ 's3://bucket': './data' }`. Any other URL is refused. */
  readonly externalStages?: StageMappings | undefined;
  /** Run handlers that have no sandbox even when the warehouse is served beyond this machine. */
  readonly allowUnconfined?: boolean | undefined;
  readonly onNotice?: ((message: string) => void) | undefined;
  /** The time, in place of the system's. With a ManualClock, tasks run only as that is advanced. */
  readonly clock?: TimeSource | undefined;
}

export class Instance {
  private closing: Promise<void> | undefined;

  private constructor(readonly services: Services) {}

  /** A caller may have begun `opening` the engine on the same folder. */
  static async open(options: InstanceOptions = {}, opening = Engine.open(options)): Promise<Instance> {
    const { dir, user, password, externalStages, allowUnconfined } = options;
    const {
      onNotice = () => {},
      clock: source = Date,
      exactPython = process.env.QUINZEE_EXACT_PYTHON === '1',
    } = options;
    const clock = new Clock(source);
    const engine = await opening;
    try {
      const storage: Storage = {
        query: (query, types) => engine.query(query, types),
        commit: (statements) => engine.runAtomically(statements),
      };
      const persistent = dir !== undefined;
      const catalog = await Catalog.open(storage, { persistent, user, password, now: () => clock.now() });
      const commits = await CommitLog.open(engine, catalog, clock);
      const files = new FileStore(engine.dir, catalog, externalStages);
      const workers = new WorkerPool({ exactPython, allowUnconfined, notice: onNotice });
      const services = new Services(engine, catalog, commits, clock, workers, files, onNotice);
      await services.scheduler.start(source);
      return new Instance(services);
    } catch (error) {
      await engine.close();
      throw error;
    }
  }

  connect(options: SessionOptions = {}): Session {
    if (this.closing) throw sessionEnded();
    return new Session(this.services, options);
  }

  /** Ends every session, and lets go of the folder. */
  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  private async shutDown(): Promise<void> {
    const { sessions, engine, workers } = this.services;
    await Promise.allSettled([
      this.services.scheduler.stop(),
      ...[...sessions.values()].map((session) => session.close()),
    ]);
    await Promise.all([engine.close(), workers.close()]);
  }
}
