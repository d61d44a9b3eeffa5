/** Errors about transactions, locks and the history of tables. */

import { type Span, SqlError } from './sql-error.js';

export const foreignTransaction = (): SqlError =>
  new SqlError({
    code: '090239',
    sqlState: '25000',
    message: 'Modifying a transaction that has started at a different scope is not allowed.',
  });

export const incompleteTransaction = (): SqlError =>
  new SqlError({
    code: '090232',
    sqlState: '25000',
    message:
      'Stored procedure execution error: Scoped transaction started in stored procedure is incomplete and it was rolled back.',
  });

export const transactionAborted = (): SqlError =>
  new SqlError({
    code: '000624',
    sqlState: '57014',
    message: 'Your transaction was aborted. All statements will be ignored until you issue a COMMIT or a ROLLBACK.',
  });

export const commitOfAborted = (name: string, id: bigint): SqlError =>
  new SqlError({
    code: '000670',
    sqlState: '57014',
    message: `COMMIT failed. Your transaction '${name}', id '${id}', was already aborted.`,
  });

export interface LockConflict {
  readonly table: string;
  readonly transactionId: bigint;
  readonly holdingQueryId: string;
  readonly waitingQueryId: string;
}

const lockMessage = ({ table, transactionId, holdingQueryId, waitingQueryId }: LockConflict, reason: string): string =>
  `Statement '${holdingQueryId}' has locked table '${table}' in transaction ${transactionId} and this lock has not yet been released.\nYour statement '${waitingQueryId}' was aborted because ${reason}.`;

export const lockTimedOut = (conflict: LockConflict, seconds: number): SqlError =>
  new SqlError({
    code: seconds === 0 ? '000626' : '000627',
    sqlState: '57014',
    message: lockMessage(
      conflict,
      `waiting for this lock is ${seconds === 0 ? 'currently not allowed' : `limited to ${seconds} seconds`}`,
    ),
  });

export const deadlock = (conflict: LockConflict): SqlError =>
  new SqlError({
    code: '000628',
    sqlState: '40P01',
    message: lockMessage(conflict, 'a deadlock with this lock was detected'),
  });

export const timeTravelUnavailable = (table: string, span?: Span): SqlError =>
  new SqlError({
    code: '000707',
    sqlState: '02000',
    message: `Time travel data is not available for table ${table}. The requested time is either beyond the allowed time travel period or before the object creation time.`,
    span,
  });

export const futureData = (table: string, span: Span): SqlError =>
  new SqlError({
    code: '000708',
    sqlState: '02000',
    message: `Future data is not yet available for table ${table}.`,
    span,
  });

export const notAnAnchor = (queryId: string, span: Span): SqlError =>
  new SqlError({
    code: '000712',
    sqlState: '02000',
    message: `Statement ${queryId} cannot be used to specify time for time travel query.`,
    span,
  });
