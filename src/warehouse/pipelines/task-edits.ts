/** The changes to a task's record that more than one statement makes. */

import type { Change } from '../../catalog/change.js';
import { isStarted, type Suspension, type Task, TaskGraph } from '../../catalog/pipelines.js';
import type { Resolver } from '../../catalog/resolver.js';
import { differentOwner, invalidFinalizer, noTrigger } from '../../errors/pipelines.js';
import { formatName } from '../../sql/identifiers.js';
import { tryParseObjectName } from '../../sql/parse.js';
import type { Settings } from '../ddl/properties.js';
import { checkRunnable, checkSuspended, checkTask, checkWarehouse } from './task-rules.js';

export const graphIn = (change: Change, task: Task): TaskGraph => new TaskGraph(change.catalog, task.parent, change);

export function suspendTask(change: Change, task: Task, reason: Suspension['reason']): void {
  if (!isStarted(change.latest(task))) return;
  change.update(task, { resumedAt: undefined, suspension: { time: change.now, reason } });
}

/** Numbers the state of a root's graph, if it has been edited since it last was. */
export function setVersion(change: Change, root: Task): Task {
  const { version } = root;
  if (version && !version.outdated) return root;
  return change.update(root, { version: { number: (version?.number ?? 0) + 1, time: change.now } });
}

function outdate(change: Change, task: Task): void {
  for (const root of graphIn(change, task).roots(task)) {
    if (root.version) change.update(root, { version: { ...root.version, outdated: true } });
  }
}

/** Call it before a task is changed or dropped. */
export function beginEdit(change: Change, task: Task): void {
  checkSuspended(change.catalog, graphIn(change, task), task);
  outdate(change, task);
}

export function resumeTask(change: Change, task: Task): void {
  const { catalog } = change;
  const graph = graphIn(change, task);
  if (isStarted(task)) return;
  if (graph.isRoot(task)) {
    if (!task.properties.SCHEDULE && !task.condition) throw noTrigger(formatName(catalog.path(task)));
    checkRunnable(catalog, graph, task);
    // What is left of its links leads to tasks of another schema or owner.
    change.update(setVersion(change, task), { after: [], finalizes: undefined });
  } else {
    beginEdit(change, task);
  }
  change.update(task, { resumedAt: change.now, failures: 0 });
}

/** The task that another is to follow. Its name is looked up in that one's schema. */
export function findRelative(task: Task, parts: readonly string[], resolver: Resolver): Task | undefined {
  const schema = resolver.catalog.existing(task.parent);
  const other = resolver.within(schema).find('task', parts, { action: 'CREATE TASK' });
  if (other && other.owner !== task.owner) throw differentOwner(task.name, other.name);
  return other;
}

function finalizedRoot(task: Task, written: string, resolver: Resolver): number {
  const root = findRelative(task, tryParseObjectName(written) ?? [written], resolver);
  if (!root || root.id === task.id) throw invalidFinalizer(`Invalid finalized root task ${written} was specified.`);
  if (root.parent !== task.parent) throw invalidFinalizer(`Cannot finalize graph ${written} in a different schema.`);
  return root.id;
}

/** Completes a CREATE or ALTER that has applied `settings`: FINALIZE becomes a link, and the result must be valid. */
export function finishEdit(change: Change, before: Task, settings: Settings, resolver: Resolver): void {
  const { catalog } = change;
  let task = change.latest(before);
  const { FINALIZE, ...properties } = task.properties;
  if ('FINALIZE' in settings) {
    const finalizes = FINALIZE === undefined ? undefined : finalizedRoot(task, String(FINALIZE), resolver);
    task = change.update(task, { finalizes, properties });
  }
  if ('WAREHOUSE' in settings) checkWarehouse(catalog, task);
  const graph = graphIn(change, task);
  checkTask(catalog, graph, task);
  if (graph.isRoot(task)) suspendOrphan(change, before);
  else beginEdit(change, task);
}

/** A task that has lost its place in a graph must not start running by itself. */
function suspendOrphan(change: Change, before: Task): void {
  if (before.finalizes !== undefined) suspendTask(change, before, 'FINALIZER_BECAME_ROOT');
  else if (before.after.length) suspendTask(change, before, 'CHILD_BECAME_ROOT');
}

/** Takes a task that is being dropped or replaced out of its graph. A root may go while it is started. */
export function unlinkTask(change: Change, task: Task): void {
  const graph = graphIn(change, task);
  if (!graph.isRoot(task)) beginEdit(change, task);
  for (const other of graph.all) {
    if (other.finalizes !== task.id && !other.after.includes(task.id)) continue;
    const { after } = change.update(other, { after: other.after.filter((id) => id !== task.id), finalizes: undefined });
    if (after.length === 0) suspendOrphan(change, other);
  }
}
