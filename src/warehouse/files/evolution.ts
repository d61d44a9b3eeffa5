/** Schema evolution: a load by name adds the columns that its files have gained, and frees those they lack of NOT NULL. */

import type { StagedFile } from '../../files/folder.js';
import { inferColumns } from '../../files/inference.js';
import { parseTypeName } from '../../sql/parse.js';
import { addColumn, columnSite, replaceColumn } from '../ddl/alter-columns.js';
import { changeCatalog } from '../ddl/commit.js';
import type { Run } from '../run.js';
import type { LoadPlan } from './load-plan.js';

/** Says whether the table changed. */
export async function evolveSchema(files: readonly StagedFile[], plan: LoadPlan, run: Run): Promise<boolean> {
  const { table, matches, format, options, metadata, span } = plan;
  if (!matches || !table.properties.ENABLE_SCHEMA_EVOLUTION || !run.resolver.rights.holds(table, 'EVOLVE SCHEMA'))
    return false;
  const inference = { ignoreCase: options.MATCH_BY_COLUMN_NAME === 'CASE_INSENSITIVE', parameters: run.env.parameters };
  // The load itself reports a file that cannot be read.
  const found = await inferColumns(files, format, inference, run, () => run.signal.throwIfAborted());
  const gained = found.filter(({ name }) => !table.columns.some((column) => matches(name, column.name)));
  const isEverywhere = (column: string): boolean =>
    column in metadata ||
    found.some(({ name, files: holders }) => matches(name, column) && holders.length === files.length);
  const lacking = table.columns.filter(({ name, nullable }) => !nullable && found.length > 0 && !isEverywhere(name));
  if (gained.length + lacking.length === 0) return false;
  await changeCatalog(run, (change) => {
    for (const column of lacking) replaceColumn(change, change.latest(table), { ...column, nullable: true });
    for (const { name, type } of gained) {
      const definition = { name: { name, span }, type: parseTypeName(type), notNull: false, span };
      addColumn(columnSite(change, run, table), change.latest(table), definition);
    }
  });
  return true;
}
