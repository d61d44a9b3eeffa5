/** Opens warehouses that close with the test, and reads results as text. */

import { onTestFinished } from 'vitest';
import { eachRow } from '../../src/connection/rows.js';
import { formatValue } from '../../src/types/format.js';
import { Instance, type InstanceOptions } from '../../src/warehouse/instance.js';
import type { Session, StatementOptions } from '../../src/warehouse/session.js';

export async function open(options?: InstanceOptions) {
  const instance = await Instance.open(options);
  onTestFinished(() => instance.close());
  return instance;
}

export async function runAll(session: Session, ...statements: string[]) {
  for (const statement of statements) await session.execute(statement);
}

/** Each row as its cells joined by bars. */
export async function lines(session: Session, text: string, options?: StatementOptions) {
  const { columns, rows, parameters } = await session.execute(text, options);
  return [...eachRow(rows)].map((row) =>
    row.map((value, i) => (value === null ? 'NULL' : formatValue(value, columns[i].type, parameters))).join('|'),
  );
}

/** Integers below a bound, the same for the same seed. */
export function seeded(seed: number) {
  let state = seed;
  return (bound: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
}
