/** Session parameters: the defaults of a new Snowflake account, and the values that each takes. */

import { invalidParameterValue, unknownParameter } from '../errors/session.js';
import { unsupported } from '../errors/sql-error.js';
import { findZone } from './temporal/zone.js';

export const DEFAULT_PARAMETERS = {
  ABORT_DETACHED_QUERY: false,
  ACTIVE_PYTHON_PROFILER: '',
  AUTOCOMMIT: true,
  AUTOCOMMIT_API_SUPPORTED: true,
  BINARY_INPUT_FORMAT: 'HEX',
  BINARY_OUTPUT_FORMAT: 'HEX',
  CLIENT_ENABLE_LOG_INFO_STATEMENT_PARAMETERS: false,
  CLIENT_ENCRYPTION_KEY_SIZE: 128,
  CLIENT_MEMORY_LIMIT: 1536,
  CLIENT_METADATA_REQUEST_USE_CONNECTION_CTX: false,
  CLIENT_METADATA_USE_SESSION_DATABASE: false,
  CLIENT_PREFETCH_THREADS: 4,
  CLIENT_RESULT_CHUNK_SIZE: 160,
  CLIENT_RESULT_COLUMN_CASE_INSENSITIVE: false,
  CLIENT_SESSION_KEEP_ALIVE: false,
  CLIENT_SESSION_KEEP_ALIVE_HEARTBEAT_FREQUENCY: 3600,
  // Smaller batches arrive faster in the request itself.
  CLIENT_STAGE_ARRAY_BINDING_THRESHOLD: 2_000_000,
  CLIENT_TELEMETRY_ENABLED: false,
  CLIENT_TIMESTAMP_TYPE_MAPPING: 'TIMESTAMP_LTZ',
  CSV_TIMESTAMP_FORMAT: '',
  DATE_INPUT_FORMAT: 'AUTO',
  DATE_OUTPUT_FORMAT: 'YYYY-MM-DD',
  DEFAULT_NULL_ORDERING: 'LAST',
  ENABLE_UNLOAD_PHYSICAL_TYPE_OPTIMIZATION: true,
  ENABLE_UNREDACTED_QUERY_SYNTAX_ERROR: false,
  ERROR_ON_NONDETERMINISTIC_MERGE: true,
  ERROR_ON_NONDETERMINISTIC_UPDATE: false,
  GEOGRAPHY_OUTPUT_FORMAT: 'GeoJSON',
  GEOMETRY_OUTPUT_FORMAT: 'GeoJSON',
  GO_QUERY_RESULT_FORMAT: 'ARROW',
  HYBRID_TABLE_LOCK_TIMEOUT: 3600,
  JDBC_ENABLE_PUT_GET: true,
  JDBC_QUERY_RESULT_FORMAT: 'ARROW',
  JDBC_TREAT_DECIMAL_AS_INT: true,
  JDBC_TREAT_TIMESTAMP_NTZ_AS_UTC: false,
  JDBC_USE_SESSION_TIMEZONE: true,
  JSON_INDENT: 2,
  JS_TREAT_INTEGER_AS_BIGINT: false,
  LOCK_TIMEOUT: 43_200,
  LOG_LEVEL: 'OFF',
  METRIC_LEVEL: 'NONE',
  MULTI_STATEMENT_COUNT: 1,
  NOORDER_SEQUENCE_AS_DEFAULT: true,
  ODBC_QUERY_RESULT_FORMAT: 'ARROW',
  ODBC_TREAT_DECIMAL_AS_INT: false,
  PYTHON_CONNECTOR_QUERY_RESULT_FORMAT: 'ARROW',
  PYTHON_PROFILER_MODULES: '',
  PYTHON_PROFILER_TARGET_STAGE: '',
  QUERY_TAG: '',
  QUOTED_IDENTIFIERS_IGNORE_CASE: false,
  ROWS_PER_RESULTSET: 0,
  S3_STAGE_VPCE_DNS_NAME: '',
  SEARCH_PATH: '$current, $public',
  SIMULATED_DATA_SHARING_CONSUMER: '',
  STATEMENT_QUEUED_TIMEOUT_IN_SECONDS: 0,
  STATEMENT_TIMEOUT_IN_SECONDS: 172_800,
  STRICT_JSON_OUTPUT: false,
  TIMESTAMP_DAY_IS_ALWAYS_24H: false,
  TIMESTAMP_INPUT_FORMAT: 'AUTO',
  TIMESTAMP_LTZ_OUTPUT_FORMAT: '',
  TIMESTAMP_NTZ_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF3',
  TIMESTAMP_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM',
  TIMESTAMP_TYPE_MAPPING: 'TIMESTAMP_NTZ',
  TIMESTAMP_TZ_OUTPUT_FORMAT: '',
  TIMEZONE: 'America/Los_Angeles',
  TIME_INPUT_FORMAT: 'AUTO',
  TIME_OUTPUT_FORMAT: 'HH24:MI:SS',
  TRACE_LEVEL: 'OFF',
  TRANSACTION_ABORT_ON_ERROR: false,
  TRANSACTION_DEFAULT_ISOLATION_LEVEL: 'READ COMMITTED',
  TWO_DIGIT_CENTURY_START: 1970,
  UNSUPPORTED_DDL_ACTION: 'ignore',
  USE_CACHED_RESULT: true,
  WEEK_OF_YEAR_POLICY: 0,
  WEEK_START: 0,
  // Undocumented switches that Snowpark's test fixtures set. They change nothing here.
  ENABLE_DEFAULT_PYTHON_ARTIFACT_REPOSITORY: false,
  ENABLE_EXTRACTION_PUSHDOWN_EXTERNAL_PARQUET_FOR_COPY_PHASE_I: '',
  ENABLE_ROW_ACCESS_POLICY: true,
};

export type SessionParameters = Readonly<typeof DEFAULT_PARAMETERS>;
export type ParameterName = keyof SessionParameters;
export type ParameterValue = string | number | boolean;

/** From the least severe. */
export const LOG_LEVELS: readonly string[] = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'];

export const MAX_STATEMENT_TIMEOUT = 604_800;
const MAX_QUERY_TAG_LENGTH = 2000;

/** Inclusive bounds. Any other number need only not be negative. */
const RANGES: Partial<Record<ParameterName, readonly [number, number]>> = {
  CLIENT_PREFETCH_THREADS: [1, 10],
  CLIENT_RESULT_CHUNK_SIZE: [16, 160],
  CLIENT_SESSION_KEEP_ALIVE_HEARTBEAT_FREQUENCY: [900, 3600],
  JSON_INDENT: [0, 16],
  STATEMENT_TIMEOUT_IN_SECONDS: [0, MAX_STATEMENT_TIMEOUT],
  TWO_DIGIT_CENTURY_START: [1900, 2100],
  WEEK_OF_YEAR_POLICY: [0, 1],
  WEEK_START: [0, 7],
};

const RESULT_FORMATS = ['ARROW', 'JSON'];
const SPATIAL_FORMATS = ['GeoJSON', 'WKT', 'WKB', 'EWKT', 'EWKB'];

/** Given in any letter case, and kept as written here. */
const CHOICES: Partial<Record<ParameterName, readonly string[]>> = {
  BINARY_INPUT_FORMAT: ['HEX', 'BASE64', 'UTF8', 'UTF-8'],
  BINARY_OUTPUT_FORMAT: ['HEX', 'BASE64'],
  CLIENT_TIMESTAMP_TYPE_MAPPING: ['TIMESTAMP_LTZ', 'TIMESTAMP_NTZ'],
  DEFAULT_NULL_ORDERING: ['FIRST', 'LAST'],
  GEOGRAPHY_OUTPUT_FORMAT: SPATIAL_FORMATS,
  GEOMETRY_OUTPUT_FORMAT: SPATIAL_FORMATS,
  GO_QUERY_RESULT_FORMAT: RESULT_FORMATS,
  JDBC_QUERY_RESULT_FORMAT: RESULT_FORMATS,
  LOG_LEVEL: [...LOG_LEVELS, 'OFF'],
  METRIC_LEVEL: ['ALL', 'NONE'],
  ODBC_QUERY_RESULT_FORMAT: RESULT_FORMATS,
  PYTHON_CONNECTOR_QUERY_RESULT_FORMAT: RESULT_FORMATS,
  TIMESTAMP_TYPE_MAPPING: ['TIMESTAMP_LTZ', 'TIMESTAMP_NTZ', 'TIMESTAMP_TZ'],
  TRACE_LEVEL: ['ALWAYS', 'ON_EVENT', 'OFF'],
  TRANSACTION_DEFAULT_ISOLATION_LEVEL: ['READ COMMITTED'],
  UNSUPPORTED_DDL_ACTION: ['ignore', 'fail'],
};

/** Any value but the default would change results in a way that Quinzee does not. */
const FIXED: ReadonlySet<ParameterName> = new Set([
  'ACTIVE_PYTHON_PROFILER',
  'ROWS_PER_RESULTSET',
  'SEARCH_PATH',
  'SIMULATED_DATA_SHARING_CONSUMER',
  'UNSUPPORTED_DDL_ACTION',
]);

export const isParameter = (name: string): name is ParameterName => Object.hasOwn(DEFAULT_PARAMETERS, name);

function readBoolean(value: unknown): boolean | undefined {
  const word = String(value).toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}

function readNumber(name: ParameterName, value: unknown): number | undefined {
  const [low, high] = RANGES[name] ?? [0, Number.MAX_SAFE_INTEGER];
  const number = /^\d+$/.test(String(value)) ? Number(value) : Number.NaN;
  return number >= low && number <= high ? number : undefined;
}

function readText(name: ParameterName, value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  if (name === 'TIMEZONE') return findZone(value) ? value : undefined;
  if (name === 'QUERY_TAG') return value.length <= MAX_QUERY_TAG_LENGTH ? value : undefined;
  const choices = CHOICES[name];
  return choices ? choices.find((choice) => choice.toUpperCase() === value.toUpperCase()) : value;
}

function read(name: ParameterName, value: unknown): ParameterValue | undefined {
  const type = typeof DEFAULT_PARAMETERS[name];
  if (type === 'boolean') return readBoolean(value);
  return type === 'number' ? readNumber(name, value) : readText(name, value);
}

/** The value as the parameter holds it. An unknown name, or a value that the parameter does not take, is an error. */
export function parameterValue(name: string, given: unknown): ParameterValue {
  if (!isParameter(name)) throw unknownParameter(name);
  const value = read(name, given);
  if (value === undefined) throw invalidParameterValue(name, given);
  if (FIXED.has(name) && value !== DEFAULT_PARAMETERS[name]) throw unsupported(`${name} = ${value}`);
  return value;
}

/** The parameters among a client's settings or an object's properties, which hold much else. */
export function parametersAmong(settings: Readonly<Record<string, unknown>>): Partial<SessionParameters> {
  const known = Object.entries(settings)
    .map(([name, value]) => [name.toUpperCase(), value] as const)
    .filter(([name, value]) => isParameter(name) && value !== null);
  return Object.fromEntries(known.map(([name, value]) => [name, parameterValue(name, value)]));
}
