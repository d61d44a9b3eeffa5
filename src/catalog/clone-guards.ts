/**
 * Code in a cloned schema keeps its owner, but its names resolve in a place that the cloning role controls. So it may
 * use only what was cloned with it and what its owner made since; anything else could have been put there to redirect it.
 */

import type { Catalog } from './catalog.js';
import type { CatalogObject, Schema } from './objects.js';

export interface CloneGuard {
  /** The owners of copied objects whom the cloning role did not hold. */
  readonly roles: readonly number[];
  /** For the clone of one schema, its source's database, whose other schemas the code has always seen. */
  readonly database?: number | undefined;
}

/** How an object came to be where it is. */
export interface Provenance {
  /** The parent and the name that cloning gave it. */
  readonly clonedAs?: readonly [number, string] | undefined;
  /** The role that created it, if that was inside a guarded clone. */
  readonly creator?: number | undefined;
}

export const guardOf = (object: CatalogObject): CloneGuard | undefined =>
  object.kind === 'schema' || object.kind === 'database' ? object.guard : undefined;

export const isGuarded = (catalog: Catalog, object: CatalogObject): boolean => catalog.lineage(object).some(guardOf);

export const isAsCloned = ({ clonedAs, parent, name }: CatalogObject): boolean =>
  clonedAs?.[0] === parent && clonedAs[1] === name;

/** Whether code in `home` that runs as the role must not use the object. */
export function mayRedirect(catalog: Catalog, object: CatalogObject, home: Schema, role: number): boolean {
  if (!home.guard?.roles.includes(role)) return false;
  const schema = catalog.get(object.parent, 'schema');
  // Only a full name reaches another database.
  if (schema?.parent !== home.parent) return false;
  const isNeighbour = schema.id !== home.id;
  if (isNeighbour && home.parent === home.guard.database) return false;
  const isTrusted = (level: CatalogObject): boolean =>
    isAsCloned(level) || [level.creator, level.owner].every((id) => id !== undefined && catalog.rolesOf(id).has(role));
  return !isTrusted(object) || (isNeighbour && !(isTrusted(schema) && isAsCloned(home)));
}
