/** Errors of the statements that change rows. */

import { compilationError, type Span, SqlError } from './sql-error.js';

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

export const notATable = (statement: string, name: string, span: Span): SqlError =>
  compilationError('002011', '42809', `${statement} statement's target must be a table: '${name}'`, span);

export const unreachableMergeCase = (span: Span): SqlError =>
  compilationError('002061', '42601', 'Unreachable merge case.', span);

export const mergeColumnsDiffer = (span: Span): SqlError =>
  compilationError('002020', '21S01', 'ALL BY NAME requires the source and the target to have the same columns.', span);

export const duplicateColumn = (name: string, span: Span): SqlError =>
  compilationError('002025', '42S21', `duplicate column name '${name}'`, span);

export const missingSequence = (table: string, column: string, span: Span): SqlError =>
  compilationError(
    '002003',
    '02000',
    `Sequence used as a default value in table '${table}' column '${column}' was not found or could not be accessed.`,
    span,
  );
