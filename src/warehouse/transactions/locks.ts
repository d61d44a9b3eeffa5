/** Table locks: who holds them, who waits, for how long, and whether the wait could ever end. */

import type { Table } from '../../catalog/objects.js';
import type { Stream } from '../../catalog/pipelines.js';
import { deadlock, type LockConflict, lockTimedOut } from '../../errors/transactions.js';
import type { Transaction } from './transaction.js';

/** INSERT appends; UPDATE, DELETE and MERGE rewrite, and exclude each other; DDL alters, and excludes everything. */
export type LockMode = 'append' | 'rewrite' | 'alter';

export interface Lock {
  /** A stream is locked to be consumed. */
  readonly table: Table | Stream;
  readonly mode: LockMode;
  readonly owner: Transaction;
  readonly queryId: string;
  /** When the lock was asked for. */
  readonly since: number;
}

export interface Patience {
  readonly seconds: number;
  readonly signal: AbortSignal;
  /** The transactions that cannot end while the statement waits: its own, and those of its callers. */
  readonly stalled: readonly Transaction[];
}

interface Waiter {
  readonly lock: Lock;
  readonly stalled: readonly Transaction[];
  stop(): void;
}

/** The longest delay that a timer takes. */
const MAX_DELAY = 2 ** 31 - 1;

const excludes = (a: LockMode, b: LockMode): boolean =>
  a === 'alter' || b === 'alter' || (a === 'rewrite' && b === 'rewrite');

const conflictOf = (holder: Lock, wanted: Lock): LockConflict => ({
  table: holder.table.name,
  transactionId: holder.owner.id,
  holdingQueryId: holder.queryId,
  waitingQueryId: wanted.queryId,
});

export class Locks {
  private granted: Lock[] = [];
  private readonly waiters = new Set<Waiter>();

  get held(): readonly Lock[] {
    return this.granted;
  }

  get awaited(): readonly Lock[] {
    return [...this.waiters].map((waiter) => waiter.lock);
  }

  /** Takes the lock if nothing stands in its way. */
  take(lock: Lock): boolean {
    if (this.holdersAgainst(lock).length > 0) return false;
    const isSame = (held: Lock): boolean =>
      held.owner === lock.owner && held.table.id === lock.table.id && held.mode === lock.mode;
    if (!this.granted.some(isSame)) this.granted.push(lock);
    return true;
  }

  /** Waits for a lock that `take` refused. As on Snowflake, the statement that closes a cycle is the one to fail. */
  async wait(lock: Lock, { seconds, signal, stalled }: Patience): Promise<void> {
    signal.throwIfAborted();
    const conflict = (): LockConflict => conflictOf(this.holdersAgainst(lock)[0] as Lock, lock);
    if (seconds === 0) throw lockTimedOut(conflict(), seconds);
    if (this.dependsOn(lock, stalled, new Set())) throw deadlock(conflict());
    await new Promise<void>((resolve, reject) => {
      const stop = (error?: unknown): void => {
        this.waiters.delete(waiter);
        clearTimeout(timer);
        signal.removeEventListener('abort', abort);
        if (error) reject(error);
        else resolve();
      };
      const waiter: Waiter = { lock, stalled, stop };
      const abort = (): void => stop(signal.reason);
      const timer = setTimeout(() => stop(lockTimedOut(conflict(), seconds)), Math.min(seconds * 1000, MAX_DELAY));
      signal.addEventListener('abort', abort);
      this.waiters.add(waiter);
    });
  }

  /** Gives up a transaction's locks, and hands them on in order of arrival. */
  release(owner: Transaction): void {
    this.granted = this.granted.filter((lock) => lock.owner !== owner);
    for (const waiter of this.waiters) {
      // A statement whose transaction has ended under it wakes without the lock, to find that out.
      if (waiter.lock.owner === owner || this.take(waiter.lock)) waiter.stop();
    }
  }

  private holdersAgainst({ table, owner, mode }: Lock): Lock[] {
    return this.granted.filter(
      (held) => held.table.id === table.id && held.owner !== owner && excludes(held.mode, mode),
    );
  }

  /** Whether the lock can be granted only after one of these transactions ends. */
  private dependsOn(lock: Lock, transactions: readonly Transaction[], seen: Set<Transaction>): boolean {
    return this.holdersAgainst(lock).some(({ owner }) => {
      if (transactions.includes(owner)) return true;
      if (seen.has(owner)) return false;
      seen.add(owner);
      return [...this.waiters].some(
        (waiter) => waiter.stalled.includes(owner) && this.dependsOn(waiter.lock, transactions, seen),
      );
    });
  }
}
