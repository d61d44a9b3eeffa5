/** `quinzee exec`. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { type CoverageOptions, reportCoverage, startCoverage, withCoverageOptions } from '../coverage.js';
import { initOption, newPassword, type ServingOptions, whileServing } from '../serving.js';
import { dataOption, mapStageOption } from '../warehouse.js';

/** A shell's exit codes. */
const NOT_EXECUTABLE = 126;
const NOT_FOUND = 127;
const SIGNALLED = 128;

/** Returns the command's exit code. */
async function runCommand([program = '', ...args]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  // Listening first leaves no moment in which a signal would end this process and leave the command running.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    // A terminal sends Ctrl-C to the command as well, and a second one would cut its clean-up short.
    process.on(signal, () => (signal === 'SIGINT' && process.stdin.isTTY) || child.kill(signal));
  }
  const child = spawn(program, args, { env, stdio: 'inherit' });
  try {
    const [code, signal] = await once(child, 'exit');
    return code ?? SIGNALLED + constants.signals[signal as NodeJS.Signals];
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    console.error(`${program}: ${isMissing ? 'command not found' : (error as Error).message}`);
    return isMissing ? NOT_FOUND : NOT_EXECUTABLE;
  }
}

async function exec(
  command: readonly string[],
  options: Pick<ServingOptions, 'data' | 'init'> & CoverageOptions,
): Promise<void> {
  const login = { user: 'admin', password: newPassword() };
  const { clientEnvironment } = await import('../client-environment.js');
  const counted = await startCoverage(options, options.init ? [options.init] : []);
  process.exitCode = await whileServing({ ...options, ...login, counted }, async (port) => {
    const home = await mkdtemp(join(tmpdir(), 'quinzee-exec-'));
    try {
      return await runCommand(command, await clientEnvironment(home, { ...login, port }));
    } finally {
      await rm(home, { recursive: true, force: true });
    }
  });
  if (counted) await reportCoverage(counted, options);
}

export const execCommand = withCoverageOptions(new Command('exec'))
  .description('run a command whose Snowflake connections go to a throw-away server')
  .argument('<command...>', 'the command and its arguments, after --')
  .addOption(initOption())
  .addOption(dataOption())
  .addOption(mapStageOption())
  .action(exec);
