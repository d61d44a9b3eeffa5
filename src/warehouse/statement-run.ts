/** What a statement's handler is given: an evaluator, and the means to lock, commit and call. */

import type { Catalog, CatalogCommit } from '../catalog/catalog.js';
import type { Routine, Table } from '../catalog/objects.js';
import type { Stream } from '../catalog/pipelines.js';
import type { Environment, StoredResult } from '../compiler/environment.js';
import type { Typed } from '../compiler/values/typed.js';
import type { Binds } from '../connection/connection.js';
import type { Sql } from '../engine/sql.js';
import { FrameEvaluator } from './evaluator.js';
import { enter } from './nested.js';
import type { Request } from './request.js';
import { selectFromProcedure } from './routines/call.js';
import type { Callee, Nested, Run } from './run.js';
import type { Services } from './services.js';
import type { LockMode } from './transactions/locks.js';
import { moveOffsets } from './transactions/offsets.js';
import { insertRows } from './transactions/row-writes.js';
import { Transaction } from './transactions/transaction.js';

export class StatementRun extends FrameEvaluator implements Run {
  private own: Transaction | undefined;

  get queryId(): string {
    return this.record.id;
  }

  get text(): string {
    return this.request.text;
  }

  get binds(): Binds {
    return this.request.binds ?? {};
  }

  get batch(): readonly Binds[] | undefined {
    return this.describeOnly ? undefined : this.request.batch;
  }

  get services(): Services {
    return this.frame.session.services;
  }

  get catalog(): Catalog {
    return this.services.catalog;
  }

  /** A transaction that holds locks for this statement alone, and ends with it. */
  get ownTransaction(): Transaction {
    this.own ??= new Transaction(this.frame.session, this.queryId);
    return this.own;
  }

  async lockTables(tables: readonly Table[]): Promise<void> {
    for (const table of tables.toSorted((a, b) => a.id - b.id)) await this.lock(table, 'alter', this.ownTransaction);
  }

  async lockStreams(owner: Transaction): Promise<void> {
    const streams = [...this.streamsRead.values()].map(({ stream }) => stream);
    for (const stream of streams.sort((a, b) => a.id - b.id)) await this.lock(stream, 'rewrite', owner);
  }

  async consumeStreams(open = this.frame.scope.current): Promise<void> {
    const { streamsRead, catalog } = this;
    if (this.describeOnly) return;
    if (open) for (const [id, consumption] of streamsRead) open.consumed.set(id, consumption);
    else if (streamsRead.size > 0)
      await this.commit(() => catalog.plan((change) => moveOffsets(change, streamsRead.values())));
  }

  async compileToConsume<T>(build: (env: Environment) => T): Promise<T> {
    for (;;) {
      const { version } = this.catalog;
      const compiled = await this.compile(build);
      if (this.describeOnly || this.streamsRead.size === 0) return compiled;
      await this.lockStreams(this.frame.scope.current ?? this.ownTransaction);
      if (version === this.catalog.version) return compiled;
    }
  }

  async lock(table: Table | Stream, mode: LockMode, owner: Transaction): Promise<void> {
    const { locks, clock } = this.services;
    const lock = { table, mode, owner, queryId: this.queryId, since: clock.now() };
    owner.enlist(this.queryId);
    if (locks.take(lock)) return;
    this.record.status = 'BLOCKED';
    const seconds = this.parameters.LOCK_TIMEOUT;
    await locks.wait(lock, { seconds, signal: this.signal, stalled: [owner, ...this.frame.scope.all] });
    this.record.status = 'RUNNING';
    owner.enlist(this.queryId);
  }

  commit(plan: () => CatalogCommit): Promise<void> {
    return this.services.changeCatalog(plan, this.signal);
  }

  async rehearse(handle: (run: Run) => unknown): Promise<CatalogCommit | undefined> {
    const rehearsal = new Rehearsal(this.frame, this.request, this.record, this.signal, this.resolver);
    try {
      await handle(rehearsal);
    } catch (thrown) {
      if (thrown !== rehearsal) throw thrown;
    } finally {
      await rehearsal.finish();
    }
    return rehearsal.planned;
  }

  fill(table: Table, select: Sql): Sql {
    this.catalog.activity(table.id).mostRows = Infinity;
    return insertRows(table, 0, select);
  }

  enter<T>(callee: Callee, body: (nested: Nested) => Promise<T>): Promise<T> {
    return enter(this, callee, body);
  }

  /** Another run on behalf of the same statement, which whoever asks for it must finish. */
  fork(changes: Partial<Request>, frame = this.frame): StatementRun {
    return new StatementRun(frame, { ...this.request, ...changes }, this.record, this.signal);
  }

  async finish(): Promise<void> {
    this.release();
    await this.own?.rollback();
  }

  protected override procedureResult(routine: Routine, args: readonly Typed[]): Promise<StoredResult> {
    return selectFromProcedure(routine, args, this);
  }

  protected override get now(): number {
    return this.record.startedAt;
  }
}

class Rehearsal extends StatementRun {
  planned: CatalogCommit | undefined;

  /** Stops the handler, by throwing the rehearsal itself. */
  override async commit(plan: () => CatalogCommit): Promise<void> {
    this.planned = plan();
    throw this;
  }
}
