/** `quinzee run` and `quinzee sql`. */

import { buffer } from 'node:stream/consumers';
import { Command, Option } from 'commander';
import { FORMATS, type Format, printResult } from '../output.js';
import { decodeScript, readScript, runScript, type Script } from '../script.js';
import { connectionOption, dataOption, mapStageOption, type TargetOptions, withConnection } from '../warehouse.js';

interface Options extends TargetOptions {
  readonly format: Format;
  readonly query?: string;
}

const formatOption = (): Option =>
  new Option('--format <format>', 'how to print results; json is one object per line')
    .choices(FORMATS)
    .default('table');

const runScripts = (scripts: readonly Script[], options: Options): Promise<void> =>
  withConnection(options, async (connection) => {
    for (const script of scripts) {
      await runScript(connection, script, { onResult: (result) => printResult(result, options.format) });
    }
  });

async function sql(options: Options): Promise<void> {
  if (options.query !== undefined) return runScripts([{ name: 'query', text: options.query }], options);
  if (!process.stdin.isTTY) return runScripts([decodeScript('input', await buffer(process.stdin))], options);
  const { runShell } = await import('../shell.js');
  return withConnection(options, (connection) => runShell(connection, options.format));
}

export const runCommand = new Command('run')
  .description('run SQL scripts in one session, stopping at the first failure')
  .argument('<files...>', 'the scripts, in UTF-8')
  .addOption(dataOption())
  .addOption(mapStageOption())
  .addOption(connectionOption())
  .addOption(formatOption())
  .action(async (paths: string[], options: Options) => runScripts(await Promise.all(paths.map(readScript)), options));

export const sqlCommand = new Command('sql')
  .description('run the statements given or piped in, or open a shell')
  .option('-q, --query <text>', 'the statements to run')
  .addOption(dataOption())
  .addOption(mapStageOption())
  .addOption(connectionOption())
  .addOption(formatOption())
  .action(sql);
