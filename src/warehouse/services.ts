/** What all the sessions of one warehouse share. */

import type { Catalog, CatalogCommit } from '../catalog/catalog.js';
import type { Engine } from '../engine/engine.js';
import type { WorkerPool } from '../handlers/pool.js';
import type { Clock } from './clock.js';
import { QueryLog } from './history/query-log.js';
import { Queue } from './queue.js';
import type { SessionState } from './session-state.js';
import type { Snapshot } from './snapshots/snapshot.js';
import type { CommitLog } from './transactions/commit-log.js';
import { Locks } from './transactions/locks.js';
import type { Transaction } from './transactions/transaction.js';

export class Services {
  readonly queries = new QueryLog();
  readonly locks = new Locks();
  /** Those that are open, by id. */
  readonly sessions = new Map<number, SessionState>();
  readonly transactions = new Map<bigint, Transaction>();
  /** Those taken in SQL, by name. */
  readonly snapshots = new Map<string, Snapshot>();
  private readonly catalogQueue = new Queue<'catalog'>();
  private lastId = 0;

  constructor(
    readonly engine: Engine,
    readonly catalog: Catalog,
    readonly commits: CommitLog,
    readonly clock: Clock,
    readonly workers: WorkerPool,
    /** Tells whoever runs the warehouse of something that is no error. */
    readonly notice: (message: string) => void,
  ) {}

  /** An id for a session or a transaction. It derives from the time, so a restart does not repeat one. */
  nextId(): number {
    this.lastId = Math.max(this.lastId + 1, this.clock.now() * 1000);
    return this.lastId;
  }

  /** Runs `work` while nothing commits, neither rows nor a change to the catalog. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.catalogQueue.run(['catalog'], () => this.commits.pausing(work));
  }

  /** No other change to the catalog comes between the call of `plan` and its `apply`. */
  changeCatalog(plan: () => CatalogCommit, signal?: AbortSignal): Promise<void> {
    const change = async (): Promise<void> => {
      const commit = plan();
      await this.engine.runAtomically(commit.statements, signal);
      commit.apply();
    };
    return this.catalogQueue.run(['catalog'], change, signal);
  }
}
