/** Answers the compiler's questions about tables' changes and background runs, for the statements of one frame. */

import type { Change } from '../../catalog/change.js';
import type { Table } from '../../catalog/objects.js';
import type { Pipe, Stream, Task } from '../../catalog/pipelines.js';
import { HOUR } from '../../common/durations.js';
import type { Environment, Moment } from '../../compiler/environment.js';
import type {
  GraphRecord,
  Interval,
  Pipelines,
  RefreshRecord,
  RunningTask,
  Selection,
} from '../../compiler/pipelines.js';
import type { Sql } from '../../engine/sql.js';
import type { Span } from '../../errors/sql-error.js';
import type { FrameEvaluator } from '../evaluator.js';
import type { Services } from '../services.js';
import { selectRows } from '../transactions/past-rows.js';
import { commitAt } from '../transactions/time-travel.js';
import { graphIn, resumeTask } from './task-edits.js';

/** Renewing a stream is a change to the catalog, so a task that polls does not make one each time. */
const RENEWAL_INTERVAL = HOUR;

export class FramePipelines implements Pipelines {
  constructor(
    private readonly evaluator: FrameEvaluator,
    private readonly env: () => Environment,
  ) {}

  get task(): RunningTask | undefined {
    return this.evaluator.frame.session.task;
  }

  private get services(): Services {
    return this.evaluator.frame.session.services;
  }

  commitAt(tables: readonly Table[], moment: Moment, span: Span): number {
    const commits = tables.map((table) => commitAt(this.services, table, moment, { env: this.env(), span }));
    return Math.min(...commits, this.latestCommit(tables));
  }

  latestCommit(tables: readonly Table[]): number {
    return this.services.commits.settled(tables.map(({ id }) => id));
  }

  changedAt(table: Table): number {
    const { catalog, commits } = this.services;
    return Math.max(table.createdAt, catalog.activity(table.id).changedAt ?? commits.recoveredTime);
  }

  rows(table: Table, selection: Selection, interval: Interval): Sql {
    const { commits } = this.services;
    this.evaluator.scanned.push(table);
    if (this.needsWork(table.id, !commits.hasHistory(table))) this.env().prepare(() => commits.keepHistory(table));
    return selectRows(table, selection, interval);
  }

  unread(stream: Stream, delivering: boolean): Interval {
    const { commits, clock } = this.services;
    const transaction = this.evaluator.frame.scope.current;
    const settled = commits.settled(stream.tables);
    const from = stream.offset.commit;
    const to = stream.initial ? from : Math.max(from, transaction?.horizonOf(stream, settled) ?? settled);
    if (delivering) {
      const offset = { commit: to, time: transaction?.startedAt ?? clock.now() };
      this.evaluator.streamsRead.set(stream.id, { stream, offset });
    }
    return { from: stream.initial ? -1 : from, to };
  }

  isUntouched({ tables, offset, initial }: Stream): boolean {
    return !initial && tables.every((id) => this.services.commits.isUntouchedSince(id, offset.commit));
  }

  renew({ id, offset }: Stream): void {
    const { catalog, clock } = this.services;
    if (!this.needsWork(id, clock.now() - offset.time >= RENEWAL_INTERVAL)) return;
    this.changeCatalog((change) => {
      const stream = catalog.get(id, 'stream');
      if (stream) change.update(stream, { offset: { ...stream.offset, time: change.now } });
    });
  }

  graphRuns(): readonly GraphRecord[] {
    return this.services.scheduler.tasks.history();
  }

  refreshes(): readonly RefreshRecord[] {
    return this.services.scheduler.refresher.journal.all;
  }

  pendingFileCount(pipe: Pipe): number {
    return this.services.scheduler.pendingFiles.get(pipe.id)?.size ?? 0;
  }

  resumeGraph(task: Task): void {
    const { rights } = this.env().resolver;
    const resume = (change: Change, members: readonly Task[]): void => {
      for (const member of members) {
        rights.require(member, 'OPERATE');
        resumeTask(change, change.latest(member));
      }
    };
    // The dependents stay resumed even if the root then cannot be.
    this.changeCatalog((change) => {
      const graph = graphIn(change, task);
      resume(change, [...graph.family(task).slice(1), graph.finalizer(task) ?? []].flat());
    });
    this.changeCatalog((change) => resume(change, [task]));
  }

  cancelRuns(task: Task): boolean {
    return this.services.scheduler.tasks.cancel(task);
  }

  /** Each compilation must ask for the same work, even once that has been done. */
  private needsWork(id: number, isNeeded: boolean): boolean {
    const { prepared } = this.evaluator;
    if (isNeeded) prepared.add(id);
    return prepared.has(id);
  }

  private changeCatalog(build: (change: Change) => void): void {
    const { services, evaluator } = this;
    if (evaluator.describeOnly) return;
    this.env().prepare(() => services.changeCatalog(() => services.catalog.plan(build), evaluator.signal));
  }
}
