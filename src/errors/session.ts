/** Errors about sessions, their parameters and variables, and the queries that they run. */

import { compilationError, type Span, SqlError } from './sql-error.js';

export const unknownParameter = (name: string): SqlError =>
  compilationError('001006', '22023', `invalid parameter '${name}'`);

export const invalidParameterValue = (name: string, value: unknown): SqlError =>
  compilationError('001008', '22023', `invalid value [${String(value)}] for parameter '${name}'`);

export const roleNotAssigned = (role: string): SqlError =>
  new SqlError({
    code: '003013',
    sqlState: '42501',
    message: `SQL access control error:\nRequested role '${role}' is not assigned to the executing user.  Specify another role to activate.`,
  });

export const loginRoleNotGranted = (role: string): SqlError =>
  new SqlError({
    code: '390186',
    sqlState: '08001',
    message: `Role '${role}' specified in the connect string is not granted to this user. Contact your local system administrator, or attempt to login with another role, e.g. PUBLIC.`,
  });

export const sessionEnded = (): SqlError =>
  new SqlError({
    code: '390111',
    sqlState: '08001',
    message: 'Session no longer exists.  New login required to access the service.',
  });

export const variableCountMismatch = (variables: number, values: number, span: Span): SqlError =>
  compilationError('002212', '42601', `Assigning ${values} values to ${variables} session variables.`, span);

export const variableTooLarge = (name: string, size: number, limit: number): SqlError =>
  new SqlError({
    code: '002214',
    sqlState: '42601',
    message: `Assignment to '${name}' not done because value exceeds size limit for variables. Its size is ${size}; the limit is ${limit} (internal storage size in bytes).`,
  });

export const variableInOwnersRights = (name: string): SqlError =>
  new SqlError({
    code: '090244',
    sqlState: '42601',
    message: `Use of session variable '$${name}' is not allowed in owners rights stored procedure`,
  });

export const statementInOwnersRights = (type: string): SqlError =>
  new SqlError({
    code: '090236',
    sqlState: '42601',
    message: `Stored procedure execution error: Unsupported statement type '${type}'.`,
  });

export const callsTooDeep = (): SqlError =>
  new SqlError({
    code: '090235',
    sqlState: '42601',
    message:
      'Stored procedure execution error: Stored procedure exceeds the maximum allowed number of recursive calls.',
  });

export const batchNotSupported = (): SqlError =>
  compilationError('002099', '22000', 'Batch binding is supported only for INSERT, UPDATE, DELETE and MERGE.');

export const statementNotFound = (queryId: string, span?: Span): SqlError =>
  new SqlError({ code: '000709', sqlState: '02000', message: `Statement ${queryId} not found`, span });

export const resultExpired = (queryId: string, span?: Span): SqlError =>
  new SqlError({ code: '000710', sqlState: '02000', message: `Result for query ${queryId} has expired`, span });

export const queryHasNoResult = (queryId: string, span?: Span): SqlError =>
  new SqlError({
    code: '000711',
    sqlState: '02000',
    message: `Query ${queryId} has no result because it failed`,
    span,
  });

export const invalidPipeReference = (position: number, span: Span): SqlError =>
  compilationError('002031', '42601', `Invalid pipe reference: $${position}`, span);

export const statementTimedOut = (seconds: number): SqlError =>
  new SqlError({
    code: '000630',
    sqlState: '57014',
    message: `Statement reached its statement or warehouse timeout of ${seconds} second(s) and was canceled.`,
  });

export const invalidArgument = (name: string, value: string, span: Span): SqlError =>
  compilationError('001008', '22023', `invalid value [${value}] for an argument of function '${name}'`, span);
