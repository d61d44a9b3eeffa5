/** Opens a JSON file for the engine, as whole documents or as the members that a table's columns name. */

import { quote, raw, type Sql, sql, storageSql, stored } from '../engine/sql.js';
import { notAnObject } from '../errors/files.js';
import { VARCHAR, VARIANT } from '../types/data-type.js';
import { encodeVariant, type Variant, type VariantObject } from '../types/variant/index.js';
import type { JsonFormat } from './format.js';
import { asOrdinary, type Hope, inspectJson, memberForm, type PlainJson, SteadyObjects } from './json-plain.js';
import { readJson } from './json-reader.js';
import { type OpenedFile, type Reading, readerColumn, readerColumns, type Scan, type ScanField } from './scan.js';
import { Spool, spoolNumbered } from './spool.js';
import { asBytes, NO_RECORD, type Skimmer, type TextFile, type TextRecord, type Workspace } from './text-file.js';

/** TRIM_SPACE and NULL_IF apply only to members that are loaded by name. */
function cleaned(member: Variant, format: JsonFormat): Variant {
  const value = typeof member === 'string' && format.TRIM_SPACE ? member.trim() : member;
  const isScalar = typeof value === 'string' || typeof value === 'bigint';
  return value === null || (isScalar && format.NULL_IF.includes(String(value))) ? undefined : value;
}

function memberFor(document: VariantObject, column: string, { matches }: Reading): Variant {
  if (document.has(column)) return document.get(column);
  for (const [key, member] of document) if (matches?.(key, column)) return member;
  return undefined;
}

const documentField = (column: Sql): ScanField => ({ type: VARCHAR, sql: stored(column, VARCHAR), json: 'ordinary' });

function documentsScan(): Scan {
  const fields = [documentField(readerColumn(0))];
  return { reader: raw('read_ndjson_objects'), options: sql`compression = 'uncompressed'`, width: 1, fields };
}

function membersScan({ members }: PlainJson): Scan | undefined {
  const taken = [...members].filter(([, hope]) => hope !== 'any');
  // DuckDB cannot tell apart names that differ in case.
  const names = new Set([...members.keys()].map((key) => key.toUpperCase()));
  if (taken.length === 0 || names.size < members.size) return undefined;
  const columns = taken.map(
    ([key, hope]) => sql`${quote(key)}: '${typeof hope === 'object' ? storageSql(hope.type) : raw('JSON')}'`,
  );
  const fields = taken.map(([name, hope], i) =>
    typeof hope === 'object'
      ? { name, type: hope.type, sql: readerColumn(i) }
      : { name, ...documentField(readerColumn(i)) },
  );
  return { reader: raw('read_ndjson'), options: sql`columns = {${columns}}`, width: taken.length, fields };
}

async function openPlain(file: TextFile, reading: Reading): Promise<OpenedFile | undefined> {
  const { by, columns, matches, parameters } = reading;
  if (file.start > 0) return undefined;
  const plain = await inspectJson(file, (key): Hope[] => {
    if (by === 'positions') return ['short'];
    const [column, other] = columns.filter(({ name }) => matches?.(key, name));
    const form = column && !other && memberForm(column.type, parameters);
    return column ? [...(form ? [form] : []), 'short'] : ['any'];
  });
  const scan = plain && (by === 'positions' ? documentsScan() : membersScan(plain));
  return scan && { source: { path: file.path, scan }, rows: plain.rows, faults: 0, rejects: [] };
}

const LINE_BREAKS = /[\r\n][ \t\r\n]*/g;

/** A copy with one object on each line, of a file that has them in an array, over several lines or after a byte order mark. */
async function flattened(file: TextFile, format: JsonFormat, workspace: Workspace): Promise<TextFile | undefined> {
  const plain = new SteadyObjects(format.MULTI_LINE);
  const spool = new Spool(workspace);
  const skimmer: Skimmer = {
    plain,
    take(text, start, end) {
      spool.write(`${text.slice(start, end).replace(LINE_BREAKS, '')}\n`);
      return true;
    },
  };
  let isFlat = false;
  const visit = ({ content, source, fault }: TextRecord<Variant>): boolean => {
    plain.learn(content, source);
    const isWorthIt = isFlat || file.start > 0 || format.STRIP_OUTER_ARRAY || source.includes('\n');
    isFlat = isWorthIt && !fault && plain.matches(source);
    return isFlat && skimmer.take(source, 0, source.length, 0);
  };
  await readJson(file, format, visit, skimmer);
  spool.flush();
  return isFlat ? { ...file, path: spool.path, start: 0 } : undefined;
}

async function openMembers(
  file: TextFile,
  format: JsonFormat,
  reading: Reading,
  workspace: Workspace,
): Promise<OpenedFile | undefined> {
  if (format.TRIM_SPACE || format.NULL_IF.length > 0) return undefined;
  const opened = await openPlain(file, reading);
  const flat = opened ? undefined : await flattened(file, format, workspace);
  return flat ? openPlain(flat, reading) : opened;
}

/** Opens a file for DuckDB's JSON readers, if they will do. */
async function openSound(
  file: TextFile,
  format: JsonFormat,
  reading: Reading,
  workspace: Workspace,
): Promise<OpenedFile | undefined> {
  const { by, members, effort } = reading;
  if (effort === 'exact' || format.STRIP_NULL_VALUES) return undefined;
  if (by === 'names') return openMembers(file, format, reading, workspace);
  const byMembers = members && ({ ...reading, by: 'names', columns: members, matches: Object.is } as const);
  const opened =
    byMembers && (await openMembers(file, { ...format, TRIM_SPACE: false, NULL_IF: [] }, byMembers, workspace));
  return opened ?? openPlain(file, reading);
}

/** No JSON text holds it. */
const DELIMITER = '\t';

function spoolScan(fields: readonly ScanField[], options: Sql): Scan {
  const columns = readerColumns([raw('BIGINT'), ...fields.map(() => raw('VARCHAR'))]);
  return {
    reader: raw('read_csv'),
    options: sql`${columns}, header = false, delim = ${quote(DELIMITER)}, quote = '', escape = '', new_line = '\\n'${options}`,
    width: fields.length + 1,
    fields,
    rowNumber: readerColumn(0),
  };
}

const storedText = (variant: Variant): string => asBytes(encodeVariant(variant) ?? '');

/** A stored text is an ordinary one too, which the engine leaves as it is. */
function documentLines(format: JsonFormat) {
  const plain = new SteadyObjects(format.MULTI_LINE);
  return {
    plain,
    skimmed: (source: string) => `${asOrdinary(source)}\n`,
    spelt({ content, source }: TextRecord<Variant>) {
      if (!format.STRIP_NULL_VALUES) plain.learn(content, source);
      return `${storedText(content)}\n`;
    },
    scan: (options: Sql) => spoolScan([documentField(readerColumn(1))], options),
  };
}

function memberLines(format: JsonFormat, reading: Reading) {
  const { columns } = reading;
  const fields = columns.map(({ name }, i) => ({ name, type: VARIANT, sql: readerColumn(i + 1) }));
  const cell = (document: VariantObject, name: string) =>
    storedText(cleaned(memberFor(document, name, reading), format));
  return {
    plain: { pattern: NO_RECORD },
    skimmed: (source: string) => source,
    spelt: ({ content }: TextRecord<Variant>) =>
      content instanceof Map
        ? `${columns.map(({ name }) => cell(content, name)).join(DELIMITER)}\n`
        : { error: notAnObject() },
    scan: (options: Sql) => spoolScan(fields, options),
  };
}

export async function openJson(
  file: TextFile,
  format: JsonFormat,
  reading: Reading,
  workspace: Workspace,
): Promise<OpenedFile> {
  const plain = await openSound(file, format, reading, workspace);
  if (plain) return plain;
  const lines = reading.by === 'positions' ? documentLines(format) : memberLines(format, reading);
  return spoolNumbered<Variant>(
    { ...lines, delimiter: DELIMITER, read: (visit, skimmer) => readJson(file, format, visit, skimmer) },
    reading,
    workspace,
  );
}
