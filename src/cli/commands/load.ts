/** `quinzee load`. */

import { Command, InvalidArgumentError, Option } from 'commander';
import type { LoadOptions } from '../load.js';
import { connectionOption, dataOption } from '../warehouse.js';

const list = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export const loadCommand = new Command('load')
  .description("load files, a REST API or a Singer tap's output, making and widening tables as needed")
  .argument('<inputs...>', 'CSV, JSON, JSONL or Parquet files, folders of them, or - for the standard input')
  .addOption(dataOption())
  .addOption(connectionOption())
  .option('--table <name>', "the table for all the inputs; by default, each one's own name")
  .option('--dataset <schema>', 'the schema to load into; by default, the current one')
  .option('--pipeline <name>', 'the name under which the state is kept', 'load')
  .option('--disposition <how>', 'append (the default), replace or merge')
  .option('--strategy <how>', 'for a merge: delete-insert (the default), upsert or scd2')
  .option('--primary-key <columns>', 'the columns that tell rows apart', list)
  .option('--merge-key <columns>', 'a merge replaces all the rows that share these with a loaded row', list)
  .option('--hard-delete <column>', 'a merge deletes the rows in which this is set')
  .option('--cursor <field>', 'load only the records in which this has risen')
  .option('--column <name:type>', 'the type of a new column, such as zip:text or price:decimal', list)
  .option('--max-nesting <levels>', 'keep what lies deeper as JSON', count)
  .option('--contract <mode>', 'for new columns and types: evolve, freeze, discardRow or discardValue')
  .option('--reset', 'forget the cursor, and which files were loaded')
  .option('--json', 'print the summary as JSON')
  .optionsGroup('Reading files:')
  .addOption(
    new Option('--format <format>', "by default, each file's extension says").choices([
      'csv',
      'json',
      'jsonl',
      'parquet',
      'singer',
    ]),
  )
  .option('--records <path>', 'where the records lie in a JSON document')
  .option('--encoding <name>', 'if not UTF-8')
  .option('--delimiter <text>', 'between the cells of a CSV file')
  .option('--header-row <row>', 'the row that names the columns, or 0 for none', count)
  .option('--decimal-mark <mark>', '. or , where the cells leave it open')
  .option('--date-order <order>', 'dmy or mdy, where the cells leave it open')
  .optionsGroup('Other inputs:')
  .addOption(
    new Option('--tap', 'the inputs, after --, are a Singer tap and its arguments').conflicts(['format', 'rest']),
  )
  .addOption(new Option('--rest', 'the inputs are JSON files that describe REST sources').conflicts('format'))
  .option('--select <resources>', 'with --rest, load only these', list)
  .action(async (inputs: string[], options: LoadOptions) => (await import('../load.js')).load(inputs, options));
