/** Errors about finding objects and the right to use them. */

import { accessControlError, compilationError, type Span, SqlError } from './sql-error.js';

const RELATIONS = ['Object', 'Table', 'View'];

/** `title` is the kind as it starts a sentence, and `name` is written as SQL would write it. */
export const doesNotExist = (title: string, name: string, span?: Span): SqlError =>
  compilationError(
    '002003',
    RELATIONS.includes(title) ? '42S02' : '02000',
    `${title} '${name}' does not exist or not authorized.`,
    span,
  );

/** What USE and SHOW … IN say of anything that they cannot find. */
export const cannotBePerformed = (span?: Span): SqlError =>
  compilationError('002043', '02000', 'Object does not exist, or operation cannot be performed.', span);

export const insufficientPrivileges = (keyword: string, name: string, span?: Span): SqlError =>
  accessControlError('003001', `Insufficient privileges to operate on ${keyword.toLowerCase()} '${name}'.`, span);

export const noCurrent = (level: 'database' | 'schema', action: string, span?: Span): SqlError =>
  new SqlError({
    code: level === 'database' ? '090105' : '090106',
    sqlState: '22000',
    message:
      `Cannot perform ${action}. This session does not have a current ${level}. ` +
      `Call 'USE ${level.toUpperCase()}', or use a qualified name.`,
    span,
  });

export const tooManyQualifiers = (name: string, span?: Span): SqlError =>
  compilationError('002004', '42601', `Invalid identifier ${name}`, span);

export const plantedInClone = (name: string, role: string): SqlError =>
  accessControlError(
    '003001',
    `Code of role '${role}' that another role cloned cannot use '${name}', which was not cloned with it.`,
  );

export const shadowedByCaller = (name: string): SqlError =>
  accessControlError(
    '003001',
    `Temporary object '${name}' belongs to another role, so it cannot shadow one that is used with an owner's rights.`,
  );
