/** Runs the built command line, as a user would. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const ROOT = join(import.meta.dirname, '../..');

export const start = (args: string[], { cwd = ROOT, env = {} } = {}) =>
  spawn(process.execPath, [join(ROOT, 'bin/quinzee.cjs'), ...args], { cwd, env: { ...process.env, ...env } });

export async function quinzee(args: string[], { input = '', ...options } = {}) {
  const child = start(args, options);
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, status };
}

/** An empty folder that lasts as long as the test. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'quinzee-test-'));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}
