/** A transaction: the locks that it holds and the change sets that its COMMIT applies, all at once. */

import type { Table } from '../../catalog/objects.js';
import type { Stream } from '../../catalog/pipelines.js';
import type { TableChange } from '../../compiler/dml/change.js';
import { joinSql, type Sql } from '../../engine/sql.js';
import { transactionAborted } from '../../errors/transactions.js';
import { Queue } from '../queue.js';
import type { SessionState } from '../session-state.js';
import { ChangeSet } from './change-set.js';
import { type Consumption, commitConsuming } from './offsets.js';
import { applyChange } from './row-writes.js';

export class Transaction {
  readonly id: bigint;
  readonly startedAt: number;
  /** Rolled back from outside. Its session must still acknowledge that with COMMIT or ROLLBACK. */
  aborted = false;
  /** The streams whose offsets its COMMIT moves, by id. */
  readonly consumed = new Map<number, Consumption>();
  private readonly lastCommitBefore: number;
  private readonly horizons = new Map<number, number>();
  private readonly changeSets = new Map<number, ChangeSet>();
  private readonly writers = new Set<string>();
  /** The statements whose changes it holds. */
  private readonly queryIds: string[] = [];
  /** A session may run statements at the same time; their writes and the transaction's end take turns. */
  private readonly turns = new Queue<'write'>();
  private ending: Promise<void> | undefined;

  constructor(
    readonly session: SessionState,
    readonly name: string,
  ) {
    const { services } = session;
    this.id = BigInt(services.nextId()) * 1000n;
    this.startedAt = services.clock.now();
    this.lastCommitBefore = services.commits.settled([]);
    services.transactions.set(this.id, this);
  }

  /** Notes a statement that is about to write, so that aborting the transaction cancels it. */
  enlist(queryId: string): void {
    if (this.ending) throw transactionAborted();
    this.writers.add(queryId);
  }

  /** The last commit that a stream shows here. It stays the same to the end, and none is later than the start. */
  horizonOf({ id }: Stream, settled: number): number {
    const horizon = this.horizons.get(id) ?? Math.min(settled, this.lastCommitBefore);
    this.horizons.set(id, horizon);
    return horizon;
  }

  changesTo(table: Table): ChangeSet | undefined {
    return this.changeSets.get(table.id);
  }

  /** Runs `work` once the transaction's other writes are done. */
  inTurn<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    if (this.ending) throw transactionAborted();
    return this.turns.run(['write'], work, signal);
  }

  /** Rises with each statement that writes, after which the tables must be read anew. */
  get version(): number {
    return this.queryIds.length;
  }

  /** The DuckDB statements that add a statement's changes to the transaction. */
  async add(changes: readonly TableChange[], queryId: string): Promise<Sql[]> {
    const steps: Sql[] = [];
    for (const change of changes) steps.push(...(await this.changeSetFor(change.table)).add(change));
    this.queryIds.push(queryId);
    return steps;
  }

  /** If it fails, the transaction is rolled back. */
  commit(): Promise<void> {
    const { services } = this.session;
    const { engine, catalog } = services;
    return this.end(async () => {
      const changes = [...this.changeSets.values()]
        .map(({ change }) => change)
        .filter(({ table }) => catalog.record(table.id));
      if (changes.length === 0 && this.consumed.size === 0) return;
      const commit = { changes, queryIds: this.queryIds };
      await commitConsuming(services, commit, [...this.consumed.values()], (records, number) =>
        engine.runAtomically([...records, ...changes.flatMap((change) => applyChange(change, number))]),
      );
    });
  }

  rollback(): Promise<void> {
    return this.end(async () => {});
  }

  abort(): void {
    if (this.ending) return;
    this.aborted = true;
    for (const queryId of this.writers) this.session.services.queries.cancel(queryId);
    void this.rollback();
  }

  private async changeSetFor(table: Table): Promise<ChangeSet> {
    const existing = this.changesTo(table);
    if (existing) return existing;
    const changeSet = new ChangeSet(table, this.id);
    await this.session.services.engine.run(changeSet.create);
    this.changeSets.set(table.id, changeSet);
    return changeSet;
  }

  private end(conclude: () => Promise<void>): Promise<void> {
    this.ending ??= this.turns.run(['write'], () => conclude().finally(() => this.dissolve()));
    return this.ending;
  }

  private dissolve(): void {
    const { locks, transactions, engine } = this.session.services;
    locks.release(this);
    transactions.delete(this.id);
    this.session.lastTransactionId = this.id;
    const drops = [...this.changeSets.values()].map(({ drop }) => drop);
    this.changeSets.clear();
    // Nothing depends on the drop, which fails only when the warehouse is closing.
    if (drops.length > 0) engine.run(joinSql(drops, '; ')).catch(() => undefined);
  }
}
