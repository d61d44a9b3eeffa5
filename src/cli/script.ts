/** Runs a script statement by statement, and shows where it failed. */

import { readFile } from 'node:fs/promises';
import type { Connection, Result } from '../connection/connection.js';
import { printable } from '../dataframe/output/text-table.js';
import { SqlError } from '../errors/sql-error.js';
import { type ScriptStatement, splitScript } from '../sql/split.js';

export interface Script {
  /** A path, or whatever else messages should call the text. */
  readonly name: string;
  readonly text: string;
}

/** A failure whose message is all that the user needs to see. */
export class CommandError extends Error {}

export function decodeScript(name: string, bytes: Uint8Array): Script {
  const refuse = () => new CommandError(`${name} is not UTF-8 text. Save it as UTF-8.`);
  if (bytes.includes(0)) throw refuse();
  try {
    return { name, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes).replaceAll('\r\n', '\n') };
  } catch {
    throw refuse();
  }
}

export const readScript = async (path: string): Promise<Script> => decodeScript(path, await readFile(path));

function located(error: SqlError, statement: ScriptStatement, { name, text }: Script): CommandError {
  const { span } = error;
  // A span from inside a view or routine counts in that body's text, and would point at the wrong place here.
  const before = statement.text.slice(0, span?.start).split('\n');
  const isHere =
    span && span.end <= statement.text.length && before.length === span.line && before.at(-1)?.length === span.column;
  const preceding = text.slice(0, statement.start + (isHere ? span.start : 0)).split('\n');
  const [line, lead] = [preceding.length, preceding.at(-1) ?? ''];
  const source = (text.split('\n')[line - 1] ?? '').replaceAll('\t', ' ');
  const message = [
    `${name}:${line}:${lead.length + 1}: error ${error.code} (${error.sqlState}): ${error.message}`,
    `${line} | ${source}`,
    `${' '.repeat(String(line).length)} | ${' '.repeat(lead.length)}^`,
  ];
  return new CommandError(printable(message.join('\n')), { cause: error });
}

export interface ScriptOptions {
  readonly onResult?: (result: Result) => Promise<void>;
  readonly signal?: AbortSignal;
}

/** Stops at the first statement that fails; what earlier ones committed stays. */
export async function runScript(
  connection: Connection,
  script: Script,
  { onResult, signal }: ScriptOptions = {},
): Promise<void> {
  for (const statement of splitScript(script.text)) {
    try {
      const result = await connection.execute(statement.text, signal ? { signal } : {});
      await onResult?.(result);
    } catch (error) {
      throw error instanceof SqlError ? located(error, statement, script) : error;
    }
  }
}
