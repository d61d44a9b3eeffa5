/** What FUTURE grants give to a new object. */

import type { Change } from '../../catalog/change.js';
import type { CatalogObject, FutureGrant, ObjectBase } from '../../catalog/objects.js';

export const futureGrantsOf = (container: CatalogObject): readonly FutureGrant[] =>
  ('futureGrants' in container && container.futureGrants) || [];

/** A schema's future grants for a type of object mask all of its database's, whichever roles they name. */
export function withFutureGrants(
  change: Change,
  container: CatalogObject,
  keyword: string,
  creator: number,
): Pick<ObjectBase, 'owner' | 'grants'> {
  const levels = change.catalog
    .lineage(container)
    .map((level) => futureGrantsOf(level).filter(({ on }) => on === keyword));
  const applying = levels.findLast((grants) => grants.length) ?? [];
  const owner = applying.find(({ privilege }) => privilege === 'OWNERSHIP')?.grantee ?? creator;
  const grants = applying
    .filter(({ privilege }) => privilege !== 'OWNERSHIP')
    .map(({ privilege, grantee, grantOption }) => ({
      privilege,
      grantee,
      grantOption,
      grantor: owner,
      createdAt: change.now,
    }));
  return { owner, grants };
}
