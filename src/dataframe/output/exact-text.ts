/** Writes a result for other programs, as JSON lines or CSV. */

import type { Result } from '../../connection/connection.js';
import { eachRow } from '../../connection/rows.js';
import { type DataType, isSemiStructured } from '../../types/data-type.js';
import { formatValue } from '../../types/format.js';
import type { SessionParameters } from '../../types/parameters.js';
import type { Value } from '../../types/value.js';
import { decodeVariant, jsonText } from '../../types/variant/index.js';

/** A program gets every digit, whatever the session would show a person. */
const exactFormats = (parameters: SessionParameters): SessionParameters => ({
  ...parameters,
  JSON_INDENT: 0,
  STRICT_JSON_OUTPUT: true,
  DATE_OUTPUT_FORMAT: 'YYYY-MM-DD',
  TIME_OUTPUT_FORMAT: 'HH24:MI:SS.FF',
  TIMESTAMP_NTZ_OUTPUT_FORMAT: 'YYYY-MM-DD"T"HH24:MI:SS.FF',
  TIMESTAMP_LTZ_OUTPUT_FORMAT: 'YYYY-MM-DD"T"HH24:MI:SS.FFTZH:TZM',
  TIMESTAMP_TZ_OUTPUT_FORMAT: 'YYYY-MM-DD"T"HH24:MI:SS.FFTZH:TZM',
});

function exactText(value: Value, type: DataType, formats: SessionParameters): string {
  if (type.kind === 'float') return String(value);
  if (type.kind === 'vector') return JSON.stringify(value);
  if (isSemiStructured(type)) return jsonText(decodeVariant(value as string), formats);
  const text = formatValue(value, type, formats);
  return type.kind.startsWith('time') ? text.replace(/\.0+(?!\d)|(?<=\.\d*[1-9])0+(?!\d)/, '') : text;
}

function jsonCell(value: Value, type: DataType, formats: SessionParameters): string {
  if (value === null) return 'null';
  const text = exactText(value, type, formats);
  const isBare =
    ['number', 'boolean', 'vector'].includes(type.kind) || (type.kind === 'float' && Number.isFinite(value));
  return isBare || isSemiStructured(type) ? text : JSON.stringify(text);
}

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. An empty string differs from NULL. */
function csvText(text: string): string {
  const inert = /^[=+\-@\t\r]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text;
  return /^$|[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** One object for each row. */
export function* jsonLines({ columns, rows, parameters }: Result): Generator<string> {
  const formats = exactFormats(parameters);
  const keys = columns.map(({ name }) => JSON.stringify(name));
  for (const row of eachRow(rows)) {
    yield `{${columns.map(({ type }, i) => `${keys[i]}:${jsonCell(row[i] ?? null, type, formats)}`).join(',')}}`;
  }
}

export function* csvLines({ columns, rows, parameters }: Result): Generator<string> {
  const formats = exactFormats(parameters);
  const cell = (value: Value, type: DataType): string =>
    value === null ? '' : csvText(exactText(value, type, formats));
  yield columns.map(({ name }) => csvText(name)).join(',');
  for (const row of eachRow(rows)) yield columns.map(({ type }, i) => cell(row[i] ?? null, type)).join(',');
}
