/**
 * Reads a SQL test file. A statement starts with `> ` and continues on lines indented by two spaces, `#` starts a
 * comment, and `@` a directive. The other lines under a statement are what it must answer.
 */

import { DAY, HOUR, MINUTE, millisFromNanos, SECOND } from '../common/durations.js';
import { tryParseObjectName } from '../sql/parse.js';
import { TIMESTAMP_LTZ } from '../types/data-type.js';
import { DEFAULT_PARAMETERS } from '../types/parameters.js';
import { tryParseTemporal } from '../types/temporal/index.js';
import type { Timestamp } from '../types/value.js';

export type Action =
  | { readonly kind: 'statement'; readonly sql: string; readonly expected: string[] }
  | { readonly kind: 'session'; readonly name: string; readonly role?: string }
  /** Milliseconds: since 1970, or from now. */
  | { readonly kind: 'setClock' | 'advanceClock'; readonly milliseconds: number }
  | { readonly kind: 'comment' };

/** `text` is the entry as it was written, without any expected lines. */
export type Entry = Action & { readonly line: number; readonly text: string };

export class MalformedTest extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

const MILLISECONDS_IN: Readonly<Record<string, number>> = {
  second: SECOND,
  minute: MINUTE,
  hour: HOUR,
  day: DAY,
};

function readClock(argument: string, line: number): Action {
  const [, count, unit = ''] = /^\+ ?(\d+) ?(second|minute|hour|day)s?$/i.exec(argument) ?? [];
  if (count) return { kind: 'advanceClock', milliseconds: Number(count) * (MILLISECONDS_IN[unit.toLowerCase()] ?? 0) };
  const time = /^\d{4}-/.test(argument) ? tryParseTemporal(argument, TIMESTAMP_LTZ, DEFAULT_PARAMETERS) : null;
  if (time) return { kind: 'setClock', milliseconds: millisFromNanos((time as Timestamp).nanos) };
  throw new MalformedTest(line, 'write "@clock 2031-03-01 06:00 -08:00" or "@clock +2 days"');
}

function readDirective(text: string, line: number): Action {
  const [, word = '', argument = ''] = /^@(\w*)\s*(.*?)\s*$/.exec(text) ?? [];
  if (word.toLowerCase() === 'clock') return readClock(argument, line);
  const [role, more] = (word.toLowerCase() === 'role' && tryParseObjectName(argument)) || [];
  if (role !== undefined && more === undefined) return { kind: 'session', name: `role ${role}`, role };
  if (word && word.toLowerCase() !== 'role' && !argument) return { kind: 'session', name: word };
  throw new MalformedTest(line, 'a directive is "@NAME" for a session, "@role ROLE" or "@clock TIME"');
}

export function readTestFile(text: string): Entry[] {
  const entries: Entry[] = [];
  let line = 1;
  for (const [whole, block = ''] of text.matchAll(/(> .*(?:\n {2}.*)*|.+|(?=\n))\n?/g)) {
    const last = entries.at(-1);
    const add = (action: Action): number => entries.push({ ...action, line, text: block });
    if (block.startsWith('> ')) add({ kind: 'statement', sql: block.replace(/^.{2}/gm, ''), expected: [] });
    else if (block.startsWith('@')) add(readDirective(block, line));
    else if (block.startsWith('#') || block.trim() === '') add({ kind: 'comment' });
    else if (last?.kind === 'statement' && !/^[>\s]/.test(block)) last.expected.push(block.trimEnd());
    else throw new MalformedTest(line, 'expected "> " and a statement, or a result right under one');
    line += whole.split('\n').length - 1;
  }
  return entries;
}
