/** SHOW and DESCRIBE of streams, tasks, dynamic tables and pipes. */

import { type CatalogObject, textProperty } from '../../catalog/objects.js';
import {
  type DynamicTable,
  hasLapsed,
  hasLostSource,
  isDynamic,
  type Pipe,
  type Stream,
  staleAfter,
  type Task,
} from '../../catalog/pipelines.js';
import type { Environment } from '../../compiler/environment.js';
import { bytesOf, clusteringKey, isReclustered, rowCountOf } from '../../compiler/information-schema/facts.js';
import {
  instant,
  type Layout,
  nulls,
  onOff,
  pick,
  trueFalse,
  whole,
} from '../../compiler/information-schema/layout.js';
import {
  fullName,
  graphAround,
  predecessorNames,
  TASK_SUMMARY,
} from '../../compiler/information-schema/pipeline-facts.js';
import { countRows } from '../../compiler/information-schema/statistics.js';
import { overlapPolicy } from '../pipelines/task-rules.js';
import { common, type Listing, listing, terse } from './listing.js';

const property = (name: string) => (object: CatalogObject) => textProperty(object, name);

function sourceName(id: number, env: Environment): string {
  const source = env.resolver.catalog.record(id);
  const isShown = source && env.resolver.catalog.isLive(source) && env.resolver.sees(source);
  return isShown ? fullName(source, env) : 'No privilege or table dropped';
}

export const STREAM: Layout<Stream> = {
  ...common('created_on name database_name schema_name owner comment'),
  table_name: (stream, env) => sourceName(stream.source, env),
  source_type: (stream) => (stream.sourceKind === 'table' ? 'Table' : 'View'),
  base_tables: (stream, env) => stream.tables.map((id) => sourceName(id, env)).join(', '),
  type: 'DELTA',
  stale: (stream, { resolver: { catalog } }) =>
    trueFalse(hasLostSource(catalog, stream) || hasLapsed(catalog, stream, catalog.now())),
  mode: (stream) => (stream.properties.APPEND_ONLY ? 'APPEND_ONLY' : 'DEFAULT'),
  stale_after: instant((stream, { resolver: { catalog } }) =>
    hasLostSource(catalog, stream) ? null : staleAfter(catalog, stream),
  ),
  invalid_reason: 'N/A',
  ...common('owner_role_type'),
};

function relationsOf(task: Task, env: Environment): string {
  const graph = graphAround(task, env);
  const [root, finalizer] = [graph.finalized(task), graph.finalizer(task)];
  return JSON.stringify({
    FinalizedRootTask: root && fullName(root, env),
    Predecessors: predecessorNames(task, env),
    FinalizerTask: finalizer && fullName(finalizer, env),
  });
}

const isRoot = (task: Task, env: Environment): boolean => graphAround(task, env).isRoot(task);

export const TASK: Layout<Task> = {
  ...pick(TASK_SUMMARY, 'created_on name'),
  id: (task) => task.uuid,
  ...TASK_SUMMARY,
  allow_overlapping_execution: (task, env) =>
    isRoot(task, env) ? trueFalse(overlapPolicy(task) === 'ALLOW_CHILD_OVERLAP') : 'null',
  error_integration: 'null',
  last_committed_on: instant((task) => task.version?.time),
  last_suspended_on: instant((task) => task.suspension?.time),
  ...common('owner_role_type'),
  config: property('CONFIG'),
  task_relations: relationsOf,
  last_suspended_reason: (task) => task.suspension?.reason,
  success_integration: 'null',
  scheduling_mode: null,
  target_completion_interval: property('TARGET_COMPLETION_INTERVAL'),
  execute_as_user: null,
  overlap_policy: (task, env) => (isRoot(task, env) ? overlapPolicy(task) : null),
};

const isAutomatic = ({ properties }: DynamicTable): boolean => (properties.REFRESH_MODE ?? 'AUTO') === 'AUTO';

const DYNAMIC_TABLE: Layout<DynamicTable> = {
  ...common('created_on name database_name schema_name'),
  cluster_by: (table) => clusteringKey(table) ?? '',
  rows: whole(rowCountOf),
  bytes: whole(bytesOf),
  ...common('owner'),
  target_lag: property('TARGET_LAG'),
  scheduler: property('SCHEDULER'),
  refresh_mode: (table) => (isAutomatic(table) ? 'FULL' : textProperty(table, 'REFRESH_MODE')),
  refresh_mode_reason: (table) => (isAutomatic(table) ? 'Quinzee always refreshes in full.' : null),
  warehouse: property('WAREHOUSE'),
  ...common('comment'),
  text: (table) => table.dynamic.text,
  automatic_clustering: (table) => onOff(isReclustered(table)),
  scheduling_state: (table) => (table.dynamic.suspended ? 'SUSPENDED' : 'ACTIVE'),
  last_suspended_on: instant((table) => table.dynamic.suspendedAt),
  is_clone: (table) => trueFalse(table.dynamic.cloned),
  is_replica: 'false',
  is_iceberg: 'false',
  data_timestamp: instant((table) => table.dynamic.dataTime),
  ...common('owner_role_type'),
  ...nulls('immutable_where execute_as_user'),
  initialization_warehouse: property('INITIALIZATION_WAREHOUSE'),
};

export const PIPE: Layout<Pipe> = {
  ...common('created_on name database_name schema_name'),
  definition: (pipe) => pipe.definition,
  ...common('owner'),
  notification_channel: null,
  ...common('comment'),
  ...nulls('integration pattern error_integration'),
  ...common('owner_role_type'),
  invalid_reason: null,
  kind: 'STAGE',
};

export const PIPELINE_LISTINGS: Readonly<Record<string, Listing>> = {
  streams: listing<Stream>({
    level: 'schema',
    items: ({ env, within }) => env.resolver.list('stream', within),
    paged: true,
    terse: { ...terse('DELTA'), tableOn: (stream, env) => env.resolver.catalog.record(stream.source)?.name },
    layout: STREAM,
  }),
  tasks: listing<Task>({
    level: 'schema',
    items: ({ env, within, show }) =>
      env.resolver.list('task', within).filter((task) => !show.rootOnly || isRoot(task, env)),
    paged: true,
    terse: { ...terse(null), schedule: property('SCHEDULE') },
    layout: TASK,
  }),
  'dynamic tables': listing<DynamicTable>({
    level: 'schema',
    items: ({ env, within }) => env.resolver.list('table', within).filter(isDynamic),
    prepare: (tables, env) => countRows(env, tables),
    paged: true,
    layout: DYNAMIC_TABLE,
  }),
  pipes: listing<Pipe>({
    level: 'schema',
    items: ({ env, within }) => env.resolver.list('pipe', within),
    layout: PIPE,
  }),
};
