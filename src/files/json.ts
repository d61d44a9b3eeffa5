/** Opens a JSON file for the engine, as whole documents or as the members that a table's columns name. */

import { notAnObject } from '../errors/files.js';
import { VARIANT } from '../types/data-type.js';
import { encodeVariant, type Variant, type VariantObject } from '../types/variant/index.js';
import type { JsonFormat } from './format.js';
import { readJson } from './json-reader.js';
import type { OpenedFile, Reading } from './scan.js';
import { spool } from './spool.js';
import type { TextFile, Visitor, Workspace } from './text-file.js';

/** TRIM_SPACE and NULL_IF apply only to members that are loaded by name. */
function cleaned(member: Variant, format: JsonFormat): Variant {
  const value = typeof member === 'string' && format.TRIM_SPACE ? member.trim() : member;
  const isScalar = typeof value === 'string' || typeof value === 'bigint';
  return isScalar && format.NULL_IF.includes(String(value)) ? undefined : value;
}

function memberFor(document: VariantObject, column: string, { matches }: Reading): Variant {
  if (document.has(column)) return document.get(column);
  for (const [key, member] of document) if (matches?.(key, column)) return member;
  return undefined;
}

export function openJson(
  file: TextFile,
  format: JsonFormat,
  reading: Reading,
  workspace: Workspace,
): Promise<OpenedFile> {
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
