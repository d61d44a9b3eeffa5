/** Starts clients' statements, and finds them again by id for the user who ran them. */

import { setTimeout } from 'node:timers/promises';
import { resultExpired, statementNotFound } from '../errors/session.js';
import { type QueryLog, type QueryRecord, type Requester, reaches } from '../warehouse/history/query-log.js';
import { Job, Jobs, type Outcome, type Work } from './jobs.js';
import type { Login } from './logins.js';

/** The pause between polls for a statement that no client submitted, such as one inside a procedure. */
const POLL_MILLIS = 100;

export class Submissions {
  private readonly jobs = new Jobs();

  constructor(
    private readonly history: QueryLog,
    private readonly holdMillis: number,
    /** The role of the owner's rights procedure whose driver is served, if one's is. */
    private readonly ownerRole?: number,
  ) {}

  ofRequest(key: string | undefined): Job | undefined {
    return this.jobs.ofRequest(key);
  }

  start(login: Login, key: string | undefined, work: Work): Job {
    const job = new Job(login.session.requester, key, work);
    this.jobs.add(job);
    login.running.add(job);
    void job.pending?.then(() => login.running.delete(job));
    return job;
  }

  job(user: Requester, queryId: string): Job | undefined {
    const job = this.jobs.get(queryId);
    return job && reaches(user, job.user) ? job : undefined;
  }

  /** A user sees their own statements, but not those that a procedure ran with its owner's rights. */
  record(user: Requester, queryId: string): QueryRecord | undefined {
    const record = this.history.get(queryId);
    return record && reaches(user, record) && record.ownerRole === this.ownerRole ? record : undefined;
  }

  /** Nothing, if the statement is still running after the wait. */
  async outcome(user: Requester, queryId: string, waitMillis = this.holdMillis): Promise<Outcome | undefined> {
    const job = this.job(user, queryId);
    if (job?.pending) return job.within(waitMillis);
    if (job?.error) return job.error;
    const record = this.record(user, queryId);
    if (!record) return statementNotFound(queryId);
    return record.status === 'RUNNING'
      ? setTimeout(Math.min(POLL_MILLIS, waitMillis), undefined)
      : (record.result ?? record.error ?? resultExpired(queryId));
  }

  /** Says whether the statement was running. */
  async cancel(user: Requester, queryId: string): Promise<boolean> {
    const job = this.job(user, queryId);
    return job ? job.cancel() : this.record(user, queryId) !== undefined && this.history.cancel(queryId);
  }
}
