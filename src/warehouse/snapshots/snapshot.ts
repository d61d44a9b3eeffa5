/** The whole state of a warehouse at one moment, to which it can return any number of times. */

import { snapshotDiscarded } from '../../errors/snapshots.js';
import type { Services } from '../services.js';
import { saveStagedFiles } from './staged-files.js';
import { StoredObjects } from './stored-objects.js';

/** One kind of state, as it was saved. */
export interface Saved {
  restore(): void | Promise<void>;
  discard?(): Promise<void>;
}

/** Their role, namespace, parameters and variables. Sessions that open later keep their own. */
function saveSessions({ sessions }: Services): Saved {
  const saved = [...sessions.values()].map((session) => ({
    session,
    context: { ...session.frame.context },
    parameters: session.ownParameters,
    variables: [...session.variables],
  }));
  return {
    restore() {
      for (const { session, context, parameters, variables } of saved) {
        Object.assign(session.frame.context, context);
        session.ownParameters = parameters;
        session.variables.clear();
        for (const [name, variable] of variables) session.variables.set(name, variable);
      }
    },
  };
}

/** Cancels every statement but one, and rolls back every transaction. */
async function stopWork({ queries, sessions, transactions }: Services, spared: string | undefined): Promise<void> {
  for (const { id } of queries.running()) if (id !== spared) queries.cancel(id);
  await Promise.allSettled([
    ...[...sessions.values()].map((session) => session.frame.scope.abandon()),
    ...[...transactions.values()].map((transaction) => transaction.rollback()),
  ]);
}

export class Snapshot {
  private constructor(
    private readonly services: Services,
    private parts: readonly Saved[] | undefined,
  ) {}

  /** Saves what has been committed. It lasts as long as the process, and costs a copy of the tables in memory. */
  static take(services: Services): Promise<Snapshot> {
    return services.exclusively(
      async () =>
        new Snapshot(services, [
          await StoredObjects.save(services),
          saveStagedFiles(services),
          saveSessions(services),
          services.scheduler.save(),
        ]),
    );
  }

  isOf(services: Services): boolean {
    return services === this.services;
  }

  /** `queryId` is the statement that asks for it, if one does. */
  async restore(queryId?: string): Promise<void> {
    if (!this.parts) throw snapshotDiscarded();
    await this.services.scheduler.pausing(async () => {
      await stopWork(this.services, queryId);
      await this.services.exclusively(async () => {
        for (const part of this.parts ?? []) await part.restore();
      });
    });
  }

  /** Frees the copies. */
  discard(): Promise<void> {
    return this.services.exclusively(async () => {
      const { parts = [] } = this;
      this.parts = undefined;
      for (const part of parts) await part.discard?.();
    });
  }
}
