/**
 * Keeps DuckDB from gathering blocks in memory while a bulk of rows passes through it. A low memory limit would do that
 * too, but would fail wide tables and long values. So this asks for a limit that cannot be met: DuckDB moves to disk
 * every block that is not in use, finds that too little, and keeps the limit that it had.
 */

import { eachRow } from '../connection/rows.js';
import { FLOAT } from '../types/data-type.js';
import type { Executor } from './engine-connection.js';
import { type Sql, sql } from './sql.js';

const MAX_GROWTH = 32 * 2 ** 20;
const INTERVAL_MS = 40;

async function bytesUsed(engine: Executor): Promise<number> {
  const rows = await engine.query(sql`SELECT sum(memory_usage_bytes)::DOUBLE FROM duckdb_memory()`, [FLOAT]);
  const [[bytes] = []] = eachRow(rows);
  return bytes as number;
}

/**
 * Goes on until the function that it returns is called. `scratch` is a database in memory, and `restore` sets the
 * warehouse's own limit again, should the low one ever be granted.
 */
export function startTrimming(engine: Executor, scratch: Sql, restore: Sql): () => void {
  let least = Number.POSITIVE_INFINITY;
  let isStopped = false;
  const trim = async (): Promise<void> => {
    const used = await bytesUsed(engine);
    least = Math.min(least, used);
    if (used - least < MAX_GROWTH) return;
    // An index stays in memory, so with this one the limit is out of reach even when nothing is running.
    const script = sql`CREATE TABLE IF NOT EXISTS ${scratch}.ballast (n INTEGER PRIMARY KEY);
      INSERT OR IGNORE INTO ${scratch}.ballast VALUES (1), (2); SET memory_limit = '1B'; ${restore}`;
    await engine.run(script).catch(() => undefined);
    least = await bytesUsed(engine);
  };
  const next = (): void => {
    // A failure means that the warehouse is closing.
    if (!isStopped) setTimeout(() => trim().then(next, () => undefined), INTERVAL_MS).unref();
  };
  next();
  return () => {
    isStopped = true;
  };
}
