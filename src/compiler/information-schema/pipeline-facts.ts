/** How SHOW, GET_DDL and the history functions put streams, tasks, dynamic tables and pipes into words. */

import { type CatalogObject, type PropertyValue, textProperty } from '../../catalog/objects.js';
import { type DynamicTable, isStarted, type Pipe, type Stream, type Task, TaskGraph } from '../../catalog/pipelines.js';
import { formatName, quoteIfNeeded, quoteString } from '../../sql/identifiers.js';
import type { Environment } from '../environment.js';
import { commentOf, created, databaseOf, nameOf, ownerOf, schemaOf } from './facts.js';
import type { Layout } from './layout.js';

export const fullName = (object: CatalogObject, { resolver }: Environment): string => formatName(resolver.path(object));

export const graphAround = (task: Task, { resolver }: Environment): TaskGraph =>
  new TaskGraph(resolver.catalog, task.parent);

export const predecessorNames = (task: Task, env: Environment): string[] =>
  graphAround(task, env)
    .predecessors(task)
    .map((other) => fullName(other, env));

/** The columns that SHOW TASKS and TASK_DEPENDENTS share. */
export const TASK_SUMMARY: Layout<Task> = {
  created_on: created,
  name: nameOf,
  database_name: databaseOf,
  schema_name: schemaOf,
  owner: ownerOf,
  comment: (task) => commentOf(task) ?? '',
  warehouse: (task) => textProperty(task, 'WAREHOUSE'),
  schedule: (task) => textProperty(task, 'SCHEDULE'),
  predecessors: (task, env) => JSON.stringify(predecessorNames(task, env), null, 2),
  state: (task) => (isStarted(task) ? 'started' : 'suspended'),
  definition: (task) => task.body,
  condition: (task) => task.condition,
};

const UNQUOTED = ['WAREHOUSE', 'INITIALIZATION_WAREHOUSE', 'REFRESH_MODE', 'INITIALIZE'];

const settingText = (name: string, value: PropertyValue): string =>
  typeof value === 'string' && !UNQUOTED.includes(name) ? quoteString(value) : String(value);

/** Each of an object's properties as CREATE takes it. */
const settings = ({ properties }: CatalogObject, equals: string): string[] =>
  Object.entries(properties).map(([name, value]) =>
    name === 'CLUSTER_BY' ? `cluster by (${value})` : `${name.toLowerCase()}${equals}${settingText(name, value)}`,
  );

export function streamText(stream: Stream, name: string, env: Environment): string {
  const source = env.resolver.catalog.record(stream.source);
  const sourceName = source?.parent === stream.parent ? quoteIfNeeded(source.name) : source && fullName(source, env);
  const head = `create or replace stream ${name} on ${stream.sourceKind} ${sourceName ?? '"<dropped>"'}`;
  return `${[head, ...settings(stream, ' = ')].join(' ')};`;
}

export function taskText(task: Task, name: string, env: Environment): string {
  const after = predecessorNames(task, env);
  const root = graphAround(task, env).finalized(task);
  const clauses = [
    ...settings(task, '='),
    root && `finalize=${fullName(root, env)}`,
    after.length > 0 && `after ${after.join(', ')}`,
    task.condition && `when ${task.condition}`,
  ];
  return `${[`create or replace task ${name}`, ...clauses.filter(Boolean), `as ${task.body}`].join('\n\t')};`;
}

export function dynamicTableText(table: DynamicTable, name: string): string {
  const head = `create or replace ${table.transient ? 'transient ' : ''}dynamic table ${name}`;
  const columns = table.columns.map((column) => `\t${quoteIfNeeded(column.name)}`).join(',\n');
  return `${head}(\n${columns}\n) ${settings(table, ' = ').join(' ')}\n as ${table.dynamic.query};`;
}

export const pipeText = (pipe: Pipe, name: string): string =>
  `${[`create or replace pipe ${name}`, ...settings(pipe, '='), `as ${pipe.definition}`].join(' ')};`;
