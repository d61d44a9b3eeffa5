/** What a session remembers between statements, and how it ends. */

import { ACCOUNT, type Properties } from '../catalog/objects.js';
import type { RunningTask } from '../compiler/pipelines.js';
import { sessionEnded } from '../errors/session.js';
import { DEFAULT_PARAMETERS, parametersAmong, type SessionParameters } from '../types/parameters.js';
import type { TypedValue } from '../types/value.js';
import type { Context, Frame } from './frame.js';
import { QueryIds } from './history/query-ids.js';
import type { Services } from './services.js';
import { TransactionScope } from './transactions/scope.js';

export interface Variable extends TypedValue {
  readonly createdAt: number;
  readonly updatedAt: number;
}

/** A programmatic access token, which may restrict its sessions to one role. */
export interface Token {
  readonly role?: number | undefined;
}

interface Layers {
  readonly account: Properties;
  readonly user: Properties | undefined;
  readonly own: Partial<SessionParameters>;
  readonly merged: SessionParameters;
}

export class SessionState {
  readonly id: number;
  readonly frame: Frame;
  readonly variables = new Map<string, Variable>();
  /** What ALTER SESSION has set. It is replaced, never changed in place. */
  ownParameters: Partial<SessionParameters> = {};
  lastTransactionId: bigint | undefined;
  task: RunningTask | undefined;
  private layers: Layers | undefined;
  private readonly running = new Set<Promise<unknown>>();
  private closing: Promise<void> | undefined;

  constructor(
    readonly services: Services,
    /** In a session that the scheduler has opened, the role that it acts for. */
    readonly userId: number,
    readonly client: string,
    context: Context,
    /** What the user logged in with, if that was a token. */
    readonly token?: Token,
  ) {
    this.id = services.nextId();
    this.frame = {
      session: this,
      context,
      rights: 'caller',
      scope: new TransactionScope(),
      parentQueryId: null,
      depth: 0,
      trusted: true,
      queryIds: new QueryIds(),
    };
    services.sessions.set(this.id, this);
  }

  get userName(): string {
    const user = this.services.catalog.record(this.userId);
    return user && user.kind !== 'user' ? 'SYSTEM' : (user?.name ?? '');
  }

  get tokenRole(): number | undefined {
    return this.token?.role;
  }

  mayUseRole(role: number): boolean {
    return this.services.catalog.rolesOf(this.userId).has(role) && (this.token?.role ?? role) === role;
  }

  /** The defaults, overridden by the account's, the user's and then the session's own. */
  get parameters(): SessionParameters {
    const { catalog } = this.services;
    const account = catalog.existing(ACCOUNT).properties;
    const user = catalog.record(this.userId)?.properties;
    const { layers, ownParameters: own } = this;
    if (layers?.account === account && layers.user === user && layers.own === own) return layers.merged;
    const merged = { ...DEFAULT_PARAMETERS, ...parametersAmong(account), ...parametersAmong(user ?? {}), ...own };
    this.layers = { account, user, own, merged };
    return merged;
  }

  /** Runs a statement, for whose end `close` will wait. */
  async track<T>(start: () => Promise<T>): Promise<T> {
    if (this.closing || !this.services.catalog.record(this.userId)) throw sessionEnded();
    const statement = start();
    this.running.add(statement);
    try {
      return await statement;
    } finally {
      this.running.delete(statement);
    }
  }

  /** Cancels what is running, rolls back the open transaction and drops temporary objects. */
  close(): Promise<void> {
    this.closing ??= this.end();
    return this.closing;
  }

  private async end(): Promise<void> {
    const { queries, catalog, sessions } = this.services;
    for (const query of queries.running()) if (query.sessionId === this.id) queries.cancel(query.id);
    await Promise.allSettled(this.running);
    try {
      await this.frame.scope.abandon();
      if (catalog.hasTemporaryObjects(this.id)) await this.services.changeCatalog(() => catalog.endSession(this.id));
    } finally {
      sessions.delete(this.id);
    }
  }
}
