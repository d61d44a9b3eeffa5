/** One attempt to run a task graph: each task once its predecessors have succeeded, and the finalizer last. */

import { randomUUID } from 'node:crypto';
import type { Table } from '../../catalog/objects.js';
import { isStarted, type Task, TaskGraph } from '../../catalog/pipelines.js';
import type { GraphRecord, RunningTask, RunState, TaskRecord } from '../../compiler/pipelines.js';
import { canceled } from '../../errors/engine.js';
import { statementTimedOut } from '../../errors/session.js';
import { at } from '../../errors/sql-error.js';
import { parseExpression } from '../../sql/parse.js';
import { BOOLEAN } from '../../types/data-type.js';
import { status } from '../run.js';
import type { Services } from '../services.js';
import type { StatementRun } from '../statement-run.js';
import { noteFailure, subjectOf } from './journal.js';
import { executeAsOwner } from './owner-session.js';
import { checkOwner, limitOf } from './task-rules.js';

const CONDITION_FALSE = { code: '0040003', message: 'Conditional expression for task evaluated to false.' };

export const taskRecord = (services: Services, task: Task, scheduledAt: number, state: RunState): TaskRecord => ({
  subject: subjectOf(services, task),
  text: task.body,
  condition: task.condition,
  scheduledAt,
  state,
});

/** Whether a task's WHEN holds, and the tables on which that depends. */
export async function testCondition(
  services: Services,
  task: Task,
  running?: RunningTask,
): Promise<{ holds: boolean; tables: readonly Table[] }> {
  const { condition } = task;
  let found = { holds: true, tables: [] as readonly Table[] };
  if (condition === undefined) return found;
  const handle = async (run: StatementRun) => {
    const { value } = at(await run.evaluate([parseExpression(condition)], {}, [BOOLEAN]), 0);
    found = { holds: value === true, tables: run.scanned };
    return status();
  };
  await executeAsOwner(services, task, { text: `SELECT ${condition}`, handle }, running);
  return found;
}

export class GraphRun {
  /** The tasks as they were when the run began; later edits do not reach it. */
  private readonly graph: TaskGraph;
  private readonly ended: Map<number, TaskRecord>;
  private readonly visits = new Map<number, Promise<boolean>>();
  private readonly controllers = new Map<number, AbortController>();

  /** What succeeded or was skipped in the earlier attempts is not run again. */
  constructor(
    private readonly services: Services,
    private readonly root: Task,
    readonly record: GraphRecord,
    earlier: readonly GraphRecord[],
  ) {
    this.graph = new TaskGraph(services.catalog, root.parent);
    const settled = earlier.flatMap(({ tasks }) => tasks).filter(({ state }) => /SUCCEEDED|SKIPPED/.test(state));
    this.ended = new Map(settled.map((task) => [task.subject.id, task]));
  }

  async run(): Promise<void> {
    const { graph, root, record } = this;
    record.startedAt = this.services.clock.now();
    await Promise.all(graph.family(root).map((task) => this.visit(task)));
    const isSkipped = this.ended.get(root.id)?.state === 'SKIPPED';
    const finalizer = graph.finalizer(root);
    if (finalizer && isStarted(finalizer) && !isSkipped) await this.runTask(finalizer);
    const fault = (['FAILED', 'CANCELLED'] as const).find((state) => record.tasks.some((task) => task.state === state));
    record.state = fault ?? (isSkipped ? 'SKIPPED' : 'SUCCEEDED');
  }

  isRunning(task: Task): boolean {
    return this.controllers.has(task.id);
  }

  cancel(task: Task): void {
    this.controllers.get(task.id)?.abort(canceled());
  }

  /** Says whether the task succeeded. */
  private visit(task: Task): Promise<boolean> {
    const visit = this.visits.get(task.id) ?? this.runWhenReady(task);
    this.visits.set(task.id, visit);
    return visit;
  }

  /** Suspended predecessors do not count, but a task needs one that does. */
  private async runWhenReady(task: Task): Promise<boolean> {
    const isRoot = ({ id }: Task): boolean => id === this.root.id;
    if (!isRoot(task)) {
      const enabled = this.graph.predecessors(task).filter((other) => isRoot(other) || isStarted(other));
      const outcomes = await Promise.all(enabled.map((other) => this.visit(other)));
      if (!isStarted(task) || outcomes.length === 0 || outcomes.includes(false)) return false;
    }
    return (this.ended.get(task.id) ?? (await this.runTask(task))).state === 'SUCCEEDED';
  }

  private async runTask(task: Task): Promise<TaskRecord> {
    const { services, root, graph, ended, record: run } = this;
    const { catalog, clock } = services;
    const record = taskRecord(services, task, task.id === root.id ? run.scheduledAt : clock.now(), 'EXECUTING');
    const running = { task, root, graph, run, record, ended };
    const controller = new AbortController();
    const limit = limitOf(catalog, 'USER_TASK_TIMEOUT_MS' in task.properties ? task : root, 'USER_TASK_TIMEOUT_MS');
    const timer = setTimeout(() => controller.abort(statementTimedOut(Math.ceil(limit / 1000))), limit);
    run.tasks.push(record);
    this.controllers.set(task.id, controller);
    try {
      checkOwner(catalog, task);
      if ((await testCondition(services, task, running)).holds) {
        const queryId = randomUUID();
        Object.assign(record, { queryId, startedAt: clock.now() });
        await executeAsOwner(services, task, { text: task.body, queryId, signal: controller.signal }, running);
        record.state = 'SUCCEEDED';
      } else {
        Object.assign(record, { state: 'SKIPPED', error: CONDITION_FALSE });
      }
    } catch (error) {
      noteFailure(record, error);
    }
    clearTimeout(timer);
    this.controllers.delete(task.id);
    record.completedAt = clock.now();
    ended.set(task.id, record);
    return record;
  }
}
