/** The statements that clients have submitted. A client may ask for one again, but it runs only once. */

import { randomUUID } from 'node:crypto';
import type { Result } from '../connection/connection.js';
import { asSqlError, canceled } from '../errors/engine.js';
import { SqlError } from '../errors/sql-error.js';
import { MAX_QUERIES, type Requester, SLACK } from '../warehouse/history/query-log.js';

export type Outcome = Result | SqlError;

export type Work = (queryId: string, signal: AbortSignal) => Promise<Result>;

export class Job {
  readonly id = randomUUID();
  /** Present until the job ends. */
  pending: Promise<Outcome> | undefined;
  /** A job can fail before the warehouse records it. Results are left to the history, which bounds them. */
  error: SqlError | undefined;
  private controller: AbortController | undefined;

  constructor(
    readonly user: Requester,
    readonly request: string | undefined,
    work: Work,
  ) {
    this.controller = new AbortController();
    this.pending = work(this.id, this.controller.signal)
      .catch(asSqlError)
      .then((outcome: Outcome) => {
        if (outcome instanceof SqlError) this.error = outcome;
        this.pending = undefined;
        this.controller = undefined;
        return outcome;
      });
  }

  /** Says whether the job was still running. */
  async cancel(): Promise<boolean> {
    this.controller?.abort(canceled());
    return (await this.pending) !== undefined;
  }

  /** The outcome, unless it takes longer than this to come. */
  async within(milliseconds: number): Promise<Outcome | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<undefined>((resolve) => {
      timer = setTimeout(resolve, milliseconds, undefined);
    });
    const outcome = await Promise.race([this.pending, timeout]);
    clearTimeout(timer);
    return outcome;
  }
}

export class Jobs {
  private readonly byId = new Map<string, Job>();
  private readonly byRequest = new Map<string | undefined, Job>();

  get(id: string): Job | undefined {
    return this.byId.get(id);
  }

  ofRequest(request: string | undefined): Job | undefined {
    return this.byRequest.get(request);
  }

  add(job: Job): void {
    this.byId.set(job.id, job);
    if (job.request !== undefined) this.byRequest.set(job.request, job);
    if (this.byId.size > SLACK * MAX_QUERIES) this.forgetOldest();
  }

  private forgetOldest(): void {
    for (const job of this.byId.values()) {
      if (this.byId.size <= MAX_QUERIES) return;
      if (job.pending) continue;
      this.byId.delete(job.id);
      if (this.byRequest.get(job.request) === job) this.byRequest.delete(job.request);
    }
  }
}
