/** What a planned change touches, so that changes that have nothing in common can commit at the same time. */

import type { Change } from './change.js';
import type { CatalogObject, ObjectKind } from './objects.js';

/** Ids and names. A change without one may bear on any other. */
export type Footprint = ReadonlySet<number | string> | undefined;

/** Planning a change to one of these depends on no change to another. */
const SELF_CONTAINED: readonly ObjectKind[] = ['table', 'view', 'stream', 'sequence', 'function', 'procedure'];

const nameOf = ({ parent, name }: CatalogObject): string => `${parent} ${name}`;

export function footprintOf({ catalog, written, removed, read }: Change): Footprint {
  const ids = [...written.keys(), ...removed];
  const before = ids.flatMap((id) => catalog.record(id) ?? []);
  const after = [...written.values()];
  // A new user's login name is checked against every other.
  if (before.some(({ kind }) => !SELF_CONTAINED.includes(kind)) || after.some(({ kind }) => kind === 'user')) {
    return undefined;
  }
  // On disk, each removal updates the same row.
  const counter = catalog.persistent && removed.size > 0 ? ['last id'] : [];
  return new Set([...ids, ...read, ...before.map(nameOf), ...after.map(nameOf), ...counter]);
}

export const overlap = (a: Footprint, b: Footprint): boolean => !a || !b || [...a].some((key) => b.has(key));
