/** Gives each test file a warehouse as the set-up scripts left it. */

import type { Connection } from '../connection/connection.js';
import { quoteIdentifier, quoteString } from '../sql/identifiers.js';
import type { Coverage } from '../testing/coverage.js';
import type { Entry } from '../testing/format.js';
import { type Replay, replay, startTime } from '../testing/replay.js';
import type { Instance, InstanceOptions } from '../warehouse/instance.js';
import { ManualClock } from '../warehouse/pipelines/manual-clock.js';
import type { SessionOptions } from '../warehouse/session.js';
import { Snapshot } from '../warehouse/snapshots/snapshot.js';
import { runScript, type Script } from './script.js';
import { openInstance } from './warehouse.js';

interface Prepared {
  readonly instance: Instance;
  /** The namespace in which the set-up ended. */
  readonly context: SessionOptions;
}

/** With USE ROLE the administrator's other roles would still count, as secondary ones, so a role gets its own user. */
async function connect({ instance, context }: Prepared, role?: string): Promise<Connection> {
  const administrator = instance.connect(context);
  if (role === undefined) return administrator;
  const user = `${role}_TESTER`;
  const [userName, roleName] = [quoteIdentifier(user), quoteIdentifier(role)];
  try {
    await administrator.execute(`CREATE USER IF NOT EXISTS ${userName} COMMENT = ${quoteString('Made by a test')}`);
    await administrator.execute(`GRANT ROLE ${roleName} TO USER ${userName}`);
  } finally {
    await administrator.close();
  }
  return instance.connect({ ...context, user, role: roleName });
}

export class TestWarehouses {
  private shared: (Prepared & { readonly snapshot: Snapshot }) | undefined;

  constructor(
    private readonly setUp: readonly Script[],
    private readonly options: InstanceOptions & { readonly coverage?: Coverage | undefined } = {},
  ) {}

  /** A clock cannot go back, so a file that moves it gets a warehouse of its own. The others share a restored one. */
  async replay(entries: readonly Entry[]): Promise<Replay> {
    const start = startTime(entries);
    const clock = start === undefined ? undefined : new ManualClock(new Date(start));
    const prepared = clock ? await this.prepare({ clock }) : await this.restored();
    try {
      return await replay(entries, { connect: (role) => connect(prepared, role), clock });
    } finally {
      if (clock) await prepared.instance.close();
    }
  }

  async close(): Promise<void> {
    await this.shared?.instance.close();
  }

  private async restored(): Promise<Prepared> {
    if (this.shared) await this.shared.snapshot.restore();
    else {
      const prepared = await this.prepare({});
      this.shared = { ...prepared, snapshot: await Snapshot.take(prepared.instance.services) };
    }
    return this.shared;
  }

  private async prepare(options: InstanceOptions): Promise<Prepared> {
    const instance = await openInstance({}, { ...this.options, ...options });
    instance.services.onProcedureStep = this.options.coverage?.count;
    const session = instance.connect({ localFiles: true });
    try {
      for (const script of this.setUp) await runScript(session, script);
    } catch (error) {
      await instance.close();
      throw error;
    }
    const names = session.names();
    await session.close();
    const [database, schema, warehouse] = [names.database, names.schema, names.warehouse].map((name) =>
      name === null ? undefined : quoteIdentifier(name),
    );
    return { instance, context: { database, schema, warehouse, localFiles: true } };
  }
}
