/** Keeps the owner of a schema from using managed access, or future grants, to act as another role. */

import type { CatalogObject } from '../../catalog/objects.js';
import { invalidGrant } from '../../errors/access.js';
import type { Run } from '../run.js';
import { futureGrantsOf } from './future-grants.js';

/** Whether an object runs its creator's SQL as its owner, with nobody asking. A task is suspended when it changes hands. */
export const runsByItself = (object: CatalogObject): boolean =>
  object.kind === 'pipe' || (object.kind === 'table' && !!object.dynamic);

/** Otherwise the schema's owner could run a view or routine with the rights of any role that it chose. */
export function checkHeirBeneath({ catalog, resolver }: Run, schema: CatalogObject, heir: CatalogObject): void {
  if (resolver.rights.holdsGlobally('MANAGE GRANTS') || catalog.rolesOf(schema.owner).has(heir.id)) return;
  throw invalidGrant("In a managed access schema, ownership can go only to a role beneath the schema's owner.");
}

/** Checks a schema that is about to become managed. All but plain tables and sequences may act as their owner. */
export function checkMayManage({ catalog, resolver: { rights } }: Run, schema: CatalogObject): void {
  if (rights.holdsGlobally('MANAGE GRANTS')) return;
  const isForeign = (object: CatalogObject): boolean =>
    (runsByItself(object) || (object.kind !== 'table' && object.kind !== 'sequence')) && !rights.owns(object);
  if (catalog.contents(schema.id).some(isForeign)) {
    throw invalidGrant(`Managed access needs MANAGE GRANTS, since other roles own objects in '${schema.name}'.`);
  }
}

/** Checks the source of a clone, whose owner may create anything in it and whose future grants it takes along. */
export function checkFutureOwners({ resolver: { rights } }: Run, source: CatalogObject): void {
  if (rights.owns(source) || rights.holdsGlobally('MANAGE GRANTS')) return;
  if (
    futureGrantsOf(source).some(({ privilege, grantee }) => privilege === 'OWNERSHIP' && !rights.roles.has(grantee))
  ) {
    throw invalidGrant(`Cloning '${source.name}' needs its ownership, since it gives future objects to another role.`);
  }
}
