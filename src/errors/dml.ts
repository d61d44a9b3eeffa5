/** Errors of the statements that change rows. */

import { compilationError, compilationErrorAt, type Span, SqlError } from './sql-error.js';

/** How Snowflake introduces the failure to store a value. */
export const storingFailed = (table: string, column: string): string =>
  `DML operation to table ${table} failed on column ${column} with error: `;

export const nullInNotNull = (): SqlError =>
  new SqlError({ code: '100072', sqlState: '22000', message: 'NULL result in a non-nullable column' });

export const duplicateRow = (values: string): SqlError =>
  new SqlError({
    code: '100090',
    sqlState: '42P18',
    message: `Duplicate row detected during DML action\nRow Values: [${values}]`,
  });

export const insertWidthMismatch = (expected: number, got: number, span: Span): SqlError =>
  compilationError(
    '002020',
    '21S01',
    `Insert value list does not match column list expecting ${expected} but got ${got}`,
    span,
  );

export const invalidValuesExpression = (expression: string, span: Span): SqlError =>
  compilationError('002014', '22000', `Invalid expression [${expression}] in VALUES clause`, span);

export const missingSequence = (table: string, column: string, span: Span): SqlError =>
  compilationError(
    '002003',
    '02000',
    `Sequence used as a default value in table '${table}' column '${column}' was not found or could not be accessed.`,
    span,
  );

export const notATable = (statement: string, span: Span): SqlError =>
  compilationError('001759', '42601', `${statement} statement's target must be a table`, span);

export const tooManyValuesRows = (limit: number, got: number, span: Span): SqlError =>
  compilationErrorAt(
    '001795',
    '42601',
    `maximum number of expressions in a list exceeded, expected at most ${limit.toLocaleString('en')}, got ${got.toLocaleString('en')}`,
    span,
  );

export const unreachableMergeCase = (span: Span): SqlError =>
  compilationErrorAt('002045', '42601', 'Unreachable merge case.', span);

export const mergeWidthMismatch = (source: number, target: number, span: Span): SqlError =>
  compilationError(
    '002032',
    '21000',
    `Column count mismatch in MERGE statement with ALL BY NAME subclause, source table has (${source}) columns but target table has (${target}).`,
    span,
  );

export const mergeColumnMissing = (name: string, span: Span): SqlError =>
  compilationError(
    '002033',
    '42601',
    `Missing column in MERGE statement with ALL BY NAME subclause, the column ${name} is in the target table but not the source.`,
    span,
  );
