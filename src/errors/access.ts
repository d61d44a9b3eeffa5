/** Errors of GRANT and REVOKE. */

import { compilationError, SqlError } from './sql-error.js';

const executionError = (code: string, sqlState: string, detail: string): SqlError =>
  new SqlError({ code, sqlState, message: `SQL execution error: ${detail}` });

export const invalidPrivilege = (privilege: string, keyword: string): SqlError =>
  compilationError('003008', '42601', `Invalid object type '${keyword}' for privilege '${privilege}'.`);

export const grantNotExecuted = (verb: 'Grant' | 'Revoke'): SqlError =>
  new SqlError({ code: '003102', sqlState: '42501', message: `${verb} not executed: Insufficient privileges.` });

export const dependentGrant = (privilege: string, securable: string, role: string): SqlError =>
  executionError(
    '003036',
    '23001',
    `Dependent grant of privilege '${privilege}' on securable '${securable}' to role '${role}' exists.  It must be ` +
      "revoked first.  More than one dependent grant may exist: use 'SHOW GRANTS' command to view them.  To revoke " +
      "all dependent grants while transferring object ownership, use convenience command 'GRANT OWNERSHIP ON " +
      "<target_objects> TO <target_role> REVOKE CURRENT GRANTS'.",
  );

export const regranted = (privilege: string, securable: string): SqlError =>
  executionError(
    '003935',
    '23001',
    `Revoke not executed: privilege '${privilege}' on '${securable}' has dependent grants. Use CASCADE to revoke them.`,
  );

export const roleCycle = (role: string, grantee: string): SqlError =>
  executionError('003013', '42501', `Cycle detected: granting role '${role}' to '${grantee}' would create a cycle.`);

export const invalidGrant = (detail: string): SqlError => compilationError('003028', '42501', detail);

export const futureOwnerExists = (keyword: string): SqlError =>
  executionError(
    '003504',
    '23001',
    `A future grant with privilege OWNERSHIP on object type ${keyword} already exists in the schema.`,
  );

export const notForRestrictedCaller = (type: string): SqlError =>
  new SqlError({
    code: '003001',
    sqlState: '42501',
    message: `SQL access control error:\nInsufficient privileges to run this ${type} statement with restricted caller's rights.`,
  });
