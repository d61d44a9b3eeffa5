/** Runs a script for a query in slices of time, between which the event loop serves other sessions. */

import type { ColumnBatch, Job } from '../../engine/deferred.js';
import type { Task } from '../../scripting/host.js';

/** How long each slice in the background lasts, in milliseconds. */
const SLICE = 4;

const RESUME = Promise.resolve();

export class SlicedJob implements Job {
  private readonly task: Task<ColumnBatch>;
  private sliceEnd = 0;
  private isScheduled = false;
  private outcome: { readonly batch: ColumnBatch } | { readonly error: unknown } | undefined;

  /** `start` is given what the script must call regularly, and may wait for nothing else. */
  constructor(
    start: (pause: () => Promise<void> | undefined) => Task<ColumnBatch>,
    private readonly signal: AbortSignal,
  ) {
    this.task = start(() => (performance.now() > this.sliceEnd ? RESUME : undefined));
  }

  wait(milliseconds: number): boolean {
    if (milliseconds > 0) this.advance(milliseconds);
    if (!this.outcome) this.schedule();
    return this.outcome !== undefined;
  }

  take(): ColumnBatch {
    if (this.outcome && 'batch' in this.outcome) return this.outcome.batch;
    throw this.outcome?.error ?? new Error('A job was taken before it had ended');
  }

  private advance(milliseconds: number): void {
    if (this.outcome) return;
    this.sliceEnd = performance.now() + milliseconds;
    try {
      this.signal.throwIfAborted();
      const state = this.task.next();
      if (state.done) this.outcome = { batch: state.value };
    } catch (error) {
      this.outcome = { error };
    }
  }

  private schedule(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      this.wait(SLICE);
    });
  }
}
