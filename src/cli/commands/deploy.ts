/** `quinzee deploy`. */

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { printable } from '../../dataframe/output/text-table.js';
import { CommandError } from '../script.js';
import { connectionOption, dataOption, type TargetOptions, withConnection } from '../warehouse.js';

interface Options extends TargetOptions {
  readonly dryRun?: boolean;
}

async function exportsOf(file: string): Promise<unknown[]> {
  if (!existsSync(file)) throw new CommandError(`There is no ${file}. Name the module that exports the routines.`);
  const { tsImport } = await import('tsx/esm/api');
  return Object.values(await tsImport(pathToFileURL(resolve(file)).href, import.meta.url));
}

async function deploy(file: string, options: Options): Promise<void> {
  const exported = await exportsOf(file);
  const { planDeployment } = await import('../../dataframe/routines/deploy.js');
  const { Statements } = await import('../../dataframe/statements.js');
  await withConnection(options, async (connection) => {
    const steps = await planDeployment(exported, new Statements(connection), options.connection !== undefined);
    if (steps.length === 0) throw new CommandError(`${file} exports no function, procedure or task.`);
    for (const { object, statements } of steps) {
      if (options.dryRun) {
        for (const statement of statements) console.log(`${statement};\n`);
        continue;
      }
      for (const statement of statements) await connection.execute(statement);
      console.log(printable(`${statements.length > 0 ? 'deployed ' : 'unchanged'}  ${object}`));
    }
  });
  if (!options.dryRun && options.data === undefined && options.connection === undefined) {
    console.log('That was a warehouse in memory. To keep the result, give --data or --connection.');
  }
}

export const deployCommand = new Command('deploy')
  .description('create the functions, procedures and tasks that a TypeScript module exports')
  .argument('[module]', 'the module', 'src/index.ts')
  .option('--dry-run', 'print the SQL and change nothing')
  .addOption(dataOption())
  .addOption(connectionOption())
  .action(deploy);
