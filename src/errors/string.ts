/** Errors of the string and binary functions. */

import { SqlError } from './sql-error.js';

export const resultTooLong = (what: string): SqlError =>
  new SqlError({ code: '100078', sqlState: '22000', message: `String '(${what})' is too long and would be truncated` });

export const invalidCharacterCode = (code: string): SqlError =>
  new SqlError({ code: '100062', sqlState: '22021', message: `Invalid character code ${code} in the CHR input` });

export const invalidParameterValue = (value: string | bigint | number, reason: string): SqlError =>
  new SqlError({ code: '100050', sqlState: '22023', message: `Invalid parameter value: ${value}. Reason: ${reason}` });

export const invalidLikeEscape = (text: string): SqlError =>
  new SqlError({
    code: '001008',
    sqlState: '22023',
    message: `SQL compilation error:\ninvalid value ['${text}'] for parameter 'escape'`,
  });

export const invalidRegularExpression = (pattern: string, reason: string): SqlError =>
  new SqlError({ code: '100048', sqlState: '2201B', message: `Invalid regular expression: '${pattern}', ${reason}` });
