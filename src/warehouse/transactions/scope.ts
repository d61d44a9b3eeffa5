/** Scoped transactions. The session and each procedure call may begin one, and only who began it may end it. */

import { commitOfAborted, foreignTransaction, incompleteTransaction } from '../../errors/transactions.js';
import type { Transaction } from './transaction.js';

export class TransactionScope {
  private own: Transaction | undefined;

  constructor(private readonly outer?: TransactionScope) {}

  /** The transaction that a statement here belongs to: the innermost that is open. */
  get current(): Transaction | undefined {
    return this.own ?? this.outer?.current;
  }

  /** The open transactions of this scope and of its callers. */
  get all(): Transaction[] {
    return [...(this.outer?.all ?? []), ...(this.own ? [this.own] : [])];
  }

  /** A second BEGIN in one scope is ignored. */
  begin(start: () => Transaction): Transaction {
    this.own ??= start();
    return this.own;
  }

  async commit(): Promise<void> {
    const transaction = this.detach();
    if (!transaction) return;
    if (!transaction.aborted) return transaction.commit();
    await transaction.rollback();
    throw commitOfAborted(transaction.name, transaction.id);
  }

  async rollback(): Promise<void> {
    await this.detach()?.rollback();
  }

  /** Ends a procedure that has succeeded. Leaving its transaction open fails it. */
  async complete(): Promise<void> {
    if (!this.own) return;
    await this.rollback();
    throw incompleteTransaction();
  }

  /** Ends a session, or a procedure that has failed. */
  async abandon(): Promise<void> {
    if (this.own) await this.rollback();
  }

  private detach(): Transaction | undefined {
    const { own } = this;
    if (!own && this.outer?.current) throw foreignTransaction();
    this.own = undefined;
    return own;
  }
}
