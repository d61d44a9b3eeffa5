/**
 * Puts bounded buffers between the parts of a query that waits for handlers. DuckDB keeps up to 32 chunks of a
 * materialized CTE for a window that reads it, and runs the two sides apart. Results do not depend on that, only speed.
 */

import { ROW_ID } from '../../../catalog/physical.js';
import { type Sql, sql } from '../../../engine/sql.js';
import { at } from '../../../errors/sql-error.js';
import type { Dml, StagedDml } from '../../dml/change.js';
import type { BoundQuery } from '../bound.js';
import type { Compilation } from '../compilation.js';

/** The same rows in the same order. The buffer is there only if one of the `held` columns is read. */
export function buffered(query: Sql, held: readonly Sql[], compilation: Compilation): Sql {
  const name = compilation.alias();
  const copies = held.map((column) => sql`lag(${column}, 0) OVER () AS ${column}`);
  return sql`WITH ${name} AS MATERIALIZED (${query}) SELECT * REPLACE (${copies}) FROM ${name}`;
}

/**
 * The thread that started a query spins, taking a core from the workers, while another runs its last task. It sleeps
 * instead if a task is blocked, as the reader of an empty buffer is.
 */
export function withoutSpinning(query: BoundQuery, compilation: Compilation): BoundQuery {
  if (!compilation.callsHandlers) return query;
  return { columns: query.columns, sql: buffered(query.sql, [at(query.columns, 0).id], compilation) };
}

/** The same for an UPDATE, DELETE or MERGE, which then has to stage its rows. */
export function stagedWithoutSpinning(dml: StagedDml, compilation: Compilation): Dml {
  if (!compilation.callsHandlers) return dml;
  const changes = dml.changes.map((change) => ({ ...change, rowwise: undefined }));
  return { ...dml, staged: buffered(dml.staged, [ROW_ID], compilation), replaced: undefined, changes };
}
