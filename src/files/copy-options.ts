/** The options of COPY in both directions, and those that a stage or a table holds for it. */

import { FILE_FORMAT } from './format.js';
import { count, flag, matching, nested, oneOf, readOptions, refused, scalarText, text, texts } from './options.js';

/** What a stage's COPY_OPTIONS may hold. */
export const STORED_COPY_OPTIONS = {
  ON_ERROR: matching(/^(?:CONTINUE|ABORT_STATEMENT|SKIP_FILE(?:_[1-9]\d*%?)?)$/, 'ABORT_STATEMENT'),
  SIZE_LIMIT: count(Number.POSITIVE_INFINITY),
  PURGE: flag(),
  RETURN_FAILED_ONLY: flag(),
  ENFORCE_LENGTH: flag(true),
  TRUNCATECOLUMNS: flag(),
  FORCE: flag(),
};

export const COPY_OPTIONS = nested((options) => readOptions(STORED_COPY_OPTIONS, options));

export const FILE_CHOICE = { FILES: texts(), PATTERN: text() };

/** No cloud is ever contacted, so these change nothing. Their secrets are not kept. */
export const CLOUD_OPTIONS = {
  CREDENTIALS: nested(() => ({})),
  ENCRYPTION: nested(({ TYPE: type }) => ({ TYPE: (type && scalarText(type)?.toUpperCase()) ?? 'NONE' })),
  STORAGE_INTEGRATION: text(),
};

export const LOAD_OPTIONS = {
  ...FILE_CHOICE,
  ...STORED_COPY_OPTIONS,
  ...CLOUD_OPTIONS,
  FILE_FORMAT,
  MATCH_BY_COLUMN_NAME: oneOf('NONE', 'CASE_SENSITIVE', 'CASE_INSENSITIVE'),
  INCLUDE_METADATA: nested((options) =>
    Object.fromEntries(Object.entries(options).map(([name, value]) => [name, scalarText(value) ?? ''])),
  ),
  VALIDATION_MODE: matching(/^RETURN_(?:\d+_ROWS|ERRORS|ALL_ERRORS)$/, ''),
  LOAD_UNCERTAIN_FILES: flag(),
  CLUSTER_AT_INGEST_TIME: flag(),
  FILE_PROCESSOR: refused('FILE_PROCESSOR'),
  LOAD_MODE: refused('LOAD_MODE', oneOf('FULL_INGEST')),
};

export const UNLOAD_OPTIONS = {
  ...CLOUD_OPTIONS,
  FILE_FORMAT,
  HEADER: flag(),
  OVERWRITE: flag(),
  SINGLE: flag(),
  MAX_FILE_SIZE: count(16_777_216),
  INCLUDE_QUERY_ID: flag(),
  DETAILED_OUTPUT: flag(),
  VALIDATION_MODE: matching(/^RETURN_ROWS$/, ''),
};

export const DIRECTORY_OPTIONS = { ENABLE: flag(), AUTO_REFRESH: flag(), REFRESH_ON_CREATE: flag(true) };
