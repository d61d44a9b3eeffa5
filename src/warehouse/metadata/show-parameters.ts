/** SHOW PARAMETERS of a database, schema, table, routine, task or warehouse. */

import { KINDS, keywordOf } from '../../catalog/kinds.js';
import type { PropertyValue } from '../../catalog/objects.js';
import { listing, type Request } from './listing.js';

const PARAMETERS: readonly (readonly [name: string, initial: PropertyValue, description: string])[] = [
  ['DATA_RETENTION_TIME_IN_DAYS', 1, 'Days for which changed and deleted data is kept.'],
  ['DEFAULT_DDL_COLLATION', '', 'Collation of new text columns that state none.'],
  ['LOG_LEVEL', 'OFF', 'Lowest severity of the log messages that are kept.'],
  ['MAX_CONCURRENCY_LEVEL', 8, 'Statements that a warehouse runs at once.'],
  ['MAX_DATA_EXTENSION_TIME_IN_DAYS', 14, 'Days by which retention is extended for a stream.'],
  ['METRIC_LEVEL', 'NONE', 'Whether metrics are kept.'],
  ['STATEMENT_QUEUED_TIMEOUT_IN_SECONDS', 0, 'Seconds for which a statement may wait for a warehouse.'],
  ['STATEMENT_TIMEOUT_IN_SECONDS', 172_800, 'Seconds for which a statement may run.'],
  ['SUSPEND_TASK_AFTER_NUM_FAILURES', 10, 'Failed runs in a row after which a task is suspended.'],
  ['TASK_AUTO_RETRY_ATTEMPTS', 0, 'Times that a failed task graph is tried again.'],
  ['TRACE_LEVEL', 'OFF', 'Whether trace events are kept.'],
  ['USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS', 30, 'Least seconds between the runs of a triggered task.'],
  ['USER_TASK_TIMEOUT_MS', 3_600_000, 'Milliseconds for which a task may run.'],
];

function settings({ within, env }: Request) {
  const levels = env.resolver.catalog.lineage(within);
  return PARAMETERS.filter(([name]) => name in KINDS[within.kind].properties).map(([name, initial, description]) => {
    const level = levels.findLast(({ properties }) => name in properties);
    return { name, initial, description, level, value: level?.properties[name] ?? initial };
  });
}

export const parameters = listing({
  level: 'table',
  items: settings,
  layout: {
    key: (item) => item.name,
    value: (item) => String(item.value),
    default: (item) => String(item.initial),
    level: (item) => (item.level ? keywordOf(item.level) : ''),
    description: (item) => item.description,
    type: (item) => (typeof item.initial === 'number' ? 'NUMBER' : 'STRING'),
  },
});
