/** Errors about collations. */

import { compilationError, compilationErrorAt, type Span, SqlError } from './sql-error.js';

export const invalidCollation = (specification: string, reason: string, span: Span): SqlError =>
  new SqlError({
    code: '002323',
    sqlState: '42846',
    message: `Invalid value '${specification}' for COLLATION. Reason: ${reason}`,
    span,
  });

export const incompatibleCollations = (first: string, second: string, span: Span): SqlError =>
  compilationError('002322', '42846', `Incompatible collations: '${first}' and '${second}'`, span);

export const collationNotSupported = (name: string, specification: string, span: Span): SqlError =>
  compilationErrorAt('002401', '0A000', `Function ${name} does not support collation: ${specification}`, span);
