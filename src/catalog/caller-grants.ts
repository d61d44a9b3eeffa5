/** Caller grants: which of its caller's privileges a procedure with restricted caller's rights may use. */

import type { Catalog } from './catalog.js';
import { keywordOf } from './kinds.js';
import type { CatalogObject } from './objects.js';

export interface CallerGrant {
  readonly privilege: string;
  /** The id of the role whose procedures it serves. */
  readonly grantee: number;
  /** For an inherited grant, which is recorded on a container: the type of object that it covers there. */
  readonly on?: string | undefined;
  readonly createdAt: number;
}

/** Whether a grant that is recorded on `holder`, which is the object or a container of it, covers the object. */
export const covers = ({ on }: CallerGrant, holder: CatalogObject, object: CatalogObject): boolean =>
  holder.id === object.id ? on === undefined : on === keywordOf(object);

/** Whether the procedures of `owner` may use the privilege on the object, or, with none named, any at all. */
export function allowsCaller(catalog: Catalog, owner: number, object: CatalogObject, privilege?: string): boolean {
  const roles = catalog.rolesOf(owner);
  const fits = (grant: CallerGrant): boolean =>
    roles.has(grant.grantee) && (privilege === undefined || [privilege, 'OWNERSHIP'].includes(grant.privilege));
  return catalog
    .lineage(object)
    .some((holder) => holder.callerGrants?.some((grant) => covers(grant, holder, object) && fits(grant)));
}
