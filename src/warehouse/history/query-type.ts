/** The names by which the query history and error messages know the kinds of statement. */

import type { Statement } from '../../sql/ast/statement.js';

const NAMES: Partial<Record<Statement['kind'], string>> = {
  query: 'SELECT',
  policyContext: 'SELECT',
  multiInsert: 'MULTI_TABLE_INSERT',
  copyIntoTable: 'COPY',
  copyIntoLocation: 'UNLOAD',
  truncate: 'TRUNCATE_TABLE',
  begin: 'BEGIN_TRANSACTION',
  callProcedure: 'CALL',
  useSecondaryRoles: 'USE',
  setVariables: 'SET',
  unsetVariables: 'UNSET',
  describeResult: 'DESCRIBE_QUERY',
  createObject: 'CREATE',
  createRoutine: 'CREATE',
  createPolicy: 'CREATE',
};

export const queryType = ({ kind }: Statement): string => NAMES[kind] ?? kind.replace(/[A-Z]/g, '_$&').toUpperCase();
