/** Commits changes to the catalog. Those that touch different objects overlap, so a long fill holds up no others. */

import type { CatalogCommit } from '../catalog/catalog.js';
import { type Footprint, overlap } from '../catalog/footprint.js';
import { unlessAborted } from '../common/abort.js';
import type { Engine } from '../engine/engine.js';
import type { Sql } from '../engine/sql.js';
import { Queue } from './queue.js';

/** Runs a change's statements in one transaction, along with any of its own. */
export type RunStatements = (statements: readonly Sql[]) => Promise<void>;

interface Running {
  readonly footprint: Footprint;
  readonly done: Promise<void>;
}

export class CatalogCommits {
  private readonly starts = new Queue<'catalog'>();
  private readonly running = new Set<Running>();

  constructor(private readonly engine: Engine) {}

  /** `plan` is called again after each change that it had to wait for. */
  async commit(
    plan: () => CatalogCommit,
    signal?: AbortSignal,
    run: RunStatements = (statements) => this.engine.runAtomically(statements, signal),
  ): Promise<void> {
    for (;;) {
      const { own, rivals } = await this.starts.run(['catalog'], async () => this.start(plan(), run), signal);
      if (own) return own.done;
      await unlessAborted(Promise.allSettled(rivals.map(({ done }) => done)), signal);
    }
  }

  /** Runs `work` while the catalog does not change. */
  pausing<T>(work: () => Promise<T>): Promise<T> {
    return this.starts.run(['catalog'], async () => {
      await Promise.allSettled([...this.running].map(({ done }) => done));
      return work();
    });
  }

  private start(commit: CatalogCommit, run: RunStatements): { own?: Running; rivals: Running[] } {
    const { statements, footprint } = commit;
    const rivals = [...this.running].filter((other) => overlap(footprint, other.footprint));
    if (rivals.length > 0) return { rivals };
    const done = run(statements)
      .then(() => commit.apply())
      .finally(() => this.running.delete(own));
    const own = { footprint, done };
    this.running.add(own);
    return { own, rivals };
  }
}
