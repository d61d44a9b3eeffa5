/** Errors of aggregate and window functions. */

import { compilationError, compilationErrorAt, type Span, SqlError } from './sql-error.js';

export const distinctWithFrame = (span: Span): SqlError =>
  compilationErrorAt('002302', '0A000', 'distinct cannot be used with a window frame or an order.', span);

export const withinGroupRequired = (name: string, span: Span): SqlError =>
  compilationError('002071', '42601', `Function ${name} requires WITHIN GROUP with one ORDER BY expression.`, span);

export const argumentOutOfRange = (name: string, what: string, low: number, high: number, span: Span): SqlError =>
  compilationError(
    '001817',
    '42601',
    `Invalid ${what} for function ${name}: must be between ${low} and ${high}.`,
    span,
  );

export const invalidIntermediateType = (precision: number, scale: number, span: Span): SqlError =>
  compilationError('002072', '22003', `Invalid intermediate datatype: NUMBER(${precision},${scale}).`, span);

export const invalidState = (kind: string): SqlError =>
  new SqlError({ code: '100105', sqlState: '22023', message: `The argument is not a valid ${kind} state` });
