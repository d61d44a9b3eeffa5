/** How each Snowflake type is held in DuckDB. This is the stored format: a change here needs a migration. */

import { type DataType, isTimestamp } from './data-type.js';

/**
 * DuckDB has no type with both year 9999 and nanoseconds, and none that keeps an offset, so such timestamps are
 * structs: `us` is the TIMESTAMP rounded down (UTC unless NTZ), `ns` the 0 to 999 nanoseconds left over, and `tz`
 * the offset in minutes. A NULL timestamp is a NULL struct, never a struct of NULLs.
 */
export const isStructTimestamp = (type: DataType): boolean =>
  isTimestamp(type) && (type.kind === 'timestamp_tz' || type.scale > 6);

export function storageType(type: DataType): string {
  switch (type.kind) {
    case 'number':
      return `DECIMAL(${type.precision},${type.scale})`;
    case 'float':
      return 'DOUBLE';
    case 'boolean':
      return 'BOOLEAN';
    case 'binary':
      return 'BLOB';
    case 'date':
      return 'DATE';
    case 'time':
      return 'BIGINT';
    case 'timestamp_ntz':
    case 'timestamp_ltz':
      return isStructTimestamp(type) ? 'STRUCT(us TIMESTAMP, ns SMALLINT)' : 'TIMESTAMP';
    case 'timestamp_tz':
      return 'STRUCT(us TIMESTAMP, ns SMALLINT, tz SMALLINT)';
    case 'interval':
      return 'HUGEINT';
    case 'vector':
      return type.element === 'int' ? 'INTEGER[]' : 'FLOAT[]';
    case 'text':
    case 'variant':
    case 'array':
    case 'object':
    case 'map':
    case 'null':
      return 'VARCHAR';
  }
}
