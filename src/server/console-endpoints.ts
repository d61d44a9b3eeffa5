/** The console's page, and what it reads beyond the drivers' protocol. It logs in and runs statements as they do. */

import { readFile } from 'node:fs/promises';
import { packagePath } from '../common/package-files.js';
import type { Result } from '../connection/connection.js';
import type { ResultPage } from '../connection/inspection.js';
import { csvLines } from '../dataframe/output/exact-text.js';
import { sessionEnded, statementNotFound } from '../errors/session.js';
import { fail } from '../errors/sql-error.js';
import { isNumeric, typeName } from '../types/data-type.js';
import { formatValue } from '../types/format.js';
import { storedResult } from '../warehouse/history/activity.js';
import { Inspector } from '../warehouse/inspection/inspector.js';
import type { Instance } from '../warehouse/instance.js';
import type { Reply, Request } from './http.js';
import type { Login } from './logins.js';
import { success } from './replies.js';

const TYPES: Readonly<Record<string, string>> = {
  html: 'text/html',
  js: 'text/javascript',
  css: 'text/css',
  svg: 'image/svg+xml',
};

/** The editor writes styles into the page; nothing else that is inline, or from elsewhere, may load. */
const HEADERS = {
  'Content-Security-Policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
};

const MAX_PAGE_ROWS = 1000;
const MAX_CELL_LENGTH = 10_000;
const CSV_LINES_PER_PIECE = 4096;

export async function consoleFile(name: string): Promise<Reply> {
  const type = `${TYPES[name.split('.').at(-1) ?? '']}; charset=utf-8`;
  return { type, headers: HEADERS, body: [await readFile(packagePath('dist', 'console', name))] };
}

function pageOf({ columns, rows, parameters }: Result, from: number): ResultPage {
  const formats = { ...parameters, JSON_INDENT: 0 };
  const page: (string | null)[][] = [];
  let skipped = 0;
  for (const batch of rows.batches) {
    const first = Math.max(from - skipped, 0);
    skipped += batch.length;
    if (first >= batch.length || page.length >= MAX_PAGE_ROWS) continue;
    const values = columns.map((_, i) => batch.column(i));
    for (let row = first; row < batch.length && page.length < MAX_PAGE_ROWS; row++) {
      page.push(
        columns.map(({ type }, i) => {
          const value = values[i]?.[row] ?? null;
          const text = value === null ? null : formatValue(value, type, formats);
          return text && text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH)}…` : text;
        }),
      );
    }
  }
  const shown = columns.map(({ name, type }) => ({ name, type: typeName(type), numeric: isNumeric(type) }));
  return { columns: shown, total: rows.count, rows: page };
}

function csvOf(result: Result): Reply {
  // The mark makes Excel read the file as UTF-8.
  const pieces = [Buffer.from('\uFEFF')];
  const lines: string[] = [];
  const flush = (): number => pieces.push(Buffer.from(lines.splice(0).join('')));
  for (const line of csvLines(result)) if (lines.push(`${line}\r\n`) === CSV_LINES_PER_PIECE) flush();
  flush();
  return { type: 'text/csv; charset=utf-8', body: pieces };
}

/** Lists the statements, or describes one, or gives its `rows` or `csv`. */
export function consoleData(
  request: Request,
  { session }: Login,
  { services }: Instance,
  queryId?: string,
  part?: string,
): Reply {
  const { frame } = services.sessions.get(session.id) ?? fail(sessionEnded());
  if (!queryId) return success({ statements: new Inspector(frame).statements() });
  if (!part) return success({ ...(new Inspector(frame).statement(queryId) ?? fail(statementNotFound(queryId))) });
  const result = storedResult(frame, queryId);
  return part === 'csv' ? csvOf(result) : success({ ...pageOf(result, Number(request.query.get('from')) || 0) });
}
