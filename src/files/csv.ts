/** Opens a CSV file for the engine: as it stands if it is plain, or else read exactly and spooled. */

import { raw, sql, storageSql } from '../engine/sql.js';
import { columnCountMismatch, endOfRecord, headerWidthMismatch, invalidHeader, surplusField } from '../errors/files.js';
import { VARCHAR } from '../types/data-type.js';
import { inspectCsv } from './csv-plain.js';
import { CsvReader, type Fields } from './csv-reader.js';
import type { CsvFormat } from './format.js';
import { plainForm } from './plain-forms.js';
import { type OpenedFile, type Reading, readerColumn, readerColumns, type Wanted } from './scan.js';
import { spool } from './spool.js';
import type { Fault, TextFile, TextRecord, Visitor, Workspace } from './text-file.js';

/** A column as messages name it. */
export const columnLabel = (table: string, name: string, index: number): string => `"${table}"["${name}":${index + 1}]`;

/** The names in a file's header, if the format has one parsed. */
export async function csvHeader(file: TextFile, format: CsvFormat): Promise<string[] | undefined> {
  if (!format.PARSE_HEADER) return undefined;
  const header = await firstRecord(file, { ...format, NULL_IF: [], PARSE_HEADER: false });
  if (header?.fault) throw header.fault.error;
  const names = header?.content.map((name) => name ?? '') ?? [];
  if (names.includes('')) throw invalidHeader('empty string in the header is not allowed');
  const repeated = names.find((name, i) => names.indexOf(name) < i);
  if (repeated) throw invalidHeader(`duplicate column name '${repeated}'`);
  return names;
}

/** Visits the records that hold data. */
export function readCsv(file: TextFile, format: CsvFormat, visit: Visitor<Fields>): Promise<void> {
  let skipped = !format.PARSE_HEADER;
  return new CsvReader(format).read(file, (record) => {
    if (skipped) return visit(record);
    skipped = true;
    return true;
  });
}

async function firstRecord(file: TextFile, format: CsvFormat): Promise<TextRecord<Fields> | undefined> {
  let first: TextRecord<Fields> | undefined;
  await readCsv(file, format, (record) => {
    first = record;
    return false;
  });
  return first;
}

/** Snowflake blames the file for a first record of the wrong width, and the record for a later one. */
function widthFault(found: number, row: number, source: string, format: CsvFormat, reading: Reading): Fault {
  const { columns, strictFor = '' } = reading;
  const missing = columns[found];
  if (row === 1 && source !== '') return { error: columnCountMismatch(found, columns.length) };
  if (missing) return { error: endOfRecord(columnLabel(strictFor, missing.name, found)), field: found };
  const shown = (text: string): string => JSON.stringify(text).slice(1, -1);
  return {
    error: surplusField(shown(format.FIELD_DELIMITER), shown(format.RECORD_DELIMITER)),
    field: columns.length - 1,
  };
}

export async function openCsv(
  file: TextFile,
  format: CsvFormat,
  reading: Reading,
  workspace: Workspace,
): Promise<OpenedFile> {
  const { columns, matches, effort, parameters } = reading;
  const names = reading.by === 'names' ? await csvHeader(file, format) : undefined;
  const wanted: readonly (Wanted | undefined)[] =
    names?.map((name) => columns.find((column) => matches?.(name, column.name))) ?? columns;
  const isStrict = reading.strictFor !== undefined && format.ERROR_ON_COLUMN_COUNT_MISMATCH;
  if (names?.length && isStrict && names.length !== columns.length)
    throw columnCountMismatch(names.length, columns.length);

  const first = effort === 'exact' ? undefined : await firstRecord(file, format);
  const width = first?.content.length ?? 0;
  if (first && (width === wanted.length || !(isStrict || names))) {
    const formOf = (column?: Wanted) =>
      column && effort === 'hopeful' ? plainForm(column.type, parameters) : undefined;
    const plain = await inspectCsv(
      file,
      format,
      first,
      Array.from({ length: width }, (_, i) => formOf(wanted[i])),
    );
    if (plain) {
      const types = plain.forms.map((form) => form?.type ?? VARCHAR);
      const fields = wanted.map((_, i) => ({
        name: names?.[i],
        type: types[i] ?? VARCHAR,
        sql: i < width ? readerColumn(i) : sql`NULL::VARCHAR`,
      }));
      const options = sql`${readerColumns(types.map(storageSql))}, header = false, ${plain.options}`;
      const scan = { reader: raw('read_csv'), options, width, fields };
      return { source: { path: file.path, scan }, rows: plain.rows, faults: 0, rejects: [] };
    }
  }

  const cells = (content: Fields, row: number, source: string): Fields | Fault => {
    if (content.length === wanted.length) return content;
    if (names) return { error: headerWidthMismatch(names.length, content.length) };
    return isStrict ? widthFault(content.length, row, source, format, reading) : content;
  };
  const fields = wanted.map((_, i) => ({ name: names?.[i], type: VARCHAR }));
  return spool({ fields, cells, read: (visit: Visitor<Fields>) => readCsv(file, format, visit) }, reading, workspace);
}
