/** Errors of Snowflake Scripting, and of defining and calling routines. */

import { compilationError, compilationErrorAt, type Span, SqlError } from './sql-error.js';

const blockError = (code: string, detail: string, span: Span): SqlError =>
  compilationErrorAt(code, 'P0000', ` ${detail}`, span);

const executionError = (code: string, detail: string, sqlState = 'P0000'): SqlError =>
  new SqlError({ code, sqlState, message: `Stored procedure execution error: ${detail}` });

export const declaredTwice = (name: string, span: Span): SqlError =>
  blockError('092205', `Variable with name '${name}' declared twice.`, span);

export const typeNotInferred = (name: string, span: Span): SqlError =>
  blockError('092228', `variable '${name}' cannot have its type inferred from initializer`, span);

export const notAssignable = (name: string, span: Span): SqlError =>
  blockError('092206', `Assignment to variable '${name}' is not permitted.`, span);

/** `expected` has its article: `a cursor`. */
export const invalidTarget = (statement: string, expected: string, span: Span): SqlError =>
  blockError('092207', `Invalid target for ${statement} statement. Expected ${expected}.`, span);

export const outsideLoop = (statement: string, span: Span): SqlError =>
  blockError('092208', `${statement} statement must be inside a loop.`, span);

export const unknownLabel = (name: string, span: Span): SqlError =>
  blockError('092209', `Label '${name}' not found.`, span);

export const nothingToRaise = (span: Span): SqlError =>
  blockError('092214', 'RAISE without an exception must be inside an exception handler.', span);

export const invalidExceptionCode = (code: number, span: Span): SqlError =>
  blockError('092210', `Invalid error code '${code}'. Must be between -20,999 and -20,000`, span);

export const otherInList = (span: Span): SqlError =>
  blockError('092211', 'The OTHER handler cannot be used in a list', span);

export const otherNotLast = (span: Span): SqlError =>
  blockError('092216', 'The OTHER handler must be the last handler', span);

export const intoCountMismatch = (variables: number, columns: number): SqlError =>
  executionError('092218', `INTO names ${variables} variables, but the result has ${columns} columns.`);

export const intoTooManyRows = (count: number): SqlError =>
  new SqlError({
    code: '092219',
    sqlState: '22000',
    message: `A SELECT INTO statement expects exactly 1 returned row, but got ${count}.`,
  });

export const cursorAlreadyOpen = (name: string): SqlError =>
  executionError('092215', `CURSOR '${name}' is already open.`);

export const cursorNotOpen = (name: string): SqlError =>
  new SqlError({ code: '092201', sqlState: 'P0000', message: `CURSOR ${name} is not open` });

export const resultSetEmpty = (name: string): SqlError => executionError('092212', `uninitialized resultSet '${name}'`);

export const nothingToAwait = (): SqlError =>
  new SqlError({ code: '092217', sqlState: 'P0000', message: 'Can not wait on an empty resultset' });

export const noSuchField = (name: string): SqlError =>
  new SqlError({ code: '100183', sqlState: 'P0000', message: `Given column name/index does not exist: ${name}` });

export interface ExceptionDetails {
  readonly code: string;
  readonly sqlState: string;
  readonly message: string | null;
}

export const uncaughtException = (type: string, { code, sqlState, message }: ExceptionDetails, span: Span): SqlError =>
  new SqlError({
    code,
    sqlState,
    message: `Uncaught exception of type '${type}' on line ${span.line} at position ${span.column}${message === null ? '' : ` : ${message}`}`,
    span,
  });

export const returnedTableMismatch = (): SqlError =>
  executionError('092230', 'data type of returned table does not match expected returned table type', '42804');

export const returnedWrongShape = (declared: 'value' | 'table'): SqlError =>
  executionError('092203', `the procedure must return a ${declared}, as it declares.`);

export const nullReturned = (): SqlError =>
  new SqlError({ code: '100072', sqlState: '22000', message: 'NULL result in a non-nullable column' });

export const outArgumentNotVariable = (name: string, span: Span): SqlError =>
  compilationError('092240', '42601', `The argument for OUT parameter '${name}' must be a Scripting variable.`, span);

export const dynamicTextNotString = (span: Span): SqlError =>
  compilationError('001008', '22023', 'EXECUTE IMMEDIATE requires a string that is not NULL.', span);

/** `what` completes "Unsupported …", such as `statement type` or `expression`. */
export const notInScriptingFunction = (what: string, detail?: string): SqlError =>
  compilationError('092241', '42601', `Unsupported ${what} for Snowscript UDF${detail ? `: ${detail}` : ''}`);

export const invalidRoutine = (detail: string, span?: Span): SqlError =>
  compilationError('001449', '42601', detail, span);

export const unknownLanguage = (name: string, span: Span): SqlError =>
  compilationError('001433', '42601', `Unknown function language: ${name}.`, span);

export const bodyDoesNotCompile = (cause: SqlError): SqlError =>
  new SqlError({
    code: '090203',
    sqlState: '42601',
    message: `Compilation of SQL UDF failed: ${cause.message}`,
  });

export const unmatchedArguments = (name: string, span: Span): SqlError =>
  blockError('092213', `The arguments do not match the parameters of nested procedure '${name}'.`, span);

export const duplicateParameter = (name: string, span?: Span): SqlError =>
  compilationError('090200', '42601', `Argument '${name}' repeats in the function signature.`, span);

export const requiredAfterOptional = (name: string, span: Span): SqlError =>
  compilationError('000946', '42601', `Argument '${name}' is required, so it cannot follow an optional one.`, span);
