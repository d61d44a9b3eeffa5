/** CREATE TASK, what ALTER does to tasks alone, and EXECUTE TASK. */

import { randomUUID } from 'node:crypto';
import type { Change } from '../../catalog/change.js';
import { type CatalogObject, textProperty } from '../../catalog/objects.js';
import { isStarted, type Task } from '../../catalog/pipelines.js';
import { nameParts } from '../../compiler/binder/names.js';
import { requireObject } from '../../compiler/object-reference.js';
import * as errors from '../../errors/pipelines.js';
import { at, fail } from '../../errors/sql-error.js';
import type { ObjectName } from '../../sql/ast/expression.js';
import type { AlterTask, CreateTask, ExecuteTask, TaskAction } from '../../sql/ast/pipelines.js';
import { formatName } from '../../sql/identifiers.js';
import { VARCHAR } from '../../types/data-type.js';
import { jsonText, type Variant } from '../../types/variant/index.js';
import { findTarget } from '../ddl/alter.js';
import { changeCatalog } from '../ddl/commit.js';
import { type Add, create } from '../ddl/create.js';
import { fieldsFor, readSettings } from '../ddl/properties.js';
import { type Outcome, type Run, status } from '../run.js';
import { beginEdit, findRelative, finishEdit, graphIn, resumeTask, setVersion, suspendTask } from './task-edits.js';
import { checkCondition, checkRunnable, parseConfig } from './task-rules.js';

function predecessors(task: Task, names: readonly ObjectName[], { env, resolver }: Run): Task[] {
  return names.map((name) => {
    const parts = nameParts(name, env);
    const other = findRelative(task, parts, resolver) ?? fail(errors.invalidPredecessor(formatName(parts)));
    if (other.parent !== task.parent) throw errors.foreignPredecessor(formatName(parts));
    if (other.name === task.name) throw errors.ownPredecessor(task.name);
    return other;
  });
}

const idsOf = (tasks: readonly Task[]): number[] => [...new Set(tasks.map(({ id }) => id))];

export async function createTask(statement: CreateTask, run: Run): Promise<Outcome> {
  const settings = { FINALIZE: undefined, ...(await readSettings('task', statement.properties, run)) };
  if (statement.condition) checkCondition(statement.condition.node);
  const fields = { body: statement.body.text, condition: statement.condition?.text, ...fieldsFor(settings) };
  const define = (task: Task, change: Change): void => {
    change.alter(task, { ...fields, after: idsOf(predecessors(task, statement.after, run)) });
    finishEdit(change, task, settings, run.resolver);
  };
  const build = (add: Add, change: Change): void =>
    define(add({ kind: 'task', uuid: randomUUID(), after: [], ...fields }), change);
  const alter = (existing: CatalogObject, change: Change): void => {
    const task = existing as Task;
    const graph = graphIn(change, task);
    const standsAlone = graph.isRoot(task) && graph.family(task).length === 1;
    if (!standsAlone || !isStarted(task)) beginEdit(change, task);
    define(task, change);
  };
  return create(run, statement, { kind: 'task' }, { build, alter });
}

function edited(task: Task, action: TaskAction, change: Change, run: Run): Partial<Task> {
  if (action.kind === 'body') return { body: action.body.text };
  if (action.kind === 'condition') {
    if (action.condition) checkCondition(action.condition.node);
    return { condition: action.condition?.text };
  }
  const current = graphIn(change, task).predecessors(task);
  const named = 'tasks' in action ? predecessors(task, action.tasks, run) : [];
  if (action.kind === 'addAfter') return { after: idsOf([...current, ...named]) };
  const stranger = named.find(({ id }) => !task.after.includes(id));
  if (stranger) throw errors.notAPredecessor(task.name, stranger.name);
  return { after: idsOf(current).filter((id) => !idsOf(named).includes(id)) };
}

export async function alterTask(statement: AlterTask, run: Run): Promise<Outcome> {
  const { action } = statement;
  await changeCatalog(run, (change) => {
    const task = findTarget(statement, run) as Task | undefined;
    if (!task) return;
    run.resolver.rights.require(task, action.kind === 'suspend' || action.kind === 'resume' ? 'OPERATE' : 'OWNERSHIP');
    if (action.kind === 'resume') return resumeTask(change, task);
    if (action.kind !== 'suspend' || !graphIn(change, task).isRoot(task)) beginEdit(change, task);
    if (action.kind === 'suspend') return suspendTask(change, task, 'USER_SUSPENDED');
    change.alter(task, edited(task, action, change, run));
    finishEdit(change, task, {}, run.resolver);
  });
  return status();
}

/** Objects merge key by key; anything else is replaced. */
function merged(base: Variant, override: Variant): Variant {
  if (!(base instanceof Map && override instanceof Map)) return override;
  return new Map([...base, ...[...override].map(([key, value]) => [key, merged(base.get(key), value)] as const)]);
}

function configFor(root: Task, override: string | undefined, run: Run): string | undefined {
  const own = textProperty(root, 'CONFIG') ?? undefined;
  if (override === undefined) return own;
  const given = parseConfig(override);
  return own === undefined ? override : jsonText(merged(parseConfig(own), given), run.env.parameters);
}

/** It leaves the open transaction as it is, and returns before the run ends. */
export async function executeTask({ object, retry, config }: ExecuteTask, run: Run): Promise<Outcome> {
  if (run.describeOnly) return status();
  const override = config && String(at(await run.evaluate([config], {}, [VARCHAR]), 0).value);
  const root = await changeCatalog(run, (change) => {
    const task = requireObject(object, run.env, { action: 'EXECUTE TASK' }) as Task;
    run.resolver.rights.require(task, 'OPERATE');
    const graph = graphIn(change, task);
    if (!graph.isRoot(task)) throw errors.notARoot(formatName(run.catalog.path(task)));
    checkRunnable(run.catalog, graph, task);
    return setVersion(change, task);
  });
  const { tasks } = run.services.scheduler;
  const user = run.frame.session.userName;
  if (retry) tasks.retry(root, user);
  else tasks.execute(root, user, configFor(root, override, run));
  return status(`Task ${root.name} is scheduled to run immediately.`);
}
