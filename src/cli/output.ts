/** Writes results: tables for people, JSON lines or CSV for programs. */

import { once } from 'node:events';
import type { Result } from '../connection/connection.js';
import { givesStatus } from '../connection/connection.js';
import { eachRow } from '../connection/rows.js';
import { csvLines, jsonLines } from '../dataframe/output/exact-text.js';
import { printable, textTable } from '../dataframe/output/text-table.js';
import { formatValue } from '../types/format.js';

export const FORMATS = ['table', 'json', 'csv'] as const;
export type Format = (typeof FORMATS)[number];

/** Statements that answer with a message or a count, and not with data. */
const isReport = ({ statementType, changes }: Result): boolean => changes !== undefined || givesStatus(statementType);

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
  for (const line of (format === 'csv' ? csvLines : jsonLines)(result)) {
    pending += `${line}\n`;
    if (pending.length < WRITE_SIZE) continue;
    await write(pending);
    pending = '';
  }
  await write(pending);
}
