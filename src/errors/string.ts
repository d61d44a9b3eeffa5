/** Errors of the string and binary functions. */

import { compilationError, type Span, SqlError } from './sql-error.js';

export const resultTooLong = (what: string): SqlError =>
  new SqlError({ code: '100078', sqlState: '22000', message: `String '(${what})' is too long and would be truncated` });

export const invalidCharacterCode = (code: string): SqlError =>
  new SqlError({ code: '100062', sqlState: '22021', message: `Invalid character code ${code} in the CHR input` });

export const invalidArgumentValue = (value: string | bigint | number, reason: string): SqlError =>
  new SqlError({ code: '100050', sqlState: '22023', message: `Invalid parameter value: ${value}. Reason: ${reason}` });

export const invalidRegularExpression = (pattern: string, reason: string): SqlError =>
  new SqlError({ code: '100048', sqlState: '2201B', message: `Invalid regular expression: '${pattern}', ${reason}` });

export const invalidUrl = (reason: string): SqlError =>
  new SqlError({ code: '100139', sqlState: '22000', message: `Error parsing URL: ${reason}` });

export const invalidIpAddress = (reason: string): SqlError =>
  new SqlError({ code: '100140', sqlState: '22000', message: `Error parsing IP: ${reason}` });

export const invalidBase64Alphabet = (alphabet: string): SqlError =>
  new SqlError({
    code: '100114',
    sqlState: '22000',
    message: `Invalid Base64 custom alphabet or padding: '${alphabet}'`,
  });

export const unknownCompression = (method: string): SqlError =>
  new SqlError({ code: '100194', sqlState: '42P19', message: `Unknown compression method '${method}'` });

export const decompressionFailed = (method: string): SqlError =>
  new SqlError({
    code: '100195',
    sqlState: '22000',
    message: `Can't decompress data (invalid ${method} input or too large)`,
  });

/** Its message never holds the data or the key. */
export const encryptionFailed = (reason: string): SqlError =>
  new SqlError({ code: '100311', sqlState: '22023', message: reason });

export const searchStringNotText = (span: Span): SqlError =>
  compilationError('001045', '22023', "argument needs to be a string: '1'", span);

export const nothingToSearch = (span: Span): SqlError =>
  new SqlError({
    code: '001173',
    sqlState: '22023',
    message: `SQL compilation error: error line ${span.line} at position ${span.column}: Expected non-empty set of columns supporting full-text search.`,
    span,
  });
