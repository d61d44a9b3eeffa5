/** The tests' own Python, with Snowflake's connector. It is made on first use and kept in `.venv`. */

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const run = promisify(execFile);
const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Switches off all that Snowflake's clients, and the tools on top of them, would send to other hosts. */
const OFFLINE = {
  SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
  AWS_EC2_METADATA_DISABLED: 'true',
  SNOWFLAKE_CLI_IGNORE_NEW_VERSION_WARNING: 'true',
  RUNTIME__DLTHUB_TELEMETRY: 'false',
  DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
};

/** Long enough for a first installation; give it to the hook that calls `python`. */
export const INSTALL_TIMEOUT = 600_000;

/**
 * Returns the interpreter. Run its tools as `python -m NAME`, since their scripts name the folder that it was built in.
 */
export async function python() {
  const requirements = fromRoot('test/requirements.txt');
  const home = join(
    fromRoot('.venv'),
    createHash('sha256').update(readFileSync(requirements)).digest('hex').slice(0, 12),
  );
  const interpreter = (dir: string) => join(dir, 'bin', 'python');
  if (existsSync(home)) return interpreter(home);
  // It is built aside and moved into place, so that no parallel or interrupted run sees half of one.
  mkdirSync(dirname(home), { recursive: true });
  const draft = mkdtempSync(`${home}-`);
  try {
    await run('python3', ['-m', 'venv', draft]);
    await run(interpreter(draft), ['-m', 'pip', 'install', '--quiet', '--requirement', requirements]);
    renameSync(draft, home);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(home)) throw error;
  }
  return interpreter(home);
}

/** Runs Python to its end and returns what it printed. A failure carries all of its output. */
export async function runPython(args: string[], env: Record<string, string> = {}) {
  try {
    const options = { env: { ...process.env, ...OFFLINE, ...env }, maxBuffer: 2 ** 26 };
    return (await run(await python(), args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.stdout ?? ''}${error.message}`);
  }
}
