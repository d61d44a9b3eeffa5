/** The `quinzee` command. Each subcommand loads what is heavy only when it runs. */

import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { SqlError } from '../errors/sql-error.js';
import { deployCommand } from './commands/deploy.js';
import { execCommand } from './commands/exec.js';
import { loadCommand } from './commands/load.js';
import { initCommand, typesCommand } from './commands/project.js';
import { serveCommand } from './commands/serve.js';
import { runCommand, sqlCommand } from './commands/sql.js';
import { tapCommand } from './commands/tap.js';
import { testCommand } from './commands/test.js';

/** A fault of the user's or of the machine gets its message alone. Only one such as a TypeError gets a stack. */
const isExpected = (error: unknown): error is Error =>
  error instanceof SqlError || (error instanceof Error && /^(DataFrame)?Error$/.test(error.name));

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

const program = new Command('quinzee').description(manifest.description).version(manifest.version);
for (const command of [
  runCommand,
  sqlCommand,
  serveCommand,
  execCommand,
  loadCommand,
  tapCommand,
  testCommand,
  initCommand,
  typesCommand,
  deployCommand,
])
  program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  console.error(isExpected(error) ? error.message : error);
  process.exitCode = 1;
}
