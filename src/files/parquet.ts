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
import type { Value } from '../types/value.js';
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

/** The nodes of a file's schema, each as its name, type, number of children and whether it is required. */
export interface ParquetFooter {
  readonly nodes: Value[][];
  readonly rows: number;
}

/** One query serves any number of files, and fails if any is not Parquet. */
export async function parquetFooters(paths: readonly string[], bench: Workbench): Promise<Map<string, ParquetFooter>> {
  const files = sql`[${paths.map(quote)}]`;
  const schemas = sql`SELECT file_name, name, duckdb_type, coalesce(num_children, 0), repetition_type = 'REQUIRED'
    FROM parquet_schema(${files}) ORDER BY column_id`;
  const sizes = sql`SELECT file_name, sum(row_group_num_rows) FROM parquet_metadata(${files}) WHERE column_id = 0 GROUP BY 1`;
  const [nodes, counts] = await Promise.all([
    bench.query(schemas, [VARCHAR, VARCHAR, VARCHAR, INTEGER, BOOLEAN]),
    bench.query(sizes, [VARCHAR, INTEGER]),
  ]).catch(() => {
    bench.signal.throwIfAborted();
    throw notParquet();
  });
  const rows = new Map([...eachRow(counts)].map(([path, count]) => [path, Number(count)]));
  const footers = new Map<string, ParquetFooter>(paths.map((path) => [path, { nodes: [], rows: rows.get(path) ?? 0 }]));
  for (const [path, ...node] of eachRow(nodes)) footers.get(String(path))?.nodes.push(node);
  return footers;
}

export async function openParquet(
  path: string,
  format: ParquetFormat,
  bench: Workbench,
  known?: ParquetFooter,
): Promise<OpenedFile> {
  const asText = format.BINARY_AS_TEXT && !format.USE_VECTORIZED_SCANNER;
  const { nodes, rows } = known ?? (await parquetFooters([path], bench)).get(path) ?? fail(notParquet());
  const fields: ScanField[] = [];
  // The schema lists its tree parents first.
  let descendants = 0;
  for (const [name, engineType, children, isRequired] of nodes.slice(1)) {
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
  return { source: { path, scan }, rows, faults: 0, rejects: [] };
}
