/** DuckDB's measurements of one query, operator by operator. */

import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Executor } from './engine-connection.js';
import { quote, sql } from './sql.js';

export interface Operator {
  /** In DuckDB's words, such as `HASH_JOIN`. */
  readonly type: string;
  /** Seconds, summed over threads. */
  readonly timing: number;
  readonly intermediate_rows: number;
  readonly extra_info: Readonly<Record<string, unknown>>;
  readonly children?: readonly Operator[];
}

export const PROFILE_SETTINGS = ['enable_profiling', 'profiling_output'].map(quote);

/** The bindings have no call for a profile, so DuckDB writes it to a file in `dir`. */
export async function profiled<T>(
  connection: Executor,
  dir: string,
  work: () => Promise<T>,
  onProfile: (operators: readonly Operator[]) => void,
): Promise<T> {
  const path = join(dir, `profile-${randomUUID()}.json`);
  await connection.run(sql`SET enable_profiling = 'json'; SET profiling_output = ${quote(path)}`);
  try {
    const result = await work();
    // A query that DuckDB answers while planning it leaves no file.
    onProfile(JSON.parse(await readFile(path, 'utf8').catch(() => '{}')).operator ?? []);
    return result;
  } finally {
    await connection.run(sql`RESET enable_profiling; RESET profiling_output`);
    await rm(path, { force: true });
  }
}
