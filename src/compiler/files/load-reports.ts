/** How load history, and the rows that loads have rejected, are shown. */

import type { Table } from '../../catalog/objects.js';
import { DAY } from '../../common/durations.js';
import type { LoadRecord, RejectedRow } from '../../files/loads.js';
import type { Environment } from '../environment.js';
import { databaseOf, schemaOf } from '../information-schema/facts.js';
import { instant, type Layout, pick, through, whole } from '../information-schema/layout.js';

/** For VALIDATION_MODE and VALIDATE. */
export const REJECTED_ROW: Layout<RejectedRow> = {
  ERROR: ({ message }) => message,
  FILE: ({ file }) => file,
  LINE: whole(({ line }) => line),
  CHARACTER: whole(({ character }) => character),
  BYTE_OFFSET: whole(({ offset }) => offset),
  CATEGORY: ({ category }) => category,
  CODE: whole(({ code }) => Number(code)),
  SQL_STATE: ({ sqlState }) => sqlState,
  COLUMN_NAME: ({ column }) => column,
  ROW_NUMBER: whole(({ row }) => row),
  ROW_START_LINE: whole(({ startLine }) => startLine),
  REJECTED_RECORD: ({ record }) => record,
};

/** For COPY itself. */
export const LOAD_RESULT: Layout<LoadRecord> = {
  file: ({ name }) => name,
  status: ({ status }) => status,
  rows_parsed: whole(({ rowsParsed }) => rowsParsed),
  rows_loaded: whole(({ rowsLoaded }) => rowsLoaded),
  error_limit: whole(({ errorLimit }) => errorLimit),
  errors_seen: whole(({ errorsSeen }) => errorsSeen),
  first_error: ({ rejects }) => rejects[0]?.message,
  first_error_line: whole(({ rejects }) => rejects[0]?.line),
  first_error_character: whole(({ rejects }) => rejects[0]?.character),
  first_error_column_name: ({ rejects }) => rejects[0]?.column,
};

export interface TableLoad {
  readonly table: Table;
  readonly load: LoadRecord;
}

const HISTORY_MILLIS = 14 * DAY;

export const recentLoads = (table: Table, env: Environment): TableLoad[] =>
  env
    .loads(table)
    .filter(({ loadedAt }) => env.resolver.catalog.now() - loadedAt <= HISTORY_MILLIS)
    .map((load) => ({ table, load }));

const RESULT = through<TableLoad, LoadRecord>(LOAD_RESULT, ({ load }) => load);

/** Columns of COPY's result, under other names. */
const renamed = (names: Readonly<Record<string, string>>): Layout<TableLoad> =>
  Object.fromEntries(Object.entries(names).map(([name, original]) => [name, pick(RESULT, original)[original] ?? null]));

const LAST_LOAD_TIME = instant(({ load }: TableLoad) => load.loadedAt);
const COUNTS = renamed({ ROW_COUNT: 'rows_loaded', ROW_PARSED: 'rows_parsed' });
const FIRST_ERROR = renamed({ FIRST_ERROR_MESSAGE: 'first_error', FIRST_ERROR_LINE_NUMBER: 'first_error_line' });
const ERRORS = renamed({ ERROR_COUNT: 'errors_seen', ERROR_LIMIT: 'error_limit' });

export const LOAD_HISTORY: Layout<TableLoad> = {
  SCHEMA_NAME: ({ table }, env) => schemaOf(table, env),
  ...renamed({ FILE_NAME: 'file' }),
  TABLE_NAME: ({ table }) => table.name,
  LAST_LOAD_TIME,
  ...renamed({ STATUS: 'status' }),
  ...COUNTS,
  ...FIRST_ERROR,
  ...renamed({
    FIRST_ERROR_CHARACTER_POSITION: 'first_error_character',
    FIRST_ERROR_COL_NAME: 'first_error_column_name',
  }),
  ...ERRORS,
};

function pipePart({ load }: TableLoad, { resolver }: Environment, index: number): string | undefined {
  const pipe = load.pipe === undefined ? undefined : resolver.catalog.record(load.pipe);
  return pipe && resolver.sees(pipe) ? resolver.path(pipe)[index] : undefined;
}

const STATUSES = { LOADED: 'Loaded', PARTIALLY_LOADED: 'Partially loaded', LOAD_FAILED: 'Load failed' };

export const COPY_HISTORY: Layout<TableLoad> = {
  FILE_NAME: ({ load }) => load.path,
  STAGE_LOCATION: ({ load }) => (load.origin.includes('/') ? load.origin : `stages/${load.origin}/`),
  LAST_LOAD_TIME,
  ...COUNTS,
  FILE_SIZE: whole(({ load }) => load.size),
  ...FIRST_ERROR,
  ...renamed({
    FIRST_ERROR_CHARACTER_POS: 'first_error_character',
    FIRST_ERROR_COLUMN_NAME: 'first_error_column_name',
  }),
  ...ERRORS,
  STATUS: ({ load }) => STATUSES[load.status],
  TABLE_CATALOG_NAME: ({ table }, env) => databaseOf(table, env),
  TABLE_SCHEMA_NAME: ({ table }, env) => schemaOf(table, env),
  TABLE_NAME: ({ table }) => table.name,
  PIPE_CATALOG_NAME: (item, env) => pipePart(item, env, 0),
  PIPE_SCHEMA_NAME: (item, env) => pipePart(item, env, 1),
  PIPE_NAME: (item, env) => pipePart(item, env, 2),
  PIPE_RECEIVED_TIME: instant(({ load }) => (load.pipe === undefined ? null : load.loadedAt)),
};
