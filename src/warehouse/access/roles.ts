/** GRANT ROLE and REVOKE ROLE, which shape the role hierarchy. */

import { SYSTEM_ROLES } from '../../catalog/bootstrap.js';
import { ACCOUNT, type CatalogObject, type Grant } from '../../catalog/objects.js';
import { grantNotExecuted, invalidGrant, roleCycle } from '../../errors/access.js';
import type { GrantRole, RevokeRole } from '../../sql/ast/access.js';
import { changeCatalog } from '../ddl/commit.js';
import { type Outcome, type Run, status } from '../run.js';
import { checkReach, grantorOf, inspect } from './targets.js';

function granted(run: Run, role: CatalogObject, grantee: CatalogObject, grant: Grant): readonly Grant[] {
  checkReach(run, grantee, role);
  if (role.id === SYSTEM_ROLES.PUBLIC || role.grants.some((other) => other.grantee === grantee.id)) return role.grants;
  // Every role holds PUBLIC without a grant, and roles may still be granted to it.
  const cycle = grantee.id !== SYSTEM_ROLES.PUBLIC && run.catalog.rolesOf(role.id).has(grantee.id);
  if (cycle) throw roleCycle(role.name, grantee.name);
  return [...role.grants, grant];
}

function revoked(run: Run, role: CatalogObject, grantee: CatalogObject): readonly Grant[] {
  const kept = role.grants.filter((grant) => grant.grantee !== grantee.id);
  const builtIn =
    grantee.kind === 'role' && role.grants.some((grant) => !kept.includes(grant) && grant.grantor === ACCOUNT);
  if (builtIn || role.id === SYSTEM_ROLES.PUBLIC)
    throw invalidGrant(`Role '${role.name}' cannot be revoked from '${grantee.name}'.`);
  if (role.id === SYSTEM_ROLES.ACCOUNTADMIN && !kept.some((grant) => run.catalog.get(grant.grantee, 'user'))) {
    throw invalidGrant('ACCOUNTADMIN cannot be revoked from its last user.');
  }
  return kept;
}

export async function changeRoles(statement: GrantRole | RevokeRole, run: Run): Promise<Outcome> {
  const granting = statement.kind === 'grantRole';
  await changeCatalog(run, (change) => {
    const roles = statement.roles.map((reference) => inspect(reference, run));
    const grantee = inspect(statement.grantee, run);
    for (const role of roles) {
      const grantor = grantorOf(run, role, 'USAGE');
      if (grantor === undefined) throw grantNotExecuted(granting ? 'Grant' : 'Revoke');
      const grant = { privilege: 'USAGE', grantee: grantee.id, grantor, grantOption: false, createdAt: change.now };
      change.update(role, { grants: granting ? granted(run, role, grantee, grant) : revoked(run, role, grantee) });
    }
  });
  return status();
}
