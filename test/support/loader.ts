/** A fresh warehouse with a pipeline, for the length of one test. */

import { onTestFinished } from 'vitest';
import { Warehouse } from '../../src/index.js';
import { pipeline, resource } from '../../src/loader/index.js';

export async function loading({ holds = true, ...options } = {}) {
  const warehouse = await Warehouse.open(options);
  onTestFinished(() => warehouse.close());
  const session = warehouse.session();
  // As on a remote warehouse, rows are then staged in temporary tables.
  if (!holds) session.holdRows = () => undefined;
  const target = pipeline(session, { name: 'test' });
  return {
    warehouse,
    session,
    target,
    /** Loads records into the table `t`. */
    load: (data, hints = {}, runOptions = {}) => target.run(resource({ name: 't', ...hints }, data), runOptions),
    rows: async (query: string) => (await session.sql(query).collect()).map(Object.values),
    /** The types of a table's columns, without dlt's own. */
    async types(table: string) {
      const columns = await session.sql(`DESCRIBE TABLE ${table}`).collect();
      const own = columns.filter(({ name }) => !name.startsWith('_DLT'));
      return Object.fromEntries(own.map(({ name, type }) => [name.toLowerCase(), type.replace(/\((\d{7,}|9)\)/, '')]));
    },
  };
}
