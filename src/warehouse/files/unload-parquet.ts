/** Writes rows as Parquet files. They are first written as they are stored, to learn their size and their precision. */

import { createReadStream, rmSync, statSync } from 'node:fs';
import type { Typed } from '../../compiler/values/typed.js';
import { eachRow } from '../../connection/rows.js';
import { quote, raw, type Sql, sql } from '../../engine/sql.js';
import { at, unsupported } from '../../errors/sql-error.js';
import type { ParquetFormat } from '../../files/format.js';
import { readerColumn } from '../../files/scan.js';
import type { Part } from '../../files/unload-text.js';
import { BOOLEAN, type DataType, INTEGER, isContainer, VARCHAR } from '../../types/data-type.js';
import { isStructTimestamp } from '../../types/storage.js';
import type { Run } from '../run.js';

export interface ParquetUnload {
  readonly format: ParquetFormat;
  readonly names: readonly string[];
  /** The partition, then a value for each name. Semi-structured values are JSON text already. */
  readonly values: readonly Typed[];
  readonly types: readonly DataType[];
  /** The rest of the query, from FROM on. */
  readonly clauses: Sql;
  readonly limit: number;
}

export const isUncompressed = (format: ParquetFormat): boolean =>
  format.COMPRESSION === 'NONE' || !format.SNAPPY_COMPRESSION;

/**
 * Whether a column takes the richer of its two forms. Nanoseconds reach only from 1677 to 2262, so they are for a column
 * that has some; and a document's text is not always JSON, as with `undefined`.
 */
function richness(column: Sql, type: DataType): Sql {
  if (isContainer(type)) return sql`bool_and(json_valid(${column}))`;
  return isStructTimestamp(type) ? sql`bool_or(${column}.ns > 0)` : sql`any_value(false)`;
}

function parquetValue(column: Sql, type: DataType, isRich: boolean): Sql {
  if (isContainer(type) && isRich) return sql`CAST(${column} AS JSON)`;
  if (type.kind === 'time') {
    const clock = sql`CAST(make_timestamp_ns(${column}) AS VARCHAR)[12:]`;
    return sql`CAST(${clock} AS TIME_NS)`;
  }
  if (!isStructTimestamp(type)) return column;
  return isRich ? sql`make_timestamp_ns(epoch_ns(${column}.us) + ${column}.ns)` : sql`${column}.us`;
}

/** DuckDB marks a column as required if it can tell that no value is NULL, and INFER_SCHEMA would make that NOT NULL. */
const optional = (value: Sql): Sql => sql`CASE WHEN random() < 2 THEN ${value} END`;

const identifier = (name: string): Sql => raw(`"${name.replaceAll('"', '""').replaceAll('\0', '')}"`);

/** Rows per part are estimated from the size of the whole, with this much to spare. */
const HEADROOM = 0.9;

export async function* parquetParts(
  { format, names, values, types, clauses, limit }: ParquetUnload,
  run: Run,
): AsyncGenerator<Part> {
  if (!['AUTO', 'SNAPPY', 'NONE'].includes(format.COMPRESSION))
    throw unsupported(`unloading Parquet with COMPRESSION = ${format.COMPRESSION}`);
  const { engine, files } = run.services;
  const options = sql`(FORMAT parquet, COMPRESSION ${raw(isUncompressed(format) ? 'uncompressed' : 'snappy')})`;
  const whole = run.scratchPath();
  const items = values.map((value, i) => sql`${value} AS ${readerColumn(i)}`);
  const total = await engine.run(sql`COPY (SELECT ${items} ${clauses}) TO ${quote(whole)} ${options}`, run.signal);
  if (total === 0) return;
  const rows = sql`read_parquet(${quote(whole)}, hive_partitioning = false)`;
  const probes = types.map((type, i) => richness(readerColumn(i + 1), type));
  const [isRich = []] = eachRow(
    await run.query(
      sql`SELECT ${probes} FROM ${rows}`,
      types.map(() => BOOLEAN),
    ),
  );
  const columns = types.map(
    (type, i) =>
      sql`${optional(parquetValue(readerColumn(i + 1), type, isRich[i] === true))} AS ${identifier(at(names, i))}`,
  );
  const perPart = Math.max(Math.floor((HEADROOM * limit * total) / statSync(whole).size), 1);
  const ranges = sql`SELECT ${readerColumn(0)}, min(file_row_number), count(*) FROM ${rows} GROUP BY 1 ORDER BY 2`;
  for (const [partition, first, count] of eachRow(await run.query(ranges, [VARCHAR, INTEGER, INTEGER]))) {
    const end = Number(first) + Number(count);
    for (let start = Number(first); start < end; start += perPart) {
      const path = run.scratchPath();
      const slice = sql`SELECT ${columns} FROM ${rows} WHERE file_row_number >= ${start} AND file_row_number < ${Math.min(start + perPart, end)}`;
      const written = await engine.run(sql`COPY (${slice}) TO ${quote(path)} ${options}`, run.signal);
      const arrival = await files.receive(createReadStream(path));
      rmSync(path);
      yield { partition: partition as string | null, rows: written, inputBytes: arrival.size, arrival };
    }
  }
}
