/** What all the sessions of one warehouse share. */

import type { Catalog, CatalogCommit } from '../catalog/catalog.js';
import type { Engine } from '../engine/engine.js';
import type { FileStore } from '../files/store.js';
import type { WorkerPool } from '../handlers/pool.js';
import type { Waypoint } from '../sql/ast/scripting.js';
import { CatalogCommits, type RunStatements } from './catalog-commits.js';
import type { Clock } from './clock.js';
import { QueryLog } from './history/query-log.js';
import { Scheduler } from './pipelines/scheduler.js';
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
  /** For coverage: told when a Scripting procedure starts, and of each waypoint that it reaches. */
  onProcedureStep: ((name: string, body: string, waypoint?: Waypoint) => void) | undefined;
  readonly scheduler: Scheduler;
  private readonly catalogCommits: CatalogCommits;
  private lastId = 0;

  constructor(
    readonly engine: Engine,
    readonly catalog: Catalog,
    readonly commits: CommitLog,
    readonly clock: Clock,
    readonly workers: WorkerPool,
    readonly files: FileStore,
    /** Tells whoever runs the warehouse of something that is no error. */
    readonly notice: (message: string) => void,
  ) {
    this.catalogCommits = new CatalogCommits(engine);
    this.scheduler = new Scheduler(this);
    commits.onCommit = () => this.scheduler.review();
  }

  /** An id for a session or a transaction. It derives from the time, so a restart does not repeat one. */
  nextId(): number {
    this.lastId = Math.max(this.lastId + 1, this.clock.now() * 1000);
    return this.lastId;
  }

  /** Runs `work` while nothing commits, neither rows nor a change to the catalog. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.catalogCommits.pausing(() => this.commits.pausing(work));
  }

  /** No change that bears on this one comes between the call of `plan` and its `apply`. */
  async changeCatalog(plan: () => CatalogCommit, signal?: AbortSignal, run?: RunStatements): Promise<void> {
    await this.catalogCommits.commit(plan, signal, run);
    this.scheduler.review();
  }
}
