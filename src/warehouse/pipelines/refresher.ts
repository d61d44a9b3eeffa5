/** Refreshes dynamic tables in full, on their lag or on demand, each after the dynamic tables that it reads. */

import { randomUUID } from 'node:crypto';
import type { ObjectKind, Table } from '../../catalog/objects.js';
import { tableName } from '../../catalog/physical.js';
import { type Derivation, type DynamicTable, isDynamic } from '../../catalog/pipelines.js';
import type { BoundQuery } from '../../compiler/binder/bound.js';
import { compileQuery } from '../../compiler/binder/queries/query.js';
import { tablesRead } from '../../compiler/binder/sources/tracking.js';
import { rowsCount } from '../../compiler/dml/change.js';
import type { Environment } from '../../compiler/environment.js';
import type { RefreshRecord } from '../../compiler/pipelines.js';
import { eachRow } from '../../connection/rows.js';
import { sql } from '../../engine/sql.js';
import { definitionCycle } from '../../errors/binding.js';
import { invalidDynamicTable } from '../../errors/pipelines.js';
import { parseQuery } from '../../sql/parse.js';
import { INTEGER } from '../../types/data-type.js';
import { storedRows } from '../ddl/create-table.js';
import { Queue } from '../queue.js';
import { type Evaluator, status } from '../run.js';
import type { Services } from '../services.js';
import type { StatementRun } from '../statement-run.js';
import { write } from '../transactions/write.js';
import { Journal, noteFailure, subjectOf } from './journal.js';
import { executeAsOwner } from './owner-session.js';
import { durationOf } from './schedule.js';
import type { Appointment } from './scheduler.js';

/** After this many scheduled refreshes have failed in a row, the table is suspended. */
const MAX_FAILURES = 5;

/** In milliseconds. DOWNSTREAM has none. */
export const lagOf = ({ properties }: Pick<Table, 'properties'>): number | undefined =>
  durationOf(String(properties.TARGET_LAG ?? ''));

const isScheduled = ({ properties }: Table): boolean => properties.SCHEDULER !== 'DISABLE';

/** The table's query, in its schema and with its owner's rights, and the tables that it reads. */
function derive(table: DynamicTable, outer: Environment): { query: BoundQuery; tables: Table[] } {
  const env = { ...outer, resolver: outer.resolver.inside(table), bind: () => undefined };
  const { result: query, tables } = tablesRead(env, (reading) =>
    compileQuery(parseQuery(table.dynamic.query), reading),
  );
  if (tables.some(({ session }) => session !== undefined)) {
    throw invalidDynamicTable('A dynamic table cannot read a temporary table.');
  }
  return { query, tables };
}

/** The dynamic tables that must be refreshed before this one. */
export async function upstreamOf(table: DynamicTable, evaluator: Evaluator): Promise<DynamicTable[]> {
  const { tables } = await evaluator.compile((env) => derive(table, env));
  return isScheduled(table) ? tables.filter(isDynamic).filter(isScheduled) : [];
}

/** The kinds of object whose definitions a query may take in. */
const EXPANDED: readonly ObjectKind[] = ['view', 'function', 'maskingPolicy', 'rowAccessPolicy'];

/** While the signature stays the same, so do the query's rows: it covers the tables, definitions and time that are read. */
export const compileDerivation = (
  table: DynamicTable,
  evaluator: Evaluator,
): Promise<{ query: BoundQuery; signature: string }> =>
  evaluator.compile((env) => {
    let timeRead: bigint | undefined;
    const readTime = (): bigint => {
      timeRead = env.session.now;
      return timeRead;
    };
    const { query, tables } = derive(table, {
      ...env,
      session: Object.create(env.session, { now: { get: readTime } }),
    });
    if (evaluator.streamsRead.size > 0) throw invalidDynamicTable('A dynamic table cannot read a stream.');
    const definitions = [...env.resolver.catalog.all()].filter(({ kind }) => EXPANDED.includes(kind));
    const versions = [...tables, ...definitions].map(({ id, alteredAt }) => `${id} ${alteredAt}`);
    return { query, signature: [timeRead, ...versions, ...tables.map((read) => env.pipelines.changedAt(read))].join() };
  });

/** The refreshes that one request causes. */
interface Round {
  readonly trigger: RefreshRecord['trigger'];
  readonly time: number;
  readonly signal?: AbortSignal | undefined;
  readonly done: Map<number, RefreshRecord>;
  firstError?: unknown;
}

export class Refresher {
  readonly journal: Journal<RefreshRecord>;
  private readonly signatures = new Map<number, string>();
  private readonly triedAt = new Map<number, number>();
  private readonly underWay = new Set<number>();
  private readonly turns = new Queue<number>();

  constructor(private readonly services: Services) {
    this.journal = new Journal(services, sql`refreshes`);
  }

  appointments(): Appointment[] {
    const { catalog } = this.services;
    return catalog.dynamicTables().flatMap((table) => {
      const { id, dynamic, createdAt } = table;
      const lag = lagOf(table);
      if (!lag || dynamic.suspended || !isScheduled(table) || this.underWay.has(id) || !catalog.isLive(table))
        return [];
      const time = Math.max(dynamic.dataTime ?? createdAt, this.triedAt.get(id) ?? 0) + lag;
      return [{ time, start: () => this.refreshOnSchedule(table) }];
    });
  }

  /** Fails as the refresh does, or one upstream of it. `count` is of the tables whose rows were replaced. */
  async refreshNow(
    table: DynamicTable,
    trigger: RefreshRecord['trigger'],
    signal?: AbortSignal,
  ): Promise<{ own: RefreshRecord; count: number }> {
    const round: Round = { trigger, time: this.services.clock.now(), signal, done: new Map() };
    const own = await this.refresh(table, round, []);
    if (round.firstError) throw round.firstError;
    return { own, count: [...round.done.values()].filter(({ action }) => action === 'FULL').length };
  }

  /** CREATE fills the table itself, so that the table does not exist unless that succeeds. */
  async noteCreation(table: DynamicTable, signature: string, queryId: string): Promise<void> {
    const record = this.begin(table, { trigger: 'CREATION', time: table.dynamic.dataTime ?? table.createdAt });
    const rows = { inserted: await this.countRows(table), deleted: 0 };
    this.signatures.set(table.id, this.withOwnRows(table, signature));
    await this.journal.end(Object.assign(record, { state: 'SUCCEEDED', action: 'FULL', queryId, rows }));
  }

  private async refreshOnSchedule(table: DynamicTable): Promise<void> {
    const time = this.services.clock.now();
    this.triedAt.set(table.id, time);
    this.underWay.add(table.id);
    await this.refresh(table, { trigger: 'SCHEDULED', time, done: new Map() }, []).finally(() =>
      this.underWay.delete(table.id),
    );
  }

  private begin(table: DynamicTable, { trigger, time }: Pick<Round, 'trigger' | 'time'>): RefreshRecord {
    const lag = lagOf(table);
    const record: RefreshRecord = {
      subject: subjectOf(this.services, table),
      state: 'EXECUTING',
      scheduledAt: time,
      startedAt: this.services.clock.now(),
      trigger,
      lagSeconds: lag && lag / 1000,
    };
    this.journal.begin(record);
    return record;
  }

  /** `waiting` holds the ids of the tables downstream that wait for this one. */
  private async refresh(table: DynamicTable, round: Round, waiting: readonly number[]): Promise<RefreshRecord> {
    const known = round.done.get(table.id);
    if (known) return known;
    const record = this.begin(table, round);
    const handle = async (run: StatementRun) => {
      const obstacle = await this.refreshUpstream(table, run, round, [...waiting, table.id]);
      if (!obstacle) await this.turns.run([table.id], () => this.replaceRows(table, run, record), run.signal);
      record.state = obstacle ?? 'SUCCEEDED';
      return status();
    };
    const queryId = randomUUID();
    record.queryId = queryId;
    try {
      await executeAsOwner(this.services, table, { text: table.dynamic.query, queryId, signal: round.signal, handle });
    } catch (error) {
      noteFailure(record, error);
      round.firstError ??= error;
    }
    round.done.set(table.id, record);
    await this.noteOutcome(record);
    await this.journal.end(record);
    return record;
  }

  /** Returns the state of a refresh that cannot go on. */
  private async refreshUpstream(table: DynamicTable, run: StatementRun, round: Round, waiting: readonly number[]) {
    for (const source of await upstreamOf(table, run)) {
      if (waiting.includes(source.id)) throw definitionCycle(source.name, parseQuery(table.dynamic.query).span);
      if (round.trigger === 'SCHEDULED' && source.dynamic.suspended) return 'SKIPPED';
      const { state } = await this.refresh(source, round, waiting);
      if (state !== 'SUCCEEDED') return state === 'SKIPPED' ? state : 'UPSTREAM_FAILED';
    }
    return undefined;
  }

  private async replaceRows(table: DynamicTable, run: StatementRun, record: RefreshRecord): Promise<void> {
    const { query, signature } = await compileDerivation(table, run);
    if (this.signatures.get(table.id) === this.withOwnRows(table, signature)) {
      Object.assign(record, { action: 'NO_DATA', rows: { inserted: 0, deleted: 0 } });
      return;
    }
    const { span } = parseQuery(table.dynamic.query);
    const deleted = await this.countRows(table);
    const { counts } = await write(run, ({ env }) => {
      if (!run.catalog.record(table.id) || query.columns.length !== table.columns.length) {
        throw invalidDynamicTable(`The columns of dynamic table '${table.name}' no longer match its query.`);
      }
      const changes = [{ table, deletes: 'all', inserts: storedRows(table, query, { env, span }) }] as const;
      return { statementType: 'insert', changes, counts: [rowsCount('inserted')] };
    });
    this.signatures.set(table.id, this.withOwnRows(table, signature));
    Object.assign(record, { action: 'FULL', rows: { inserted: Number(counts[0]), deleted } });
  }

  /** Restoring a snapshot can take back a refresh and leave the sources as they are. */
  private withOwnRows({ id }: Table, signature: string): string {
    return `${this.services.catalog.activity(id).changedAt} ${signature}`;
  }

  private async countRows(table: Table): Promise<number> {
    const count = sql`SELECT count(*)::DECIMAL(38,0) FROM ${tableName(table)}`;
    const [row] = eachRow(await this.services.engine.query(count, [INTEGER]));
    return Number(row?.[0]);
  }

  private noteOutcome({ subject, state, trigger, scheduledAt }: RefreshRecord): Promise<void> {
    const { catalog } = this.services;
    const outcome = ({ dataTime = 0, failures = 0 }: Derivation, now: number): Partial<Derivation> => {
      if (state === 'SUCCEEDED') return { dataTime: Math.max(dataTime, scheduledAt), failures: 0 };
      if (state !== 'FAILED' || trigger !== 'SCHEDULED') return {};
      return failures + 1 < MAX_FAILURES ? { failures: failures + 1 } : { suspended: true, suspendedAt: now };
    };
    return this.services.changeCatalog(() =>
      catalog.plan((change) => {
        const table = catalog.get(subject.id, 'table');
        if (table?.dynamic)
          change.update(table, { dynamic: { ...table.dynamic, ...outcome(table.dynamic, change.now) } });
      }),
    );
  }
}
