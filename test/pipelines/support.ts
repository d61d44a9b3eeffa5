/** A warehouse on a manual clock, opened as a user of the library opens it. */

import { onTestFinished } from 'vitest';
import { ManualClock, Warehouse } from '../../src/index.js';
import { splitScript } from '../../src/sql/split.js';

export async function openAt(start, options = {}) {
  const clock = new ManualClock(start);
  const warehouse = await Warehouse.open({ clock, ...options });
  onTestFinished(() => warehouse.close());
  const session = warehouse.session();
  /** Runs a script, and gives the last statement's rows as text. */
  const run = async (script) => {
    let rows = [];
    for (const { text } of splitScript(script)) rows = await session.sql(text).collect();
    return rows.map((row) => Object.values(row).map(String).join(' '));
  };
  const history = (columns, order = 'scheduled_time, name') =>
    run(`SELECT ${columns} FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(RESULT_LIMIT => 10000))
      WHERE state <> 'SCHEDULED' ORDER BY ${order}`);
  return { clock, warehouse, run, history };
}
