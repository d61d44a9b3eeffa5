/** The facts about objects that only the engine knows: how many rows tables have, and where sequences stand. */

import type { Sequence, Table } from '../../catalog/objects.js';
import { counterName, counterPositions, tableName } from '../../catalog/physical.js';
import { millisFromNanos } from '../../common/durations.js';
import { sql } from '../../engine/sql.js';
import { FLOAT, INTEGER, VARCHAR } from '../../types/data-type.js';
import type { Environment } from '../environment.js';
import { unionTree } from '../union-tree.js';

/** The value that each sequence gives next, by id. */
export function nextValues(env: Environment, sequences: readonly Sequence[]): Map<number, bigint> {
  if (!sequences.length) return new Map();
  const query = counterPositions(sequences);
  const drawn = new Map(env.prefetch(query, [VARCHAR, INTEGER]).map(([name, count]) => [name, count as bigint]));
  const next = (sequence: Sequence): bigint =>
    BigInt(sequence.base) + (drawn.get(counterName(sequence)) ?? 0n) * BigInt(sequence.increment);
  return new Map(sequences.map((sequence) => [sequence.id, next(sequence)]));
}

/** Brings `catalog.activity(id).rowCount` up to date. A count is kept until its table next changes. */
export function countRows(env: Environment, tables: readonly Table[]): void {
  if (!tables.length) return;
  const { catalog } = env.resolver;
  const stale = tables.filter(({ id }) => !catalog.activity(id).counted);
  // One extra row for each table keeps the empty ones in the result.
  const extra = sql`SELECT unnest([${stale.map(({ id }) => id)}]::BIGINT[]) AS id`;
  const rows = unionTree([extra, ...stale.map((table) => sql`SELECT ${table.id} AS id FROM ${tableName(table)}`)]);
  // Each compilation of a statement must make the same requests, so this one is made even with nothing to count.
  const query = sql`SELECT id::DOUBLE, (count(*) - 1)::DOUBLE FROM (${rows}) GROUP BY id`;
  const began = millisFromNanos(env.session.now);
  for (const [id, count] of env.prefetch(query, [FLOAT, FLOAT])) {
    const activity = catalog.activity(Number(id));
    activity.rowCount = Number(count);
    // A commit since this statement began may have come after the count.
    activity.counted = (activity.changedAt ?? 0) < began;
  }
}
