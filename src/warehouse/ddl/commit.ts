/** How every DDL statement reaches the catalog. */

import type { CatalogCommit } from '../../catalog/catalog.js';
import type { Change } from '../../catalog/change.js';
import type { Table } from '../../catalog/objects.js';
import type { Run } from '../run.js';

const NOTHING: CatalogCommit = { statements: [], footprint: new Set(), apply: () => {} };

/**
 * Plans a change and commits it, with no change that bears on it in between, so `build` should look objects up itself.
 * It is called again after waiting for the writers of any table that it alters or drops.
 */
export async function changeCatalog<T>(run: Run, build: (change: Change) => T): Promise<T> {
  const locked = new Set<number>();
  let result: T | undefined;
  let unlocked: Table[] = [];
  do {
    if (unlocked.length) await run.lockTables(unlocked);
    for (const table of unlocked) locked.add(table.id);
    await run.commit(() => {
      const commit = run.catalog.plan((change) => {
        run.catalog.purgeExpired(change);
        result = build(change);
        unlocked = [...change.disturbed.values()].filter((table) => !locked.has(table.id));
      });
      return unlocked.length ? NOTHING : commit;
    });
  } while (unlocked.length);
  return result as T;
}
