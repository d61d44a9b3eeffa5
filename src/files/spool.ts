/** Writes records that were read exactly to a file so plain that the engine cannot misread it. */

import { appendFileSync } from 'node:fs';
import { raw, sql } from '../engine/sql.js';
import type { DataType } from '../types/data-type.js';
import { BLOCK_BYTES } from './compression.js';
import { type OpenedFile, type Reading, type Reject, readerColumn, readerColumns, type Scan } from './scan.js';
import type { Fault, TextRecord, Visitor, Workspace } from './text-file.js';

export interface Spooling<T> {
  readonly fields: readonly { readonly name?: string | undefined; readonly type: DataType }[];
  read(visit: Visitor<T>): Promise<void>;
  /** A text for each field, or what is wrong with the record. */
  cells(content: T, row: number, source: string): readonly (string | null | undefined)[] | Fault;
}

const cell = (text: string | null | undefined): string =>
  typeof text === 'string' ? `,"${text.includes('"') ? text.replaceAll('"', '""') : text}"` : ',';

function spoolScan(fields: Spooling<unknown>['fields'], longest: number): Scan {
  const lineBytes = 2 ** Math.ceil(Math.log2(Math.max(3 * longest, 2 * BLOCK_BYTES)));
  return {
    reader: raw('read_csv'),
    options: sql`${readerColumns([raw('BIGINT'), ...fields.map(() => raw('VARCHAR'))])}, header = false, quote = '"',
      escape = '"', new_line = '\\n', allow_quoted_nulls = false, parallel = false, max_line_size = ${lineBytes},
      buffer_size = ${4 * lineBytes}`,
    width: fields.length + 1,
    fields: fields.map((field, i) => ({ ...field, sql: readerColumn(i + 1) })),
    rowNumber: readerColumn(0),
  };
}

const placeOf = ({ source, line, offset, starts }: TextRecord<unknown>) => ({ source, line, offset, starts });

export async function spool<T>(spooling: Spooling<T>, reading: Reading, workspace: Workspace): Promise<OpenedFile> {
  const { fields, read, cells } = spooling;
  const path = workspace.scratchPath();
  const rejects: Reject[] = [];
  let [rows, faults, longest, buffer] = [0, 0, 0, ''];
  await read((record) => {
    const row = ++rows;
    const values = record.fault ?? cells(record.content, row, record.source);
    if ('error' in values) {
      if (faults++ <= reading.faultsKept) rejects.push({ ...values, ...placeOf(record), row });
      return reading.faultsKept > 0;
    }
    let line = String(row);
    for (let i = 0; i < fields.length; i++) line += cell(values[i]);
    longest = Math.max(longest, line.length);
    buffer += `${line}\n`;
    if (buffer.length < BLOCK_BYTES) return true;
    appendFileSync(path, buffer);
    buffer = '';
    return true;
  });
  appendFileSync(path, buffer);

  const locate: OpenedFile['locate'] = async (wanted) => {
    const places = new Map<number, Omit<Reject, 'error'>>();
    let row = 0;
    await read((record) => {
      if (wanted.has(++row)) places.set(row, placeOf(record));
      return places.size < wanted.size;
    });
    return places;
  };
  return {
    source: rows > faults ? { path, scan: spoolScan(fields, longest) } : undefined,
    rows,
    faults,
    rejects,
    locate,
  };
}
