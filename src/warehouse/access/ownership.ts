/** GRANT OWNERSHIP. */

import type { Change } from '../../catalog/change.js';
import { keywordOf } from '../../catalog/kinds.js';
import { ACCOUNT, type CatalogObject, isRole } from '../../catalog/objects.js';
import { writtenKeyword } from '../../compiler/object-reference.js';
import { dependentGrant, futureOwnerExists, invalidGrant } from '../../errors/access.js';
import { insufficientPrivileges } from '../../errors/catalog.js';
import type { GrantOwnership } from '../../sql/ast/access.js';
import { formatName } from '../../sql/identifiers.js';
import { changeCatalog } from '../ddl/commit.js';
import { suspendTask } from '../pipelines/task-edits.js';
import type { Outcome, Run } from '../run.js';
import { futureGrantsOf } from './future-grants.js';
import { checkHeirBeneath, runsByItself } from './managed.js';
import { withGrant } from './privileges.js';
import { affected, authorityOver, checkReach, futureContainer, inspect, objectsOf } from './targets.js';

function transfer(
  { currentGrants }: GrantOwnership,
  run: Run,
  change: Change,
  object: CatalogObject,
  heir: CatalogObject,
): void {
  const { rights } = run.resolver;
  const authority = authorityOver(run, object);
  const manages = rights.holdsGlobally('MANAGE GRANTS');
  // An owner that kept its grants on a view or procedure could use it with the rights of any role that it chose.
  // One that gave away a temporary object could have it shadow what the heir's procedures read, and a pipe would
  // simply run as the heir.
  const keepsHold = currentGrants === 'copy' || object.session !== undefined || runsByItself(object);
  const permitted = manages || (rights.owns(authority) && (!keepsHold || rights.roles.has(heir.id)));
  if (object.owner === ACCOUNT || !permitted) throw insufficientPrivileges(keywordOf(object), object.name);
  checkReach(run, heir, object);
  if (authority !== object) checkHeirBeneath(run, authority, heir);
  // Who holds a role is not a privilege on it, and stays as it is.
  const [dependant] = isRole(object) ? [] : object.grants;
  if (dependant && !currentGrants && object.owner !== heir.id) {
    const holder = run.catalog.record(dependant.grantee)?.name ?? '';
    throw dependentGrant(dependant.privilege, formatName(run.catalog.path(object)), holder);
  }
  const kept = currentGrants === 'revoke' && !isRole(object) ? [] : object.grants;
  // It must not go on running with rights that its new owner never lent it.
  if (object.kind === 'task' && object.owner !== heir.id) suspendTask(change, object, 'GRANT_OWNERSHIP');
  change.update(object, { owner: heir.id, grants: kept.map((grant) => ({ ...grant, grantor: heir.id })) });
}

export async function grantOwnership(statement: GrantOwnership, run: Run): Promise<Outcome> {
  const { target } = statement;
  const count = await changeCatalog(run, (change) => {
    const heir = inspect(statement.grantee, run);
    if (!isRole(heir)) throw invalidGrant('Ownership can be granted only to a role.');
    if (target.kind !== 'future') {
      const objects = objectsOf(target, run);
      for (const object of objects) transfer(statement, run, change, object, heir);
      return objects.length;
    }
    const container = futureContainer(target, run);
    checkReach(run, heir, container);
    checkHeirBeneath(run, container, heir);
    const on = writtenKeyword(target.objectKind);
    const grants = futureGrantsOf(container);
    if (grants.some((grant) => grant.on === on && grant.privilege === 'OWNERSHIP' && grant.grantee !== heir.id)) {
      throw futureOwnerExists(on);
    }
    const right = { on, privilege: 'OWNERSHIP', grantee: heir.id, grantor: run.resolver.role, grantOption: false };
    change.update(container, { futureGrants: withGrant(grants, { ...right, createdAt: change.now }) });
    return 0;
  });
  return affected(target, count);
}
