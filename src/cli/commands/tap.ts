/** `quinzee tap`, which takes tap-snowflake's flags. */

import { Command, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import type { TapOptions } from '../tap.js';

export const tapCommand = new Command('tap')
  .description('extract tables as Singer messages, in place of tap-snowflake')
  .version(manifest.version)
  .option(
    '--config <file>',
    'a file of settings, or ENV for TAP_SNOWFLAKE_* and .env; may be repeated',
    (file, files: string[] = []) => [...files, file],
  )
  .option('--data <dir>', 'read the warehouse in this folder')
  .option('--discover', 'print the catalog')
  .option('--catalog <file>', 'the streams and properties to read; by default, all')
  .addOption(new Option('--properties <file>', 'the older name of --catalog').hideHelp())
  .option('--state <file>', 'the bookmarks to resume from')
  .addOption(
    new Option('--test [what]', 'print one record of each stream, or its schema alone')
      .choices(['all', 'schema'])
      .preset('all'),
  )
  .option('--about', 'print the capabilities and settings')
  .addOption(new Option('--format <format>', 'for --about').choices(['json', 'markdown']))
  .action(async (options: TapOptions) => (await import('../tap.js')).tap(options, manifest.version));
