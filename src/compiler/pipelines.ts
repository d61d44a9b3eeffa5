/** What the compiler may ask about the changes to tables, and about the runs of tasks and dynamic tables. */

import type { Table } from '../catalog/objects.js';
import type { Pipe, Stream, Task, TaskGraph } from '../catalog/pipelines.js';
import type { Sql } from '../engine/sql.js';
import type { Span } from '../errors/sql-error.js';
import type { Moment } from './environment.js';

/** The commits after `from`, up to and including `to`. */
export interface Interval {
  readonly from: number;
  readonly to: number;
}

/**
 * Which of a table's rows to read. `first` and `last` are all of them, at either end of the interval. `replaced` are
 * those of `first` that the interval changed or deleted, and `written` those of `last` that it changed or inserted.
 * `appended` are all that it inserted, with the values that they had then.
 */
export type Selection = 'first' | 'last' | 'replaced' | 'written' | 'appended';

export interface Failure {
  readonly code: string;
  readonly message: string;
}

/** Where an object was, and whose, when it ran. */
export interface Subject {
  readonly id: number;
  readonly owner: number;
  readonly path: readonly string[];
}

export type RunState =
  | 'SCHEDULED'
  | 'EXECUTING'
  | 'SUCCEEDED'
  | 'FAILED'
  | 'FAILED_AND_AUTO_SUSPENDED'
  | 'CANCELLED'
  | 'SKIPPED'
  | 'UPSTREAM_FAILED';

/** Something that the scheduler runs. Times are milliseconds since 1970. */
export interface RunRecord {
  readonly subject: Subject;
  readonly scheduledAt: number;
  state: RunState;
  startedAt?: number;
  completedAt?: number;
  queryId?: string;
  error?: Failure;
}

export interface TaskRecord extends RunRecord {
  readonly text: string;
  readonly condition: string | undefined;
  returnValue?: string;
}

/** One attempt to run a graph, whose subject is the root. */
export interface GraphRecord extends RunRecord {
  readonly rootId: string;
  readonly version: number;
  /** What the attempts of one run share: an id, and the time for which the first was scheduled. */
  readonly group: string;
  readonly runId: number;
  readonly attempt: number;
  readonly trigger: 'SCHEDULE' | 'TRIGGER' | 'EXECUTE TASK' | 'AUTOMATIC RETRY' | 'MANUAL RETRY';
  readonly config: string | undefined;
  readonly user: string | undefined;
  readonly nextAt: number | undefined;
  readonly tasks: TaskRecord[];
}

export interface RefreshRecord extends RunRecord {
  readonly trigger: 'SCHEDULED' | 'MANUAL' | 'CREATION';
  readonly lagSeconds: number | undefined;
  action?: 'FULL' | 'NO_DATA';
  rows?: { readonly inserted: number; readonly deleted: number };
}

/** The task on whose behalf a session runs. */
export interface RunningTask {
  readonly task: Task;
  readonly root: Task;
  readonly graph: TaskGraph;
  readonly run: GraphRecord;
  readonly record: TaskRecord;
  /** The tasks of this run that have ended, by id. */
  readonly ended: ReadonlyMap<number, TaskRecord>;
}

export interface Pipelines {
  /** The last commit that the tables had at a moment, which must be within their retention time. */
  commitAt(tables: readonly Table[], moment: Moment, span: Span): number;
  /** The last commit that the tables have now. */
  latestCommit(tables: readonly Table[]): number;
  /** A time no earlier than the table's last change, which moves only when the table changes or the warehouse opens. */
  changedAt(table: Table): number;
  /** A FROM item with the row id, then the columns. */
  rows(table: Table, selection: Selection, interval: Interval): Sql;
  /** What a stream has yet to deliver. With `delivering`, a statement that commits rows consumes it. */
  unread(stream: Stream, delivering: boolean): Interval;
  /** Whether the stream is known to be empty without reading it. */
  isUntouched(stream: Stream): boolean;
  /** Puts off the staleness of a stream that has been found empty. */
  renew(stream: Stream): void;
  readonly task: RunningTask | undefined;
  /** Those of the last week, oldest first, then those that are scheduled. */
  graphRuns(): readonly GraphRecord[];
  refreshes(): readonly RefreshRecord[];
  pendingFileCount(pipe: Pipe): number;
  /** Resumes a task and all that depend on it. */
  resumeGraph(task: Task): void;
  /** Says whether the task was running. */
  cancelRuns(task: Task): boolean;
}
