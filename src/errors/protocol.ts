/** Failures of a request, as opposed to those of the statement in it. */

import { compilationError, SqlError } from './sql-error.js';

export const badRequest = (reason: string): SqlError =>
  new SqlError({ code: '390400', sqlState: '08P01', message: `The request is not valid: ${reason}.` });

export const invalidBindValue = (value: string, type: string): SqlError =>
  compilationError('002086', '42000', `Invalid bind value (${value}) for type (${type}).`);

/** The SQL API's wording of the same. */
export const unrecognizedBindValue = (value: string, type: string): SqlError =>
  new SqlError({ code: '100037', sqlState: '22018', message: `${type} value '${value}' is not recognized` });

export const unevenBatch = (name: string, expected: number, actual: number): SqlError =>
  compilationError(
    '002088',
    '42601',
    `Batch size of ${actual} for bind variable ${name} not the same as previous size of ${expected}.`,
  );

export const notExecuting = (): SqlError =>
  new SqlError({ code: '000605', sqlState: '01000', message: 'Identified SQL statement is not currently executing.' });

const SHOWN_LENGTH = 32;

/** Snowflake runs several statements through a JavaScript procedure, and clients match on its wording. */
export function scriptFailed(text: string, line: number, column: number, cause: SqlError): SqlError {
  const shown = text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}...` : text;
  const message =
    `JavaScript execution error: Uncaught Execution of multiple statements failed on statement "${shown}" ` +
    `(at line ${line}, position ${column}).\n${cause.message} in SYSTEM$MULTISTMT`;
  return new SqlError({ code: '100132', sqlState: 'P0000', message }, { cause });
}

export const noPartition = (count: number): SqlError => badRequest(`the result has partitions 0 to ${count - 1}`);

export const needsSession = (command: string): SqlError =>
  new SqlError({ code: '391911', sqlState: '0A000', message: `Command not supported by SQL API: ${command}` });
