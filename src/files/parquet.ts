/** Opens a Parquet file for the engine, with each of its columns as the Snowflake type that holds it exactly. */

import { eachRow } from '../connection/rows.js';
import { quote, raw, type Sql, sql, stored } from '../engine/sql.js';
import { notParquet } from '../errors/files.js';
import { fail, unsupported } from '../errors/sql-error.js';
import {
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  FLOAT,
  INTEGER,
  numberType,
  TIME,
  timestampType,
  VARCHAR,
} from '../types/data-type.js';
import type { ParquetFormat } from './format.js';
import { type OpenedFile, readerColumn, type ScanField, type Workbench } from './scan.js';

type Conversion = Pick<ScanField, 'type' | 'sql' | 'json'>;

const UNTYPED = '"NULL"';

const AS_STORED: Readonly<Record<string, DataType>> = {
  BOOLEAN,
  DATE,
  VARCHAR,
  FLOAT,
  DOUBLE: FLOAT,
  UUID: VARCHAR,
  BLOB: BINARY,
  [UNTYPED]: VARCHAR,
};

/** An instant has a time zone only if the format heeds logical types. Otherwise it is its time in UTC. */
function timestamp(column: Sql, engineType: string, format: ParquetFormat): Conversion {
  const isInstant = /TZ|ZONE/.test(engineType) && (format.USE_LOGICAL_TYPE || format.USE_VECTORIZED_SCANNER);
  const kind = isInstant ? 'timestamp_ltz' : 'timestamp_ntz';
  if (!engineType.endsWith('_NS'))
    return { type: timestampType(kind, 6), sql: sql`make_timestamp(epoch_us(${column}))` };
  const spare = sql`((epoch_ns(${column}) % 1000 + 1000) % 1000)`;
  const parts = sql`{us: make_timestamp((epoch_ns(${column}) - ${spare}) // 1000), ns: ${spare}::SMALLINT}`;
  return { type: timestampType(kind), sql: sql`CASE WHEN ${column} IS NOT NULL THEN ${parts} END` };
}

function conversion(column: Sql, engineType: string, format: ParquetFormat): Conversion {
  if (/^(?:STRUCT|MAP|JSON|VARIANT)|\]$/.test(engineType)) {
    const json = sql`to_json(${column})`;
    // Only the vectorized scanner shows the members that are NULL.
    const shown = format.USE_VECTORIZED_SCANNER || engineType === 'JSON' ? json : sql`json_strip_nulls(${json})`;
    return { type: VARCHAR, sql: stored(shown, VARCHAR), json: 'any' };
  }
  if (engineType.startsWith('TIMESTAMP')) return timestamp(column, engineType, format);
  if (engineType.startsWith('TIME')) {
    return { type: TIME, sql: sql`epoch_ns(${engineType === 'TIME_NS' ? column : sql`${column}::TIME`})` };
  }
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(engineType) ?? [];
  const whole = engineType.endsWith('INT') || engineType.endsWith('INTEGER') ? INTEGER : undefined;
  const type = precision ? numberType(Number(precision), Number(scale)) : (whole ?? AS_STORED[engineType]);
  return type ? { type, sql: stored(column, type) } : fail(unsupported(`Parquet columns of type ${engineType}`));
}

export async function openParquet(path: string, format: ParquetFormat, bench: Workbench): Promise<OpenedFile> {
  const file = quote(path);
  const asText = format.BINARY_AS_TEXT && !format.USE_VECTORIZED_SCANNER;
  const schema = sql`SELECT name, duckdb_type, coalesce(num_children, 0), repetition_type = 'REQUIRED',
    (SELECT num_rows FROM parquet_file_metadata(${file})) FROM parquet_schema(${file})`;
  const nodes = await bench.query(schema, [VARCHAR, VARCHAR, INTEGER, BOOLEAN, INTEGER]).catch(() => {
    bench.signal.throwIfAborted();
    throw notParquet();
  });
  const [root, ...rest] = eachRow(nodes);
  const fields: ScanField[] = [];
  // The schema lists its tree parents first.
  let descendants = 0;
  for (const [name, engineType, children, isRequired] of rest) {
    if (descendants === 0) {
      const given = engineType === 'BLOB' && asText ? 'VARCHAR' : String(engineType);
      fields.push({
        name: String(name),
        isRequired: isRequired === true,
        isUntyped: given === UNTYPED,
        ...conversion(readerColumn(fields.length), given, format),
      });
    } else descendants--;
    descendants += Number(children);
  }
  const options = sql`binary_as_string = ${asText ? sql`true` : sql`false`}`;
  const scan = {
    reader: raw('read_parquet'),
    options,
    width: fields.length,
    fields,
    rowNumber: sql`file_row_number + 1`,
  };
  return { source: { path, scan }, rows: Number(root?.at(-1)), faults: 0, rejects: [] };
}
