/** The facts about objects that only the engine knows: how many rows tables have, and where sequences stand. */

import type { Sequence, Table } from '../../catalog/objects.js';
import { counterName, tableName } from '../../catalog/physical.js';
import { joinSql, quote, sql } from '../../engine/sql.js';
import { FLOAT, INTEGER, VARCHAR } from '../../types/data-type.js';
import type { Environment } from '../environment.js';

/** The value that each sequence gives next, by id. */
export function nextValues(env: Environment, sequences: readonly Sequence[]): Map<number, bigint> {
  if (!sequences.length) return new Map();
  // `last_value` is lost when the file is reopened, but the sequence's own SQL always states its position.
  const query = sql`SELECT sequence_name, regexp_extract(sql, 'START (\\d+)', 1)::DECIMAL(38,0) FROM duckdb_sequences()
    WHERE sequence_name IN (${sequences.map((sequence) => quote(counterName(sequence)))})`;
  const drawn = new Map(env.prefetch(query, [VARCHAR, INTEGER]).map(([name, count]) => [name, count as bigint]));
  const next = (sequence: Sequence): bigint =>
    BigInt(sequence.base) + (drawn.get(counterName(sequence)) ?? 0n) * BigInt(sequence.increment);
  return new Map(sequences.map((sequence) => [sequence.id, next(sequence)]));
}

/** DuckDB plans a long UNION in more than linear time, so tables are counted in batches. */
const BATCH = 200;

/** The number of committed rows in each table, by id. A count is kept until the table next changes. */
export function rowCounts(env: Environment, tables: readonly Table[]): Map<number, number> {
  const { catalog } = env.resolver;
  const counts = new Map(tables.map(({ id }) => [id, catalog.activity(id).rowCount ?? 0]));
  const unknown = tables.filter(({ id }) => catalog.activity(id).rowCount === undefined);
  const began = Number(env.session.now / 1_000_000n);
  for (let start = 0; start < unknown.length; start += BATCH) {
    const selects = unknown
      .slice(start, start + BATCH)
      .map((table) => sql`SELECT ${table.id}::DOUBLE, count(*)::DOUBLE FROM ${tableName(table)}`);
    for (const [id, count] of env.prefetch(joinSql(selects, ' UNION ALL '), [FLOAT, FLOAT])) {
      counts.set(Number(id), Number(count));
      const activity = catalog.activity(Number(id));
      // A commit since this statement began may have come after the count.
      if ((activity.changedAt ?? 0) < began) activity.rowCount = Number(count);
    }
  }
  return counts;
}
