/** USE: the current role, secondary roles, warehouse, database and schema. */

import { ACCOUNT, type ObjectOf } from '../../catalog/objects.js';
import { nameParts } from '../../compiler/binder/names.js';
import { cannotBePerformed } from '../../errors/catalog.js';
import { roleNotAssigned } from '../../errors/session.js';
import { fail, SqlError } from '../../errors/sql-error.js';
import type { ObjectName } from '../../sql/ast/expression.js';
import type { Use } from '../../sql/ast/statement.js';
import type { Context } from '../frame.js';
import type { Run } from '../run.js';

/** USE says the same of whatever it cannot find or may not use. */
function usable<Kind extends 'database' | 'schema' | 'warehouse'>(
  kind: Kind,
  parts: readonly string[],
  { resolver }: Run,
): ObjectOf<Kind> {
  try {
    const object = resolver.find(kind, parts, { action: 'USE' });
    if (object && resolver.rights.holds(object)) return object;
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
  }
  throw cannotBePerformed();
}

export function grantedRole(name: ObjectName, { catalog, frame, env }: Run): number {
  const [only = '', ...rest] = nameParts(name, env);
  const role = (rest.length === 0 && catalog.find(ACCOUNT, 'role', only)) || fail(cannotBePerformed());
  return frame.session.mayUseRole(role.id) ? role.id : fail(roleNotAssigned(role.name));
}

export function contextAfter({ target, name }: Use, run: Run): Partial<Context> {
  if (target === 'role') return { role: grantedRole(name, run) };
  const parts = nameParts(name, run.env);
  if (target === 'warehouse') return { warehouse: usable('warehouse', parts, run).id };
  if (target === 'schema' || parts.length > 1) {
    const schema = usable('schema', parts, run);
    return { database: schema.parent, schema: schema.id };
  }
  const database = usable('database', parts, run).id;
  return { database, schema: run.catalog.find(database, 'schema', 'PUBLIC')?.id ?? null };
}
