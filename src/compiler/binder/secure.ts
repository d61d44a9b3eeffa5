/** Keeps what a secure view, a secure function or a policy reads from showing in errors. */

import type { Routine, View } from '../../catalog/objects.js';
import { isPolicy, type Policy } from '../../catalog/policies.js';
import { type Sql, sql } from '../../engine/sql.js';
import { inSecureObject } from '../../errors/policies.js';
import { SqlError } from '../../errors/sql-error.js';
import type { Environment } from '../environment.js';

/** DuckDB moves no predicate past an OFFSET, so none of the reader's can fail on, and so reveal, a hidden row. */
export const barrier = (query: Sql | { readonly sql: Sql }): Sql => sql`(FROM (${query}) OFFSET 0)`;

/** Binds an object's body. If it is secure, only its owner is told why that fails. */
export function concealing<T>(object: View | Routine | Policy, env: Environment, bind: () => T): T {
  const isSecure = !isPolicy(object) && object.secure;
  if (!(isSecure || isPolicy(object)) || env.resolver.statementRights.owns(object)) return bind();
  env.concealCounts();
  if (isSecure) env.concealValues();
  try {
    return bind();
  } catch (error) {
    throw error instanceof SqlError && error.sqlState !== '0A000' ? inSecureObject(error) : error;
  }
}
