/** Errors of masking and row access policies, and of secure objects. */

import { compilationError, inlineCompilationError, type Span, SqlError } from './sql-error.js';

export const policyInUse = (name: string): SqlError =>
  inlineCompilationError(
    '003531',
    '23001',
    `Policy ${name} cannot be dropped/replaced as it is associated with one or more entities.`,
  );

export const maskChangesType = (): SqlError =>
  inlineCompilationError('003529', '42601', 'Masking policy function argument and return type mismatch.');

export const rowAccessNotBoolean = (type: string): SqlError =>
  inlineCompilationError('003551', '42601', `Row access policy return type '${type}' is not BOOLEAN.`);

export const policyTypeMismatch = (masking: boolean, column: string, parameter: string, span: Span): SqlError =>
  inlineCompilationError(
    masking ? '003530' : '003554',
    '42601',
    `Column data type '${column}' does not match with ${masking ? 'masking' : 'Row access'} policy data type '${parameter}'.`,
    span,
  );

export const policyArgumentCount = (name: string, expected: number, got: number, span: Span): SqlError =>
  inlineCompilationError(
    '003556',
    '42601',
    `Invalid number of arguments for attaching policy '${name}', expected ${expected}, got ${got} arguments.`,
    span,
  );

export const alreadyMasked = (span: Span): SqlError =>
  inlineCompilationError(
    '003549',
    '23505',
    'Specified column already attached to another masking policy. A column cannot be attached to multiple masking ' +
      'policies. Please drop the current association in order to attach a new masking policy.',
    span,
  );

export const secondRowAccess = (keyword: string, span: Span): SqlError =>
  inlineCompilationError('391821', '42601', `Cannot attach more than one Row access policy to a ${keyword}.`, span);

export const maskedArgument = (column: string, span: Span): SqlError =>
  inlineCompilationError(
    '003558',
    '42601',
    `Column '${column}' cannot be used as policy argument because it is masked by another policy.`,
    span,
  );

export const policyNotAttached = (policy: string, keyword: string, name: string, span: Span): SqlError =>
  inlineCompilationError('003550', '42601', `Policy ${policy} is not attached to ${keyword} ${name}.`, span);

export const columnReadByPolicy = (column: string): SqlError =>
  compilationError('003555', '42601', `Cannot drop column '${column}' because it is an argument of a policy.`);

export const policyMissing = (name: string): SqlError =>
  compilationError('003532', '02000', `A policy on '${name}' does not exist. Please contact the policy administrator.`);

export const invalidPolicyLookup = (detail: string, span: Span): SqlError =>
  compilationError('001008', '22023', detail, span);

/** Stands for an error whose message could tell what a secure object reads. */
export const inSecureObject = ({ code, sqlState }: SqlError): SqlError =>
  new SqlError({ code, sqlState, message: 'Error in secure object' });

/** Data exceptions and the errors of handlers, as opposed to faults in the statement's own text. */
export const mayQuoteData = ({ sqlState, message }: SqlError): boolean =>
  /^(22|P0)/.test(sqlState) && !message.startsWith('SQL compilation error');
