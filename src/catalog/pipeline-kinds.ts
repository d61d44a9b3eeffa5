/** The privileges and properties of streams, tasks, dynamic tables and pipes. */

import type { KindDescription } from './kinds.js';

const SIZES = ['XSMALL', 'X-SMALL', 'SMALL', 'MEDIUM', 'LARGE', 'XLARGE', 'X-LARGE', 'XXLARGE', 'X2LARGE', '2X-LARGE'];

/** What an account, database or schema sets for the tasks inside it. */
export const TASK_DEFAULTS = {
  SERVERLESS_TASK_MAX_STATEMENT_SIZE: SIZES,
  SERVERLESS_TASK_MIN_STATEMENT_SIZE: SIZES,
  SUSPEND_TASK_AFTER_NUM_FAILURES: 'count',
  TASK_AUTO_RETRY_ATTEMPTS: 'count',
  USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE: SIZES,
  USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS: 'count',
  USER_TASK_TIMEOUT_MS: 'count',
} as const;

type Properties = KindDescription['properties'];

export const pipelineKinds = (logging: Properties, table: Properties) =>
  ({
    stream: {
      keyword: 'STREAM',
      parent: 'schema',
      namespace: 'table',
      privileges: ['SELECT'],
      properties: { APPEND_ONLY: 'boolean', INSERT_ONLY: ['FALSE'], SHOW_INITIAL_ROWS: 'boolean' },
    },
    task: {
      keyword: 'TASK',
      parent: 'schema',
      privileges: ['APPLYBUDGET', 'MONITOR', 'OPERATE'],
      properties: {
        ...TASK_DEFAULTS,
        ...logging,
        ALLOW_OVERLAPPING_EXECUTION: 'boolean',
        CONFIG: 'text',
        FINALIZE: 'name',
        OVERLAP_POLICY: ['NO_OVERLAP', 'ALLOW_CHILD_OVERLAP', 'ALLOW_ALL_OVERLAP'],
        SCHEDULE: 'text',
        TARGET_COMPLETION_INTERVAL: 'text',
        WAREHOUSE: 'name',
      },
    },
    dynamicTable: {
      keyword: 'DYNAMIC TABLE',
      parent: 'schema',
      privileges: ['MONITOR', 'OPERATE', 'REFERENCES', 'SELECT'],
      properties: {
        ...table,
        INITIALIZATION_WAREHOUSE: 'name',
        INITIALIZE: ['ON_CREATE', 'ON_SCHEDULE'],
        LAG: 'text',
        REFRESH_MODE: ['AUTO', 'FULL', 'INCREMENTAL'],
        SCHEDULER: ['ENABLE', 'DISABLE'],
        TARGET_LAG: 'text',
        WAREHOUSE: 'name',
      },
    },
    pipe: {
      keyword: 'PIPE',
      parent: 'schema',
      privileges: ['APPLYBUDGET', 'MONITOR', 'OPERATE'],
      properties: { AUTO_INGEST: 'boolean', PIPE_EXECUTION_PAUSED: 'boolean' },
    },
  }) satisfies Record<string, KindDescription>;
