/** Errors found while reading SQL text. */

import { compilationError, compilationErrorAt, type Span, SqlError } from './sql-error.js';

export const syntaxError = (found: string, span: Span): SqlError =>
  compilationError(
    '001003',
    '42000',
    `syntax error line ${span.line} at position ${span.column} unexpected '${found}'.`,
    span,
  );

/** A string, quoted name or comment that is still open at `end`. */
export const unterminated = (end: Span): SqlError =>
  compilationError('001003', '42000', `parse error line ${end.line} at position ${end.column} near '<EOF>'.`, end);

export const invalidEscape = (letter: 'x' | 'u', span: Span): SqlError =>
  compilationErrorAt(
    '001003',
    '42000',
    letter === 'x'
      ? "Invalid hex escape sequence '\\x'; should be exactly 2 digits."
      : "Invalid unicode escape sequence '\\u'; should be exactly 4 digits.",
    span,
  );

export const emptyStatement = (): SqlError => compilationError('000900', '42601', 'Empty SQL statement.');

export const wrongStatementCount = (actual: number, desired: number): SqlError =>
  new SqlError({
    code: '000008',
    sqlState: '0A000',
    message: `Actual statement count ${actual} did not match the desired statement count ${desired}.`,
  });

export const identifierTooLong = (name: string, limit: number, span: Span): SqlError =>
  compilationErrorAt(
    '001003',
    '42000',
    `Object name '${name}' exceeds maximum length limit of ${limit} characters.`,
    span,
  );

export const incompatibleOptions = (first: string, second: string, span: Span): SqlError =>
  compilationError('001003', '42000', `options ${first} and ${second} are incompatible.`, span);

export const duplicateProperty = (name: string, span: Span): SqlError =>
  compilationError('001007', '22023', `duplicate property '${name}';`, span);

/** `excess` completes "Statement is too large or complex: …". */
export const tooComplex = (excess: string, span?: Span): SqlError =>
  compilationError('001037', '54001', `Statement is too large or complex: ${excess}.`, span);

export const listTooLong = (limit: number, span: Span): SqlError =>
  compilationErrorAt(
    '001795',
    '42601',
    `maximum number of expressions in a list exceeded, expected at most ${limit.toLocaleString('en-US')}`,
    span,
  );
