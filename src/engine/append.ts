/** Adds rows to a table on this thread. It costs a quarter of what an INSERT that reads them from JavaScript does. */

import type { Connection } from '@duckdb/node-bindings';
import { at } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import type { Value } from '../types/value.js';
import { duckdb } from './duckdb.js';
import { debug, translateFailure } from './failure.js';
import { logicalType } from './layout.js';
import { encodeColumn } from './raw-column.js';
import type { Sql } from './sql.js';
import { writeVector } from './vector.js';

/** Each column of a table, with no more rows than one chunk holds. */
export type Appended = readonly { readonly type: DataType; readonly values: readonly Value[] }[];

/** Commits all of the rows or none. */
export function append(connection: Connection, table: Sql, columns: Appended): void {
  const { length } = at(columns, 0).values;
  debug('-- %d rows appended to %s', length, table);
  try {
    const chunk = duckdb.create_data_chunk(columns.map(({ type }) => logicalType(type)));
    duckdb.data_chunk_set_size(chunk, length);
    for (const [i, { type, values }] of columns.entries()) {
      writeVector(duckdb.data_chunk_get_vector(chunk, i), encodeColumn(values, type));
    }
    const appender = duckdb.appender_create(connection, null, table);
    try {
      duckdb.append_data_chunk(appender, chunk);
      duckdb.appender_close_sync(appender);
    } catch (error) {
      // An appender would try again when it is collected.
      duckdb.appender_clear(appender);
      throw error;
    }
  } catch (error) {
    throw translateFailure(error);
  }
}
