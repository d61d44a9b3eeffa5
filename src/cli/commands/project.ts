/** `quinzee init` and `quinzee types`. */

import { existsSync } from 'node:fs';
import { cp, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { packagePath } from '../../common/package-files.js';
import { CommandError, readScript, runScript } from '../script.js';
import { connectionOption, dataOption, type TargetOptions, withConnection } from '../warehouse.js';

const PROJECT_MANIFEST = {
  private: true,
  type: 'module',
  scripts: {
    test: 'tsc && tsx --test test/index.test.ts',
    types: 'quinzee types --init schema.sql --out src/tables.d.ts',
    deploy: 'quinzee deploy',
  },
  dependencies: { quinzee: `^${manifest.version}` },
  devDependencies: {
    '@types/node': manifest.devDependencies['@types/node'],
    tsx: manifest.dependencies.tsx,
    typescript: manifest.devDependencies.typescript,
  },
};

async function init(folder: string): Promise<void> {
  const template = packagePath('examples/project');
  const taken = ['package.json', ...(await readdir(template))].filter((name) => existsSync(join(folder, name)));
  if (taken.length > 0) throw new CommandError(`${folder} already has ${taken.join(', ')}. Name a new folder.`);
  await cp(template, folder, { recursive: true });
  await writeFile(join(folder, 'package.json'), `${JSON.stringify(PROJECT_MANIFEST, null, 2)}\n`);
  console.log(`Made a project in ${folder}. There, run: npm install && npm test`);
}

interface TypesOptions extends TargetOptions {
  readonly init?: string;
  readonly out?: string;
}

async function types(schemas: string[], options: TypesOptions): Promise<void> {
  const { Session } = await import('../../dataframe/session.js');
  const { tableTypes } = await import('../../dataframe/table-types.js');
  await withConnection(options, async (connection) => {
    if (options.init !== undefined) await runScript(connection, await readScript(options.init));
    const text = await tableTypes(new Session(connection), schemas);
    if (options.out === undefined) process.stdout.write(text);
    else await writeFile(options.out, text);
  });
}

export const initCommand = new Command('init')
  .description('make a small TypeScript project with a function, a procedure, a task and a test')
  .argument('[folder]', 'where to make it', '.')
  .action(init);

export const typesCommand = new Command('types')
  .description("write TypeScript types for a warehouse's tables and views")
  .argument('[schemas...]', 'the schemas; by default, the current one')
  .addOption(new Option('--init <file>', 'a script that makes the tables, in memory').conflicts(['data', 'connection']))
  .option('--out <file>', 'the file to write, in place of the standard output')
  .addOption(dataOption())
  .addOption(connectionOption())
  .action(types);
