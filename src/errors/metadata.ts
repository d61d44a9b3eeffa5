/** Errors of SHOW, DESCRIBE and GET_DDL. */

import { compilationError, type Span, type SqlError } from './sql-error.js';

export const invalidObjectType = (type: string, span: Span): SqlError =>
  compilationError('001040', '22023', `Invalid object type: '${type}'`, span);

export const invalidObjectName = (name: string, span: Span): SqlError =>
  compilationError('002004', '42601', `Invalid identifier '${name}'`, span);

export const fullPathRequired = (name: string, span: Span): SqlError =>
  compilationError('002044', '42601', `Must specify the full search path starting from database for ${name}`, span);

export const emptyPage = (span: Span): SqlError =>
  compilationError('001008', '22023', 'page size "0" must be greater than 0 in limit clause', span);
