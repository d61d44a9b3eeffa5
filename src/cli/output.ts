/** Writes results: tables for people, JSON lines or CSV for programs. */

import { once } from 'node:events';
import type { Result } from '../connection/connection.js';
import { eachRow } from '../connection/rows.js';
import { printable, textTable } from '../dataframe/text-table.js';
import { type DataType, isSemiStructured } from '../types/data-type.js';
import { formatValue } from '../types/format.js';
import type { SessionParameters } from '../types/parameters.js';
import type { Value } from '../types/value.js';
import { decodeVariant, jsonText } from '../types/variant/index.js';

export const FORMATS = ['table', 'json', 'csv'] as const;
export type Format = (typeof FORMATS)[number];

/** Statements that answer with a message or a count, and not with data. */
const isReport = ({ statementType, changes }: Result): boolean =>
  changes !== undefined || ['ddl', 'use', 'session', 'transaction'].includes(statementType);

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

function* lines(result: Result, format: Format): Generator<string> {
  const { columns, rows } = result;
  const formats = exactFormats(result.parameters);
  if (format === 'csv') yield columns.map(({ name }) => csvText(name)).join(',');
  const keys = columns.map(({ name }) => JSON.stringify(name));
  for (const row of eachRow(rows)) {
    const cells = columns.map(({ type }, i) => {
      const value = row[i] ?? null;
      if (format === 'json') return `${keys[i]}:${jsonCell(value, type, formats)}`;
      return value === null ? '' : csvText(exactText(value, type, formats));
    });
    yield format === 'json' ? `{${cells.join(',')}}` : cells.join(',');
  }
}

function report({ columns, rows, changes, parameters }: Result): string {
  const [row = []] = eachRow(rows);
  const cells = columns.map(({ name, type }, i) => ({ name, text: formatValue(row[i] ?? null, type, parameters) }));
  const shown = cells.filter(({ text }, i) => i === 0 || text !== '0');
  return printable(shown.map(({ name, text }) => (changes ? `${name}: ${text}` : text)).join(', '));
}

const WRITE_SIZE = 1 << 16;

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** In JSON and CSV only data goes to the standard output, so that a pipe gets nothing else. */
export async function printResult(result: Result, format: Format): Promise<void> {
  if (format === 'table') return write(`${isReport(result) ? report(result) : textTable(result)}\n`);
  if (isReport(result)) return;
  let pending = '';
  for (const line of lines(result, format)) {
    pending += `${line}\n`;
    if (pending.length < WRITE_SIZE) continue;
    await write(pending);
    pending = '';
  }
  await write(pending);
}
