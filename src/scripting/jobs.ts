/** The statements that a script has started with ASYNC. Those still running when it ends are cancelled with its frame. */

import type { Span } from '../errors/sql-error.js';
import type { StatementResult } from './host.js';
import type { ResultSet } from './symbols.js';

export interface Job {
  readonly result: Promise<StatementResult>;
  readonly span: Span;
  readonly target: ResultSet | undefined;
  cancel(): void;
}

export class Jobs {
  /** Those not yet awaited, in the order of starting. */
  readonly pending = new Set<Job>();

  start(run: (signal: AbortSignal) => Promise<StatementResult>, span: Span, target?: ResultSet): void {
    const controller = new AbortController();
    const job = { result: run(controller.signal), span, target, cancel: () => controller.abort() };
    // Only AWAIT reports a failure.
    job.result.catch(() => {});
    this.pending.add(job);
    if (target) Object.assign(target, { job, table: undefined });
  }

  async finish(job: Job): Promise<StatementResult> {
    this.pending.delete(job);
    const result = await job.result;
    if (job.target?.job === job) job.target.table = result;
    return result;
  }
}
