/** Decides when each root task runs: on its schedule, when its streams have data, on request, or again after a failure. */

import { randomUUID } from 'node:crypto';
import { type Table, textProperty } from '../../catalog/objects.js';
import { isStarted, type Task } from '../../catalog/pipelines.js';
import { DAY, HOUR } from '../../common/durations.js';
import type { GraphRecord } from '../../compiler/pipelines.js';
import { sql } from '../../engine/sql.js';
import { nothingToRetry } from '../../errors/pipelines.js';
import { Queue } from '../queue.js';
import type { Services } from '../services.js';
import { GraphRun, taskRecord, testCondition } from './graph-run.js';
import { Journal, subjectOf } from './journal.js';
import { parseSchedule, type Schedule } from './schedule.js';
import type { Appointment } from './scheduler.js';
import { suspendTask } from './task-edits.js';
import { limitOf, overlapPolicy } from './task-rules.js';

/** A triggered task tests its condition this often even when nothing has changed, which keeps its streams fresh. */
const HEALTH_CHECK = 12 * HOUR;

/** How far ahead the history shows a scheduled run. */
const LOOKAHEAD = 8 * DAY;

/** Why a graph runs. */
type Occasion = Pick<GraphRecord, 'trigger' | 'scheduledAt'> & Partial<Pick<GraphRecord, 'config' | 'user' | 'nextAt'>>;

interface Timetable {
  /** The schedule and the start from which it was worked out. */
  readonly key: string;
  readonly schedule: Schedule;
  next: number | undefined;
}

/** What a triggered task saw when it last tested its condition. */
interface Watch {
  tables: readonly Table[];
  seen?: string;
  lookedAt: number;
  ranAt: number;
}

export class TaskRunner {
  readonly journal: Journal<GraphRecord>;
  /** The runs that fell due before this time, as while the warehouse was closed, are not made up for. */
  private since: number;
  private readonly timetables = new Map<number, Timetable>();
  private readonly watches = new Map<number, Watch>();
  private readonly runs = new Set<GraphRun>();
  /** The roots of the runs that are under way or waiting their turn, once for each. */
  private readonly busy: number[] = [];
  private readonly turns = new Queue<number>();

  constructor(private readonly services: Services) {
    this.journal = new Journal(services, sql`graph_runs`);
    this.since = services.clock.now();
  }

  appointments(): Appointment[] {
    return this.startedRoots().flatMap((root) => (root.properties.SCHEDULE ? this.timed(root) : this.triggered(root)));
  }

  /** The runs that have begun, then the next of each schedule. */
  history(): GraphRecord[] {
    const upcoming = this.startedRoots().flatMap((root): GraphRecord[] => {
      const scheduledAt = root.properties.SCHEDULE ? this.timetableOf(root).next : undefined;
      if (scheduledAt === undefined || scheduledAt > this.services.clock.now() + LOOKAHEAD) return [];
      const tasks = [taskRecord(this.services, root, scheduledAt, 'SCHEDULED')];
      return [{ ...this.recordFor(root, { trigger: 'SCHEDULE', scheduledAt }), state: 'SCHEDULED', tasks }];
    });
    return [...this.journal.all, ...upcoming];
  }

  execute(root: Task, user: string, config: string | undefined): void {
    const { scheduler, clock } = this.services;
    scheduler.request(this.run(root, { trigger: 'EXECUTE TASK', scheduledAt: clock.now(), user, config }));
  }

  retry(root: Task, user: string): void {
    const { scheduler, clock } = this.services;
    const own = this.journal.all.filter(({ rootId }) => rootId === root.uuid);
    const last = own.at(-1);
    if (!last) throw nothingToRetry(`no suitable run of graph with root task ${root.name} to retry`);
    if (last.state !== 'FAILED' && last.state !== 'CANCELLED') throw nothingToRetry('the last run had no failures');
    if (last.version !== root.version?.number) throw nothingToRetry('the graph has been modified since its last run');
    const attempts = own.filter(({ group }) => group === last.group);
    const occasion = { trigger: 'MANUAL RETRY', scheduledAt: clock.now(), user, config: last.config } as const;
    scheduler.request(this.run(root, occasion, attempts));
  }

  cancel(task: Task): boolean {
    const running = [...this.runs].filter((run) => run.isRunning(task));
    for (const run of running) run.cancel(task);
    return running.length > 0;
  }

  forgetTimetables(): void {
    this.since = this.services.clock.now();
    this.timetables.clear();
    this.watches.clear();
  }

  private startedRoots(): Task[] {
    const { catalog } = this.services;
    return catalog
      .ofKind('task')
      .filter((task) => isStarted(task) && !task.after.length && task.finalizes === undefined && catalog.isLive(task));
  }

  private timetableOf({ id, properties, resumedAt = 0, alteredAt }: Task): Timetable {
    const key = `${resumedAt} ${properties.SCHEDULE}`;
    const known = this.timetables.get(id);
    if (known?.key === key) return known;
    const schedule = parseSchedule(String(properties.SCHEDULE));
    const timetable = { key, schedule, next: schedule(Math.max(resumedAt, alteredAt, this.since), resumedAt) };
    this.timetables.set(id, timetable);
    return timetable;
  }

  private timed(root: Task): Appointment[] {
    const timetable = this.timetableOf(root);
    const time = timetable.next;
    if (time === undefined) return [];
    const start = async (): Promise<void> => {
      timetable.next = timetable.schedule(this.services.clock.now(), root.resumedAt ?? 0);
      if (!this.wouldOverlap(root))
        await this.run(root, { trigger: 'SCHEDULE', scheduledAt: time, nextAt: timetable.next });
    };
    return [{ time, start }];
  }

  private wouldOverlap(root: Task): boolean {
    const policy = overlapPolicy(root);
    if (policy === 'ALLOW_CHILD_OVERLAP') return [...this.runs].some((run) => run.isRunning(root));
    return policy === 'NO_OVERLAP' && this.busy.includes(root.id);
  }

  /** Nothing polls: the condition is tested when the catalog or one of its tables has changed. */
  private triggered(root: Task): Appointment[] {
    const { catalog, clock } = this.services;
    if (!root.condition || this.busy.includes(root.id)) return [];
    const watch = this.watches.get(root.id) ?? { tables: [], lookedAt: 0, ranAt: 0 };
    this.watches.set(root.id, watch);
    const state = [catalog.version, ...watch.tables.map(({ id }) => catalog.activity(id).changedAt)].join();
    const pause = limitOf(catalog, root, 'USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS') * 1000;
    const time = state === watch.seen ? watch.lookedAt + HEALTH_CHECK : watch.ranAt + Math.min(pause, HEALTH_CHECK);
    const look = async (): Promise<void> => {
      const scheduledAt = clock.now();
      Object.assign(watch, { seen: state, lookedAt: scheduledAt });
      // A condition that fails is left to a run, whose history will show the failure.
      const { holds, tables } = await testCondition(this.services, root).catch(() => ({ holds: true, tables: [] }));
      watch.tables = tables;
      if (!holds) return;
      Object.assign(watch, { seen: undefined, ranAt: scheduledAt });
      await this.run(root, { trigger: 'TRIGGER', scheduledAt });
    };
    return [{ time, start: () => this.occupy(root, look) }];
  }

  private async occupy({ id }: Task, work: () => Promise<void>): Promise<void> {
    this.busy.push(id);
    try {
      await work();
    } finally {
      this.busy.splice(this.busy.indexOf(id), 1);
    }
  }

  /** Unless runs may overlap, it waits for the one before it. */
  private run(root: Task, occasion: Occasion, earlier: readonly GraphRecord[] = []): Promise<void> {
    const turn = overlapPolicy(root) === 'NO_OVERLAP' ? [root.id] : [];
    const retries = limitOf(this.services.catalog, root, 'TASK_AUTO_RETRY_ATTEMPTS');
    return this.occupy(root, () => this.turns.run(turn, () => this.attempt(root.id, occasion, earlier, retries)));
  }

  private async attempt(
    id: number,
    occasion: Occasion,
    earlier: readonly GraphRecord[],
    retries: number,
  ): Promise<void> {
    const { catalog, clock, scheduler } = this.services;
    const root = catalog.get(id, 'task');
    if (!root || scheduler.signal.aborted) return;
    const record = this.recordFor(root, occasion, earlier);
    const run = new GraphRun(this.services, root, record, earlier);
    this.journal.begin(record);
    this.runs.add(run);
    await run.run().finally(() => this.runs.delete(run));
    const triesAgain = record.state === 'FAILED' && retries > 0;
    if (!triesAgain) await this.noteOutcome(id, record);
    await this.journal.end(record);
    if (!triesAgain) return;
    const again = { ...occasion, trigger: 'AUTOMATIC RETRY', scheduledAt: clock.now() } as const;
    await this.attempt(id, again, [...earlier, record], retries - 1);
  }

  private recordFor(root: Task, occasion: Occasion, earlier: readonly GraphRecord[] = []): GraphRecord {
    const [first] = earlier;
    return {
      subject: subjectOf(this.services, root),
      state: 'EXECUTING',
      rootId: root.uuid,
      version: root.version?.number ?? 1,
      group: first?.group ?? randomUUID(),
      runId: first?.runId ?? occasion.scheduledAt,
      attempt: earlier.length + 1,
      config: textProperty(root, 'CONFIG') ?? undefined,
      user: undefined,
      nextAt: undefined,
      tasks: [],
      ...occasion,
    };
  }

  /** Counts a failure against the root, and suspends it after too many in a row. */
  private async noteOutcome(id: number, { state, group, runId, tasks }: GraphRecord): Promise<void> {
    const { catalog } = this.services;
    if (state !== 'SUCCEEDED' && state !== 'FAILED') return;
    await this.services.changeCatalog(() =>
      catalog.plan((change) => {
        const root = catalog.get(id, 'task');
        if (!root) return;
        const failures = state === 'FAILED' ? (root.failures ?? 0) + 1 : 0;
        change.update(root, { failures, lastSuccess: failures ? root.lastSuccess : { group, time: runId } });
        const limit = limitOf(catalog, root, 'SUSPEND_TASK_AFTER_NUM_FAILURES');
        if (!isStarted(root) || limit === 0 || failures < limit) return;
        suspendTask(change, root, 'SUSPENDED_DUE_TO_ERRORS');
        for (const task of tasks) if (task.state === 'FAILED') task.state = 'FAILED_AND_AUTO_SUSPENDED';
      }),
    );
  }
}
