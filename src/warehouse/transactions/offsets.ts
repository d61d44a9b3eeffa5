/** Consuming streams: their offsets move in the same DuckDB transaction as the rows that were made from them. */

import type { Change } from '../../catalog/change.js';
import type { Offset, Stream } from '../../catalog/pipelines.js';
import type { Sql } from '../../engine/sql.js';
import type { Services } from '../services.js';
import type { Commit } from './commit-log.js';

/** A stream that a statement has read, and where its offset goes if the statement commits. */
export interface Consumption {
  readonly stream: Stream;
  readonly offset: Offset;
}

export function moveOffsets(change: Change, consumed: Iterable<Consumption>): void {
  for (const { stream, offset } of consumed) {
    if (change.catalog.record(stream.id)) change.update(stream, { offset, initial: false });
  }
}

/** As `CommitLog.commit`, and moves the offsets with it. */
export async function commitConsuming<T>(
  services: Services,
  commit: Commit,
  consumed: readonly Consumption[],
  run: (statements: Sql[], number: number) => Promise<T>,
): Promise<T> {
  const { commits, catalog } = services;
  if (consumed.length === 0) return commits.commit(commit, run);
  const plan = () => catalog.plan((change) => moveOffsets(change, consumed));
  let result: T | undefined;
  await services.changeCatalog(plan, commit.signal, async (statements) => {
    const withRows = (steps: readonly Sql[], number: number): Promise<T> => run([...statements, ...steps], number);
    // A transaction that only unloaded a stream has no rows to commit.
    result = await (commit.changes.length > 0 ? commits.commit(commit, withRows) : withRows([], 0));
  });
  return result as T;
}
