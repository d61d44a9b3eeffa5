/** What makes a task and its graph valid, and fit to be edited, resumed or run. */

import type { Catalog } from '../../catalog/catalog.js';
import { ACCOUNT, type CatalogObject, type Warehouse } from '../../catalog/objects.js';
import { isStarted, type Task, type TaskGraph } from '../../catalog/pipelines.js';
import { Rights } from '../../catalog/rights.js';
import { findNode } from '../../compiler/binder/syntax-search.js';
import { invalidPropertyValue } from '../../errors/ddl.js';
import * as errors from '../../errors/pipelines.js';
import { SqlError, unsupported } from '../../errors/sql-error.js';
import type { Expr } from '../../sql/ast/expression.js';
import { formatName } from '../../sql/identifiers.js';
import { tryParseObjectName } from '../../sql/parse.js';
import type { Syntax } from '../../sql/walk.js';
import { parseJson, type VariantObject } from '../../types/variant/index.js';
import { parseSchedule } from './schedule.js';

const LIMITS = {
  SUSPEND_TASK_AFTER_NUM_FAILURES: { initial: 10, least: 0, most: Number.MAX_SAFE_INTEGER },
  TASK_AUTO_RETRY_ATTEMPTS: { initial: 0, least: 0, most: 30 },
  USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS: { initial: 30, least: 10, most: 604_800 },
  USER_TASK_TIMEOUT_MS: { initial: 3_600_000, least: 0, most: 604_800_000 },
};

/** A limit as the task or the nearest container sets it. Zero stands for the longest time. */
export function limitOf(catalog: Catalog, task: Task, name: keyof typeof LIMITS): number {
  const { initial, least, most } = LIMITS[name];
  const value = Math.min(Math.max(Number(catalog.inherited(task, name) ?? initial), least), most);
  return name === 'USER_TASK_TIMEOUT_MS' ? value || most : value;
}

const ROOT_SETTINGS = {
  ALLOW_OVERLAPPING_EXECUTION: 'an overlap policy',
  CONFIG: 'a config',
  OVERLAP_POLICY: 'an overlap policy',
  TASK_AUTO_RETRY_ATTEMPTS: 'automatic retries',
};

export const overlapPolicy = ({ properties }: Task): string =>
  String(properties.OVERLAP_POLICY ?? (properties.ALLOW_OVERLAPPING_EXECUTION ? 'ALLOW_CHILD_OVERLAP' : 'NO_OVERLAP'));

const fullName = (catalog: Catalog, task: Task): string => formatName(catalog.path(task));

export function parseConfig(text: string): VariantObject {
  try {
    const config = parseJson(text);
    if (config instanceof Map) return config;
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
  }
  throw errors.invalidConfig();
}

const CONDITION_FUNCTIONS = ['SYSTEM$GET_PREDECESSOR_RETURN_VALUE', 'SYSTEM$STREAM_HAS_DATA'];
const BRANCHING_FUNCTIONS = ['SYSTEM$PREDECESSORS_STATE', 'SYSTEM$TASK_COMPLETION_STATE'];
const CONVERSION = /^(TRY_)?TO_(BOOLEAN|CHAR|DECIMAL|DOUBLE|NUMBER|NUMERIC|VARCHAR)$/;

export function checkCondition(condition: Expr): void {
  const isForbidden = (node: Syntax): boolean => {
    if (node.kind !== 'call') return ['query', 'column', 'bind', 'variable'].includes(node.kind);
    const name = node.name.kind === 'name' ? node.name.parts.join('.') : '';
    if (BRANCHING_FUNCTIONS.includes(name)) throw unsupported(name, node.span);
    return !CONDITION_FUNCTIONS.includes(name) && !CONVERSION.test(name);
  };
  if (findNode(condition, isForbidden)) throw errors.invalidCondition(CONDITION_FUNCTIONS);
}

/** The warehouse that an object names. It is found by its name each time, so it may be replaced. */
export function warehouseOf(catalog: Catalog, object: Pick<CatalogObject, 'properties'>): Warehouse | undefined {
  const written = String(object.properties.WAREHOUSE ?? '');
  return catalog.find(ACCOUNT, 'warehouse', tryParseObjectName(written)?.join('.') ?? written);
}

export function checkWarehouse(catalog: Catalog, object: Pick<CatalogObject, 'properties'>): void {
  const { WAREHOUSE } = object.properties;
  if (WAREHOUSE !== undefined && !warehouseOf(catalog, object)) throw errors.nonexistentWarehouse(String(WAREHOUSE));
}

function checkProperties({ properties }: Task): void {
  if (properties.SCHEDULE !== undefined) parseSchedule(String(properties.SCHEDULE));
  if (properties.CONFIG !== undefined) parseConfig(String(properties.CONFIG));
  if (properties.AUTOCOMMIT === false) throw errors.manualCommit();
  for (const [name, { least, most }] of Object.entries(LIMITS)) {
    const value = Number(properties[name] ?? least);
    if (value < least || value > most) throw invalidPropertyValue(name, String(value));
  }
}

function checkFinalizer(catalog: Catalog, graph: TaskGraph, task: Task, root: Task): void {
  const name = fullName(catalog, task);
  const faults: [unknown, string][] = [
    [task.properties.SCHEDULE, `Task ${task.name} cannot have a schedule and be a finalizer task.`],
    [task.after.length, `Task ${name} cannot have predecessors as a finalizer task.`],
    [graph.children(task).length, `Task ${name} cannot have children as a finalizer task.`],
    [!graph.isRoot(root), `Task ${name} cannot finalize a non-root task ${fullName(catalog, root)}.`],
    [graph.finalizer(root)?.id !== task.id, `Finalize target ${root.name} already have finalizer.`],
  ];
  const fault = faults.find(([present]) => present);
  if (fault) throw errors.invalidFinalizer(fault[1]);
}

/** Checks a task as a CREATE or ALTER has left it. */
export function checkTask(catalog: Catalog, graph: TaskGraph, task: Task): void {
  checkProperties(task);
  for (const member of [task, ...graph.predecessors(task)]) {
    const root = graph.finalized(member);
    if (root) checkFinalizer(catalog, graph, member, root);
  }
  if (graph.isRoot(task)) return;
  if (task.properties.SCHEDULE !== undefined) throw errors.scheduledChild(task.name);
  if (graph.finalizer(task)) throw errors.rootHasFinalizer();
  for (const [name, setting] of Object.entries(ROOT_SETTINGS)) {
    if (name in task.properties) throw errors.onlyForRoot(fullName(catalog, task), setting);
  }
}

export function checkSuspended(catalog: Catalog, graph: TaskGraph, task: Task): void {
  const started = graph.roots(task).find(isStarted);
  if (started) throw errors.graphIsStarted(fullName(catalog, started));
}

/** What the owner needs for each run, since it may lose a privilege after the task has been resumed. */
export function checkOwner(catalog: Catalog, task: Task): void {
  const rights = new Rights(catalog, catalog.rolesOf(task.owner));
  const isServerless = task.properties.WAREHOUSE === undefined;
  for (const privilege of ['EXECUTE TASK', ...(isServerless ? ['EXECUTE MANAGED TASK'] : [])]) {
    if (!rights.holdsGlobally(privilege)) throw errors.ownerLacks(`${privilege} privilege`);
  }
  checkWarehouse(catalog, task);
  const warehouse = warehouseOf(catalog, task);
  if (warehouse && !rights.holds(warehouse, 'USAGE'))
    throw errors.ownerLacks("USAGE privilege on the task's warehouse");
}

/** Checks that a root can run, and with it each task of its graph exactly once. */
export function checkRunnable(catalog: Catalog, graph: TaskGraph, root: Task): void {
  const { SCHEDULE, WAREHOUSE, TARGET_COMPLETION_INTERVAL } = root.properties;
  if (root.condition && !(SCHEDULE ?? WAREHOUSE ?? TARGET_COMPLETION_INTERVAL)) {
    throw errors.noCompletionInterval(fullName(catalog, root));
  }
  checkOwner(catalog, root);
  const family = graph.family(root);
  for (const task of family) {
    const before = graph.predecessors(task);
    const outsider = before.find((other) => !family.includes(other));
    if (outsider) throw errors.unreachableTask(fullName(catalog, outsider));
    if (before.some((other) => graph.ancestry(other).includes(task))) throw errors.graphHasCycle(task.name);
  }
}
