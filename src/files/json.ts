/** Opens a JSON file for the engine, as whole documents or as the members that a table's columns name. */

import { quote, raw, type Sql, sql, storageSql, stored } from '../engine/sql.js';
import { notAnObject } from '../errors/files.js';
import { VARCHAR, VARIANT } from '../types/data-type.js';
import { encodeVariant, type Variant, type VariantObject } from '../types/variant/index.js';
import type { JsonFormat } from './format.js';
import { type Hope, inspectJson, memberForm, type PlainJson } from './json-plain.js';
import { readJson } from './json-reader.js';
import { type OpenedFile, type Reading, readerColumn, type Scan } from './scan.js';
import { spool } from './spool.js';
import type { TextFile, Visitor, Workspace } from './text-file.js';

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

const documentField = (column: Sql, isShort: boolean) =>
  ({ type: VARCHAR, sql: stored(column, VARCHAR), json: isShort ? 'ordinary' : 'any' }) as const;

function documentsScan({ members }: PlainJson): Scan {
  const fields = [documentField(readerColumn(0), ![...members.values()].includes('any'))];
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
      : { name, ...documentField(readerColumn(i), true) },
  );
  return { reader: raw('read_ndjson'), options: sql`columns = {${columns}}`, width: taken.length, fields };
}

async function openPlain(file: TextFile, format: JsonFormat, reading: Reading): Promise<OpenedFile | undefined> {
  const { by, columns, matches, parameters, effort } = reading;
  const alters = format.STRIP_NULL_VALUES || (by === 'names' && (format.TRIM_SPACE || format.NULL_IF.length > 0));
  if (effort === 'exact' || alters || file.start > 0) return undefined;
  const plain = await inspectJson(file, (key): Hope[] => {
    if (by === 'positions') return ['short', 'any'];
    const [column, other] = columns.filter(({ name }) => matches?.(key, name));
    const form = column && !other && memberForm(column.type, parameters);
    return column ? [...(form ? [form] : []), 'short'] : ['any'];
  });
  const scan = plain && (by === 'positions' ? documentsScan(plain) : membersScan(plain));
  return scan && { source: { path: file.path, scan }, rows: plain.rows, faults: 0, rejects: [] };
}

export async function openJson(
  file: TextFile,
  format: JsonFormat,
  reading: Reading,
  workspace: Workspace,
): Promise<OpenedFile> {
  const plain = await openPlain(file, format, reading);
  if (plain) return plain;
  const read = (visit: Visitor<Variant>): Promise<void> => readJson(file, format, visit);
  if (reading.by === 'positions') {
    return spool(
      { fields: [{ type: VARIANT }], read, cells: (document) => [encodeVariant(document)] },
      reading,
      workspace,
    );
  }
  const { columns } = reading;
  const cells = (document: Variant) =>
    document instanceof Map
      ? columns.map(({ name }) => encodeVariant(cleaned(memberFor(document, name, reading), format)))
      : { error: notAnObject() };
  return spool({ fields: columns.map(({ name }) => ({ name, type: VARIANT })), read, cells }, reading, workspace);
}
