/** Opens a CSV file for the engine: as it stands if it is plain, or else with its other records spelt anew. */

import { raw, type Sql, sql, storageSql } from '../engine/sql.js';
import { columnCountMismatch, endOfRecord, headerWidthMismatch, invalidHeader, surplusField } from '../errors/files.js';
import { VARCHAR } from '../types/data-type.js';
import { BLOCK_BYTES, bytesAt } from './compression.js';
import { PlainCsv } from './csv-plain.js';
import { CsvReader, type Fields } from './csv-reader.js';
import type { CsvFormat } from './format.js';
import { plainForm } from './plain-forms.js';
import { type OpenedFile, type Reading, readerColumn, readerColumns, type Scan, type Wanted } from './scan.js';
import { Revision, spoolNumbered } from './spool.js';
import type { Fault, Skimmer, TextFile, TextRecord, Workspace } from './text-file.js';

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

async function firstRecord(file: TextFile, format: CsvFormat): Promise<TextRecord<Fields> | undefined> {
  let first: TextRecord<Fields> | undefined;
  await new CsvReader(format).read(file, (record) => {
    first = record;
    return false;
  });
  return first;
}

const shown = (text: string): string => JSON.stringify(text).slice(1, -1);

function widthHint(source: string, width: number, format: CsvFormat): string | undefined {
  if (source === '') return 'The line is blank; SKIP_BLANK_LINES = TRUE passes over such lines.';
  const other = [',', ';', '\t', '|'].find(
    (delimiter) => delimiter !== format.FIELD_DELIMITER && width > 1 && source.split(delimiter).length >= width,
  );
  return other && `The line seems to need FIELD_DELIMITER = '${shown(other)}'.`;
}

/** Snowflake blames the file for a first record of the wrong width, and the record for a later one. */
function widthFault(found: number, row: number, source: string, format: CsvFormat, reading: Reading): Fault {
  const { columns, strictFor = '' } = reading;
  const missing = columns[found];
  if (row === 1 && source !== '') return { error: columnCountMismatch(found, columns.length) };
  if (missing) return { error: endOfRecord(columnLabel(strictFor, missing.name, found)), field: found };
  return {
    error: surplusField(shown(format.FIELD_DELIMITER), shown(format.RECORD_DELIMITER)),
    field: columns.length - 1,
  };
}

/** A file that has records, and what is wanted of them. */
interface Csv {
  readonly file: TextFile;
  readonly format: CsvFormat;
  readonly first: TextRecord<Fields>;
  readonly newLine: string;
  readonly names: readonly string[] | undefined;
  /** For each field that is read, the column that it is for. */
  readonly wanted: readonly (Wanted | undefined)[];
  /** What is wrong with the number of a record's fields. */
  misfit(record: TextRecord<Fields>, row: number): Fault | undefined;
}

/** `lead` has the types of the reader's columns before the fields. */
function scanOf({ wanted, names }: Csv, plain: PlainCsv, options: Sql, lead: readonly Sql[] = []): Scan {
  const types = plain.forms.map((form) => form?.type ?? VARCHAR);
  return {
    reader: raw('read_csv'),
    options: sql`${readerColumns([...lead, ...types.map(storageSql)])}, ${options}`,
    width: lead.length + types.length,
    fields: wanted.map((_, i) => ({
      name: names?.[i],
      type: types[i] ?? VARCHAR,
      sql: i < types.length ? readerColumn(lead.length + i) : sql`NULL::VARCHAR`,
    })),
  };
}

/** Gives nothing if a record is faulty, or has wanted fields that the first lacks. */
async function openSound(
  csv: Csv,
  { effort, parameters }: Reading,
  workspace: Workspace,
): Promise<OpenedFile | undefined> {
  const { file, format, first, newLine, wanted } = csv;
  const width = first.content.length;
  const formOf = (column?: Wanted) => (column && effort === 'hopeful' ? plainForm(column.type, parameters) : undefined);
  const plain = new PlainCsv(
    format,
    first.content.map((_, i) => formOf(wanted[i])),
    newLine,
  );
  plain.allow(first.content);
  const heading = first.offset < BLOCK_BYTES && bytesAt(file.path, file.start, first.offset - file.start);
  const keepsHeading = heading && plain.canSkip(heading.toString('latin1'));
  const revision = new Revision(file, workspace, first.offset, keepsHeading ? undefined : `-${newLine}`);
  let [rows, isSound] = [0, true];
  const skimmer: Skimmer = {
    plain,
    take(text, start, end, offset) {
      revision.keep(text, start, end, offset);
      rows++;
      return true;
    },
  };
  const visit = (record: TextRecord<Fields>): boolean => {
    const { content, fault } = record;
    const line = plain.spell(content);
    // DuckDB passes over a blank line.
    isSound =
      !fault && !csv.misfit(record, ++rows) && Math.min(content.length, wanted.length) <= width && line !== newLine;
    if (!isSound) return false;
    plain.allow(content);
    revision.write(line);
    return true;
  };
  const reader = new CsvReader(format);
  await reader.read(file, visit, skimmer);
  if (!isSound) return undefined;
  const { path, options } = await revision.finish(reader.hasSkimmedMultiLine);
  const scan = scanOf(csv, plain, sql`${plain.options(keepsHeading ? first.line - 1 : 1)}${options}`);
  return { source: { path, scan }, rows, faults: 0, rejects: [] };
}

function openNumbered(csv: Csv, reading: Reading, workspace: Workspace): Promise<OpenedFile> {
  const { file, format, first, newLine, wanted } = csv;
  const width = csv.misfit(first, 1) ? wanted.length : Math.max(first.content.length, wanted.length);
  const plain = new PlainCsv(format, Array.from({ length: width }), newLine);
  return spoolNumbered<Fields>(
    {
      plain,
      delimiter: plain.delimiter,
      read: (visit, skimmer) => new CsvReader(format).read(file, visit, skimmer),
      skimmed: (source) => source,
      spelt: (record, row) => csv.misfit(record, row) ?? plain.spell(record.content),
      scan: (options) => ({
        ...scanOf(csv, plain, sql`${plain.options(0)}${options}`, [raw('BIGINT')]),
        rowNumber: readerColumn(0),
      }),
    },
    reading,
    workspace,
  );
}

export async function openCsv(
  file: TextFile,
  format: CsvFormat,
  reading: Reading,
  workspace: Workspace,
): Promise<OpenedFile> {
  const { columns, matches, effort } = reading;
  const names = reading.by === 'names' ? await csvHeader(file, format) : undefined;
  const wanted = names?.map((name) => columns.find((column) => matches?.(name, column.name))) ?? columns;
  const isStrict = reading.strictFor !== undefined && format.ERROR_ON_COLUMN_COUNT_MISMATCH;
  if (names?.length && isStrict && names.length !== columns.length)
    throw columnCountMismatch(names.length, columns.length);

  const first = await firstRecord(file, format);
  if (!first) return { rows: 0, faults: 0, rejects: [] };
  const misfit: Csv['misfit'] = ({ content: { length }, source }, row) => {
    if (length === wanted.length) return undefined;
    if (names) return { error: headerWidthMismatch(names.length, length) };
    if (!isStrict) return undefined;
    return { ...widthFault(length, row, source, format, reading), hint: widthHint(source, wanted.length, format) };
  };
  const newLine = bytesAt(file.path, first.offset + first.source.length, 2).toString() === '\r\n' ? '\r\n' : '\n';
  const csv = { file, format, first, newLine, names, wanted, misfit };
  const maySkipNumbers = effort !== 'exact' && !misfit(first, 1);
  return (maySkipNumbers && (await openSound(csv, reading, workspace))) || openNumbered(csv, reading, workspace);
}
