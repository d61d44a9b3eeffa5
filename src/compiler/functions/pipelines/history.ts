/** The table functions that list tasks, their runs, and the refreshes of dynamic tables. */

import { TaskGraph } from '../../../catalog/pipelines.js';
import { DAY, millisFromNanos } from '../../../common/durations.js';
import { formatName } from '../../../sql/identifiers.js';
import { OBJECT } from '../../../types/data-type.js';
import type { Timestamp } from '../../../types/value.js';
import { encodeVariant } from '../../../types/variant/index.js';
import type { Environment } from '../../environment.js';
import { instant, type Layout, NO_NUMBER, through, whole } from '../../information-schema/layout.js';
import { TASK_SUMMARY } from '../../information-schema/pipeline-facts.js';
import type { GraphRecord, RefreshRecord, RunRecord, RunState, TaskRecord } from '../../pipelines.js';
import type { Typed } from '../../values/typed.js';
import { type CallSite, type Entry, type TableResult, tableFunction } from '../entry.js';
import { listed, resultLimit, setting, timestamp } from '../history.js';
import { boolean, fixed, integer, named, text } from '../params.js';
import { objectIn, partsIn } from './shared.js';

const FAILURES: readonly RunState[] = ['FAILED', 'FAILED_AND_AUTO_SUSPENDED', 'CANCELLED', 'UPSTREAM_FAILED'];

function mayMonitor({ subject }: RunRecord, { resolver: { rights, catalog } }: Environment): boolean {
  const object = catalog.record(subject.id);
  if (rights.holdsGlobally('MONITOR EXECUTION')) return true;
  return object ? rights.holds(object, 'MONITOR') || rights.holds(object, 'OPERATE') : rights.roles.has(subject.owner);
}

interface Filter {
  readonly limit: Typed | undefined;
  readonly errorOnly?: Typed | undefined;
  readonly start?: number | undefined;
  readonly end?: number | undefined;
}

const millisecondsIn = (bound: Typed | undefined): number | undefined =>
  bound?.constant ? millisFromNanos((bound.constant as Timestamp).nanos) : undefined;

/** The latest first. */
function runs<T extends RunRecord>(layout: Layout<T>, all: readonly T[], filter: Filter, site: CallSite): TableResult {
  const { start = -Infinity, end = Infinity, errorOnly } = filter;
  const chosen = all
    .filter((run) => run.scheduledAt >= start && run.scheduledAt <= end && mayMonitor(run, site.env))
    .filter((run) => !errorOnly?.constant || FAILURES.includes(run.state))
    .sort((a, b) => a.scheduledAt - b.scheduledAt);
  return listed(layout, chosen.slice(-resultLimit(filter.limit, site)).reverse(), site);
}

/** Tests a part of the subject's full name, if the argument is given. */
function namePart(index: number, argument: Typed | undefined, site: CallSite): (run: RunRecord) => boolean {
  const wanted = argument && partsIn(argument, site).at(-1)?.toUpperCase();
  return ({ subject }) => wanted === undefined || subject.path[index]?.toUpperCase() === wanted;
}

const PLACE: Layout<RunRecord> = {
  DATABASE_NAME: ({ subject }) => subject.path[0],
  SCHEMA_NAME: ({ subject }) => subject.path[1],
};

const nameOf = ({ subject }: RunRecord): string | undefined => subject.path[2];

const times = <T extends RunRecord>(graphOf: (run: T) => GraphRecord): Layout<T> => ({
  SCHEDULED_TIME: instant((run) => run.scheduledAt),
  QUERY_START_TIME: instant((run) => run.startedAt),
  NEXT_SCHEDULED_TIME: instant((run) => graphOf(run).nextAt),
  COMPLETED_TIME: instant((run) => run.completedAt),
});

const IDENTITY: Layout<GraphRecord> = {
  ROOT_TASK_ID: (run) => run.rootId,
  GRAPH_VERSION: whole((run) => run.version),
  RUN_ID: whole((run) => run.runId),
};

const ATTEMPT: Layout<GraphRecord> = { ATTEMPT_NUMBER: whole((run) => run.attempt), CONFIG: (run) => run.config };

const GROUP: Layout<GraphRecord> = {
  GRAPH_RUN_GROUP_ID: (run) => run.group,
  BACKFILL_INFO: { type: OBJECT, read: () => null },
};

type TaskItem = TaskRecord & { readonly graph: GraphRecord };

const graphOf = ({ graph }: TaskItem): GraphRecord => graph;

const TASK_RUN: Layout<TaskItem> = {
  QUERY_ID: (run) => run.queryId,
  NAME: nameOf,
  ...PLACE,
  QUERY_TEXT: (run) => run.text,
  CONDITION_TEXT: (run) => run.condition,
  STATE: (run) => run.state,
  ERROR_CODE: (run) => run.error?.code,
  ERROR_MESSAGE: (run) => run.error?.message,
  ...times(graphOf),
  ...through(IDENTITY, graphOf),
  RETURN_VALUE: (run) => run.returnValue,
  SCHEDULED_FROM: ({ graph }) => graph.trigger,
  ...through(ATTEMPT, graphOf),
  QUERY_HASH: null,
  QUERY_HASH_VERSION: NO_NUMBER,
  QUERY_PARAMETERIZED_HASH: null,
  QUERY_PARAMETERIZED_HASH_VERSION: NO_NUMBER,
  ...through(GROUP, graphOf),
  SCHEDULED_BY_USER: ({ graph }) => graph.user,
};

const firstFailure = ({ tasks }: GraphRecord): TaskRecord | undefined =>
  tasks.find(({ state }) => FAILURES.includes(state));

const GRAPH_RUN: Layout<GraphRecord> = {
  ROOT_TASK_NAME: nameOf,
  ...PLACE,
  STATE: (run) => run.state,
  SCHEDULED_FROM: (run) => run.trigger,
  FIRST_ERROR_TASK_NAME: (run) => firstFailure(run)?.subject.path[2],
  FIRST_ERROR_CODE: (run) => firstFailure(run)?.error?.code,
  FIRST_ERROR_MESSAGE: (run) => firstFailure(run)?.error?.message,
  ...times((run: GraphRecord) => run),
  ...IDENTITY,
  ...ATTEMPT,
  ...GROUP,
};

function statistics({ rows }: RefreshRecord): string | undefined {
  if (!rows) return undefined;
  const counts = { numInsertedRows: rows.inserted, numDeletedRows: rows.deleted, numCopiedRows: 0 };
  return encodeVariant(new Map(Object.entries(counts).map(([name, count]) => [name, BigInt(count)]))) ?? undefined;
}

const REFRESH: Layout<RefreshRecord> = {
  NAME: nameOf,
  SCHEMA_NAME: ({ subject }) => subject.path[1],
  DATABASE_NAME: ({ subject }) => subject.path[0],
  STATE: (run) => run.state,
  STATE_CODE: (run) => run.error?.code ?? (run.state === 'SUCCEEDED' ? 'SUCCESS' : undefined),
  STATE_MESSAGE: (run) => run.error?.message,
  QUERY_ID: (run) => run.queryId,
  DATA_TIMESTAMP: instant((run) => run.scheduledAt),
  REFRESH_START_TIME: instant((run) => run.startedAt),
  REFRESH_END_TIME: instant((run) => run.completedAt),
  QUALIFIED_NAME: ({ subject }) => formatName(subject.path),
  STATISTICS: { type: OBJECT, read: statistics },
  REFRESH_ACTION: (run) => run.action,
  REFRESH_TRIGGER: (run) => run.trigger,
  TARGET_LAG_SEC: whole((run) => run.lagSeconds),
};

const LIMIT = setting('RESULT_LIMIT', integer);
const ERROR_ONLY = setting('ERROR_ONLY', boolean);

const taskHistory = tableFunction({
  names: ['TASK_HISTORY'],
  params: [
    setting('SCHEDULED_TIME_RANGE_START', timestamp),
    setting('SCHEDULED_TIME_RANGE_END', timestamp),
    LIMIT,
    setting('TASK_NAME', text),
    setting('DATABASE_NAME', text),
    setting('SCHEMA_NAME', text),
    ERROR_ONLY,
    setting('ROOT_TASK_ID', text),
  ],
  bind([start, end, limit, name, database, schema, errorOnly, root], site) {
    const tests = [database, schema, name].map((argument, i) => namePart(i, argument, site));
    const items = site.env.pipelines
      .graphRuns()
      .filter(({ rootId }) => !root || rootId === root.constant)
      .flatMap((graph) => graph.tasks.map((task) => ({ ...task, graph })))
      .filter((run) => tests.every((test) => test(run)));
    return runs(TASK_RUN, items, { limit, errorOnly, start: millisecondsIn(start), end: millisecondsIn(end) }, site);
  },
});

const graphHistory = (name: string, keep: (run: GraphRecord) => boolean): Entry =>
  tableFunction({
    names: [name],
    params: [LIMIT, setting('ROOT_TASK_NAME', text), ERROR_ONLY],
    bind([limit, root, errorOnly], site) {
      const items = site.env.pipelines
        .graphRuns()
        .filter(keep)
        .filter(namePart(2, root, site));
      return runs(GRAPH_RUN, items, { limit, errorOnly }, site);
    },
  });

const taskDependents = tableFunction({
  names: ['TASK_DEPENDENTS'],
  params: [named('TASK_NAME', fixed(text)), setting('RECURSIVE', boolean)],
  bind([name, recursive], site) {
    const { resolver } = site.env;
    const task = objectIn('task', name, site);
    const graph = new TaskGraph(resolver.catalog, task.parent);
    const family = recursive?.constant === false ? [task, ...graph.children(task)] : graph.family(task);
    const members = [...family, graph.finalizer(task) ?? []].flat().filter((member) => resolver.sees(member));
    const layout = Object.entries(TASK_SUMMARY).map(([column, read]) => [column.toUpperCase(), read]);
    return listed(Object.fromEntries(layout), members, site);
  },
});

const refreshHistory = tableFunction({
  names: ['DYNAMIC_TABLE_REFRESH_HISTORY'],
  params: [
    setting('DATA_TIMESTAMP_START', timestamp),
    setting('DATA_TIMESTAMP_END', timestamp),
    LIMIT,
    setting('NAME', text),
    setting('NAME_PREFIX', text),
    ERROR_ONLY,
  ],
  bind([first, last, limit, name, prefix, errorOnly], site) {
    const table = name && objectIn('table', name, site);
    const leading = String(prefix?.constant ?? '').toUpperCase();
    const items = site.env.pipelines
      .refreshes()
      .filter(({ subject }) => !table || subject.id === table.id)
      .filter(({ subject }) => formatName(subject.path).toUpperCase().startsWith(leading));
    const end = millisecondsIn(last) ?? site.env.resolver.catalog.now();
    return runs(REFRESH, items, { limit, errorOnly, start: millisecondsIn(first) ?? end - DAY, end }, site);
  },
});

export const runHistoryFunctions: readonly Entry[] = [
  taskHistory,
  graphHistory('CURRENT_TASK_GRAPHS', ({ completedAt }) => completedAt === undefined),
  graphHistory('COMPLETE_TASK_GRAPHS', ({ completedAt }) => completedAt !== undefined),
  taskDependents,
  refreshHistory,
];
