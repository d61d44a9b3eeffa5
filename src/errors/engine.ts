/** Failures of running a statement, and of opening a warehouse's folder. */

import { debuglog } from 'node:util';
import { SqlError } from './sql-error.js';
import { tooComplex } from './syntax.js';

/** Prints DuckDB's statements, and the causes of internal errors, when NODE_DEBUG names `quinzee`. */
export const debug = debuglog('quinzee');

export const canceled = (): SqlError =>
  new SqlError({ code: '000604', sqlState: '57014', message: 'SQL execution canceled' });

/** A fault in Quinzee. The cause is for whoever embeds it, and is never shown to a client. */
export function internalError(cause: unknown): SqlError {
  debug('%O', cause);
  const message = 'SQL execution internal error:\nQuinzee could not run this statement. Please report it.';
  return new SqlError({ code: '000603', sqlState: 'XX000', message }, { cause });
}

export function asSqlError(error: unknown): SqlError {
  if (error instanceof SqlError) return error;
  const isOutOfStack = error instanceof RangeError && error.message.includes('call stack');
  return isOutOfStack ? tooComplex('it is nested too deeply') : internalError(error);
}

export const resourceExhausted = (resource: string): SqlError =>
  new SqlError({ code: '000708', sqlState: '53000', message: `Statement failed: ${resource}.` });

export const folderInUse = (dir: string): Error =>
  new Error(`The warehouse in ${dir} is already open. Close it there first, or connect to its server.`);

export const folderUnreadable = (dir: string, cause: unknown): Error =>
  new Error(`The warehouse in ${dir} cannot be opened: its file is damaged, not writable or not a warehouse.`, {
    cause,
  });

export const subqueryHasManyRows = (): SqlError =>
  new SqlError({ code: '090150', sqlState: '22000', message: 'Single-row subquery returns more than one row.' });
