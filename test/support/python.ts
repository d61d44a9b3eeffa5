/** The tests' own Python environments. Each is made on first use and kept in `.venv`. */

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { OFFLINE } from '../../src/cli/client-environment.js';

const run = promisify(execFile);
const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const UV = 'uv==0.14.0';

/** Long enough for a first installation; give it to the hook that calls `python`. */
export const INSTALL_TIMEOUT = 600_000;

/** A folder in `.venv` for this recipe, built aside and moved into place, so that no run sees half of one. */
export async function cached(recipe: string, build: (folder: string) => Promise<unknown>) {
  const home = join(fromRoot('.venv'), createHash('sha256').update(recipe).digest('hex').slice(0, 12));
  if (existsSync(home)) return home;
  mkdirSync(dirname(home), { recursive: true });
  const draft = mkdtempSync(`${home}-`);
  try {
    await build(draft);
    renameSync(draft, home);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(home)) throw error;
  }
  return home;
}

/** Returns the `bin` folder of an environment with these requirements. uv installs many times faster than pip. */
export async function environment(requirements: string, options: string[] = []) {
  const home = await cached(readFileSync(requirements, 'utf8'), async (folder) => {
    const tools = await cached(UV, (target) => run('python3', ['-m', 'pip', 'install', '--target', target, UV]));
    const uv = (...args: string[]) => run(join(tools, 'bin/uv'), ['--quiet', '--system-certs', ...args]);
    await uv('venv', '--relocatable', '--seed', '--no-project', '--python', 'python3', folder);
    await uv('pip', 'install', '--python', folder, '--requirement', requirements, ...options);
  });
  return join(home, 'bin');
}

/** Returns the interpreter. */
export const python = async () =>
  join(await environment(fromRoot('test/requirements.txt'), ['--compile-bytecode']), 'python');

/** Runs Python to its end and returns what it printed. A failure carries all of its output. */
export async function runPython(args: string[], env: Record<string, string> = {}, interpreter?: string) {
  try {
    const options = { env: { ...process.env, ...OFFLINE, ...env }, maxBuffer: 2 ** 26 };
    return (await run(interpreter ?? (await python()), args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.stdout ?? ''}${error.message}`);
  }
}
