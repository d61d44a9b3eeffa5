/** Runs the entries of one test file on a warehouse. */

import type { Connection } from '../connection/connection.js';
import { SqlError } from '../errors/sql-error.js';
import { answerTo } from './answers.js';
import { type Entry, MalformedTest } from './format.js';

export interface TestWarehouse {
  /** A new session: the administrator's, or that of a user who holds only this role. */
  connect(role?: string): Promise<Connection>;
  /** Present if the warehouse was opened on a manual clock. Moving it waits for the tasks that fall due. */
  readonly clock?: { now(): number; advance(duration: { seconds: number }): Promise<void> } | undefined;
}

export interface Mismatch {
  readonly line: number;
  readonly statement: string;
  readonly expected: readonly string[];
  readonly actual: readonly string[];
}

export interface Replay {
  readonly mismatches: readonly Mismatch[];
  /** The file with each wrong or missing answer replaced by the actual one. */
  readonly updated: string;
}

const SLACK_MILLISECONDS = 10_000;

/** When a file that controls the clock starts: at its first `@clock TIME`, or now. Otherwise undefined. */
export function startTime(entries: readonly Entry[]): number | undefined {
  const first = entries.find((entry) => 'milliseconds' in entry);
  return first && (first.kind === 'setClock' ? first.milliseconds : Date.now());
}

async function moveClock(
  { kind, milliseconds, line }: Entry & { milliseconds: number },
  { clock }: TestWarehouse,
): Promise<void> {
  const step = kind === 'setClock' ? milliseconds - (clock?.now() ?? 0) : milliseconds;
  // Each commit takes a millisecond of its own, so the set-up has already moved the clock a little.
  if (step < -SLACK_MILLISECONDS) throw new MalformedTest(line, 'the clock cannot go back');
  await clock?.advance({ seconds: Math.max(step, 0) / 1000 });
}

export async function replay(entries: readonly Entry[], warehouse: TestWarehouse): Promise<Replay> {
  const sessions = new Map<string, Connection>();
  const open = async (name: string, line: number, role?: string): Promise<Connection> => {
    try {
      const session = sessions.get(name) ?? (await warehouse.connect(role));
      sessions.set(name, session);
      return session;
    } catch (error) {
      throw error instanceof SqlError ? new MalformedTest(line, error.message) : error;
    }
  };
  const mismatches: Mismatch[] = [];
  const output: string[] = [];
  try {
    let current = await open('main', 1);
    for (const entry of entries) {
      output.push(entry.text);
      if (entry.kind === 'session') current = await open(entry.name, entry.line, entry.role);
      if ('milliseconds' in entry) await moveClock(entry, warehouse);
      if (entry.kind !== 'statement') continue;
      const { line, sql: statement, expected } = entry;
      const { lines, matches } = await answerTo(statement, expected, current);
      if (!matches) mismatches.push({ line, statement, expected, actual: lines });
      if (lines.length) output.push(lines.join('\n'));
    }
  } finally {
    await Promise.all([...sessions.values()].map((session) => session.close()));
  }
  return { mismatches, updated: `${output.join('\n')}\n` };
}
