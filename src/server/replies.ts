/** The shapes of Snowflake's replies. A failed statement is an HTTP success, or drivers would send it again. */

import type { Result, StatementType } from '../connection/connection.js';
import { eachRow } from '../connection/rows.js';
import type { SqlError } from '../errors/sql-error.js';
import { MAX_TEXT_LENGTH } from '../types/data-type.js';
import type { ParameterName, SessionParameters } from '../types/parameters.js';
import { type Driver, driverOf } from './drivers.js';
import { type Json, jsonReply, type Reply, type Request } from './http.js';
import type { ResultFormat } from './results/chunks.js';
import { rowType } from './results/row-type.js';
import type { ScriptResult } from './script.js';

const STATEMENT_TYPE_IDS: Record<StatementType, number> = {
  select: 0x1000,
  insert: 0x3100,
  update: 0x3200,
  delete: 0x3300,
  merge: 0x3400,
  multiInsert: 0x3500,
  session: 0x4100,
  use: 0x4300,
  show: 0x4400,
  describe: 0x4500,
  transaction: 0x5000,
  ddl: 0x6000,
  call: 0x9000,
  copy: 0x3600,
  unload: 0x3700,
  list: 0x4701,
  get: 0x7101,
  put: 0x7102,
  remove: 0x7103,
};
const SCRIPT_TYPE_ID = 0xa000;
/** The only DDL whose rows JDBC hands over. */
const NEW_TOKEN_TYPE_ID = 0x6244;

/** Those that drivers act on. Node reads them afresh from each result. */
const CLIENT_PARAMETERS: readonly ParameterName[] = [
  'AUTOCOMMIT',
  'BINARY_OUTPUT_FORMAT',
  'CLIENT_PREFETCH_THREADS',
  'CLIENT_SESSION_KEEP_ALIVE',
  'CLIENT_SESSION_KEEP_ALIVE_HEARTBEAT_FREQUENCY',
  'CLIENT_STAGE_ARRAY_BINDING_THRESHOLD',
  'CLIENT_TELEMETRY_ENABLED',
  'DATE_OUTPUT_FORMAT',
  'JS_TREAT_INTEGER_AS_BIGINT',
  'TIMESTAMP_LTZ_OUTPUT_FORMAT',
  'TIMESTAMP_NTZ_OUTPUT_FORMAT',
  'TIMESTAMP_OUTPUT_FORMAT',
  'TIMESTAMP_TZ_OUTPUT_FORMAT',
  'TIMEZONE',
  'TIME_OUTPUT_FORMAT',
];

/** By this Snowpark knows a VARCHAR that was declared without a length. */
const LONGEST_TEXT = { name: 'VARCHAR_AND_BINARY_MAX_SIZE_IN_RESULT', value: MAX_TEXT_LENGTH };

/** JDBC alone reads these, and fails on a large result without the first two. */
const JDBC_PARAMETERS: readonly ParameterName[] = [
  'CLIENT_MEMORY_LIMIT',
  'CLIENT_RESULT_CHUNK_SIZE',
  'CLIENT_METADATA_REQUEST_USE_CONNECTION_CTX',
  'CLIENT_METADATA_USE_SESSION_DATABASE',
  'CLIENT_RESULT_COLUMN_CASE_INSENSITIVE',
  'CLIENT_TIMESTAMP_TYPE_MAPPING',
  'JDBC_ENABLE_PUT_GET',
  'JDBC_TREAT_DECIMAL_AS_INT',
  'JDBC_TREAT_TIMESTAMP_NTZ_AS_UTC',
  'JDBC_USE_SESSION_TIMEZONE',
];

export const success = (data: Json | null = null): Reply =>
  jsonReply({ success: true, code: null, message: null, data });

export const failure = ({ code, message, sqlState, span }: SqlError, queryId?: string): Reply =>
  jsonReply({
    success: false,
    code,
    message,
    data: { errorCode: code, sqlState, queryId, line: span?.line ?? -1, pos: span?.column ?? -1 },
  });

/** Go waits for a statement that runs in the background only while it gets the second code. */
export const inProgress = (queryId: string, isAsync: boolean): Reply =>
  jsonReply({
    success: true,
    code: isAsync ? '333334' : '333333',
    message: `${isAsync ? 'Asynchronous' : 'Query'} execution in progress.`,
    data: { queryId, getResultUrl: `/queries/${queryId}/result` },
  });

export function clientParameters(request: Request, parameters: SessionParameters): Json[] {
  const names = driverOf(request) === 'jdbc' ? [...CLIENT_PARAMETERS, ...JDBC_PARAMETERS] : CLIENT_PARAMETERS;
  return [...names.map((name) => ({ name, value: parameters[name] })), LONGEST_TEXT];
}

/**
 * Every driver reads JSON, and needs it for the counts of DML. Python needs Arrow for pandas. From JSON, Go misreads
 * times before 1970 and looks for the counts of DML that was only described; it reads no VECTOR from Arrow.
 */
export function resultFormat(driver: Driver, result: Result, isDescribed: boolean): ResultFormat {
  const { parameters, columns } = result;
  const hasData = result.statementType === 'select' || (result.statementType === 'call' && !('children' in result));
  const wantsArrow =
    driver === 'go'
      ? parameters.GO_QUERY_RESULT_FORMAT === 'ARROW' && columns.every(({ type }) => type.kind !== 'vector')
      : driver.startsWith('python') && parameters.PYTHON_CONNECTOR_QUERY_RESULT_FORMAT === 'ARROW';
  return (hasData && wantsArrow) || (driver === 'go' && isDescribed) ? 'arrow' : 'json';
}

/** Drivers and the SQL API have different names for the rows that an UPDATE joined more than once. */
export function changeStats({ changes, statementType, rows }: Result, duplicates: string): Json | undefined {
  if (!changes) return undefined;
  const [[, multiJoined = 0] = []] = statementType === 'update' ? eachRow(rows) : [];
  return {
    numRowsInserted: changes.inserted,
    numRowsUpdated: changes.updated,
    numRowsDeleted: changes.deleted,
    [duplicates]: Number(multiJoined),
  };
}

const typeIdOf = ({ statementType, columns }: Result): number =>
  statementType === 'ddl' && columns[1]?.name === 'token_secret'
    ? NEW_TOKEN_TYPE_ID
    : STATEMENT_TYPE_IDS[statementType];

const scriptFields = ({ children }: ScriptResult): Json => ({
  statementTypeId: SCRIPT_TYPE_ID,
  ...(children.length > 0 && {
    resultIds: children.map((child) => child.queryId).join(','),
    resultTypes: children.map((child) => STATEMENT_TYPE_IDS[child.statementType]).join(','),
  }),
});

/** All of a result but its rows. */
export function describeResult(request: Request, result: Result | ScriptResult): Json {
  const { queryId, columns, rows, parameters } = result;
  return {
    queryId,
    rowtype: rowType(columns),
    total: rows.count,
    returned: rows.count,
    statementTypeId: typeIdOf(result),
    version: 1,
    parameters: clientParameters(request, parameters),
    stats: changeStats(result, 'numDmlDuplicates'),
    ...('children' in result && scriptFields(result)),
  };
}
