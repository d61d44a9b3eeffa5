/** The interactive shell: statements may span lines, and Ctrl-C cancels the one that is running. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Connection, Result } from '../connection/connection.js';
import { isComplete } from '../sql/split.js';
import { type Format, printResult } from './output.js';
import { CommandError, runScript } from './script.js';

const HISTORY_SIZE = 1000;
const SECRET = /password|secret|token|private_key|credentials/i;

export async function runShell(connection: Connection, format: Format): Promise<void> {
  const historyPath = join(homedir(), '.quinzee_history');
  const history = existsSync(historyPath) ? readFileSync(historyPath, 'utf8').split('\n').filter(Boolean) : [];
  const terminal = createInterface({
    input: process.stdin,
    output: process.stdout,
    history,
    historySize: HISTORY_SIZE,
  });
  terminal.on('history', (entries: string[]) => {
    writeFileSync(historyPath, entries.filter((entry) => !SECRET.test(entry)).join('\n'), { mode: 0o600 });
  });
  let text = '';
  let running: AbortController | undefined;
  const prompt = (): void => {
    terminal.setPrompt(text ? '      -> ' : 'quinzee> ');
    terminal.prompt();
  };
  terminal.on('SIGINT', () => {
    if (running) return running.abort();
    text = '';
    terminal.write(null, { ctrl: true, name: 'u' });
    process.stdout.write('\n');
    prompt();
  });
  console.log('End each statement with a semicolon. Ctrl-C cancels, Ctrl-D leaves.');
  prompt();
  for await (const line of terminal) {
    if (!text && /^\s*(exit|quit);?\s*$/i.test(line)) break;
    text += `${line}\n`;
    if (isComplete(text)) {
      running = new AbortController();
      const options = { signal: running.signal, onResult: (result: Result) => printResult(result, format) };
      await runScript(connection, { name: 'input', text }, options).catch((error: unknown) => {
        if (!(error instanceof CommandError)) throw error;
        console.error(error.message);
      });
      [text, running] = ['', undefined];
    }
    prompt();
  }
  terminal.close();
}
