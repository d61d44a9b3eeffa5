/** Turns the arguments of `quinzee load` into a source, loads it, and shows the progress and a summary. */

import { createWriteStream } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pipeline as pipe } from 'node:stream/promises';
import { printable } from '../dataframe/output/text-table.js';
import { Session } from '../dataframe/session.js';
import { faultIn, LoadError } from '../loader/errors.js';
import {
  type ColumnType,
  type ContractMode,
  type FileOptions,
  files,
  formatSummary,
  type Progress,
  pipeline,
  type ResourceOptions,
  rest,
  type Source,
  singer,
  source,
} from '../loader/index.js';
import { type TargetOptions, withConnection } from './warehouse.js';

type Shared = 'disposition' | 'strategy' | 'primaryKey' | 'mergeKey' | 'hardDelete' | 'maxNesting';
type Reading = 'records' | 'encoding' | 'delimiter' | 'headerRow' | 'decimalMark' | 'dateOrder';

export interface LoadOptions extends TargetOptions, Pick<FileOptions, Shared | Reading> {
  readonly table?: string;
  readonly dataset?: string;
  readonly pipeline: string;
  readonly cursor?: string;
  readonly column?: string[];
  readonly contract?: ContractMode;
  readonly format?: FileOptions['format'] | 'jsonl' | 'singer';
  readonly select?: string[];
  readonly reset?: boolean;
  readonly json?: boolean;
  readonly tap?: boolean;
  readonly rest?: boolean;
}

const PROGRESS_MILLISECONDS = 100;
const CLEAR_LINE = '\r\x1b[K';

function resourceOptions(name: string, options: LoadOptions): ResourceOptions {
  const {
    disposition,
    strategy,
    primaryKey,
    mergeKey,
    hardDelete,
    maxNesting,
    cursor,
    contract,
    column = [],
  } = options;
  const columns = column.map((hint) => [hint.replace(/:[^:]*$/, ''), hint.split(':').at(-1) as ColumnType]);
  return {
    ...{ name, disposition, strategy, primaryKey, mergeKey, hardDelete, maxNesting },
    table: options.table,
    columns: Object.fromEntries(columns),
    contract: contract && { columns: contract, dataType: contract },
    incremental: cursor === undefined ? undefined : { cursor },
  };
}

function fileSource(paths: readonly string[], options: LoadOptions): Source {
  const { format, records, encoding, headerRow, decimalMark, dateOrder } = options;
  if (format === 'singer')
    return source(
      'singer',
      paths.map((file) => singer({ file }, resourceOptions(basename(file), options))),
    );
  const delimiter = options.delimiter?.replace(/^(?:\\t|tab)$/, '\t');
  const reading = {
    format: format === 'jsonl' ? 'json' : format,
    records,
    encoding,
    delimiter,
    headerRow,
    decimalMark,
    dateOrder,
  } as const;
  const tableOf = (path: string): string => options.table ?? basename(resolve(path)).replace(/\.\w+(?:\.gz)?$/i, '');
  const tables = [...new Set(paths.map(tableOf))];
  const pathsOf = (table: string): string[] => paths.filter((path) => tableOf(path) === table);
  return source(
    'files',
    tables.map((table) => files(pathsOf(table), { ...resourceOptions(table, options), ...reading })),
  );
}

/** `${NAME}` in a text stands for that environment variable, so that the file need hold no secret. */
async function restSource(path: string, { select }: LoadOptions): Promise<Source> {
  const variable = (_: string, name: string): string => {
    const value = process.env[name];
    if (value === undefined) throw new LoadError(`the environment variable ${name} is not set`);
    return value;
  };
  try {
    const text = new TextDecoder().decode(await readFile(path));
    const api = rest(
      JSON.parse(text, (_, value) => (typeof value === 'string' ? value.replace(/\$\{(\w+)\}/g, variable) : value)),
    );
    return select ? api.select(...select) : api;
  } catch (error) {
    throw faultIn(path, error);
  }
}

function showProgress(): (progress: Progress) => void {
  let shown = 0;
  return ({ step, records }) => {
    if (step === 'reading' && Date.now() - shown < PROGRESS_MILLISECONDS) return;
    shown = Date.now();
    process.stderr.write(
      `${CLEAR_LINE}${records.toLocaleString('en')} records read${step === 'committing' ? '; committing' : ''}`,
    );
  };
}

const run = (sources: readonly Source[], options: LoadOptions): Promise<void> =>
  withConnection(options, async (connection) => {
    const target = pipeline(new Session(connection), { name: options.pipeline, dataset: options.dataset });
    const onProgress = process.stderr.isTTY ? showProgress() : undefined;
    for (const data of sources) {
      const loading = target.run(data, { reset: options.reset, onProgress });
      const summary = await loading.finally(() => onProgress && process.stderr.write(CLEAR_LINE));
      console.log(
        options.json ? JSON.stringify(summary) : formatSummary(summary).split('\n').map(printable).join('\n'),
      );
    }
    if (!options.data && !options.connection)
      console.error('This was a trial in memory. Give --data or --connection to keep the rows.');
  });

/** Files are read more than once, so the standard input is saved to one. */
async function loadStandardInput(options: LoadOptions): Promise<void> {
  if (!options.format || (!options.table && options.format !== 'singer'))
    throw new LoadError('The standard input needs --format and --table.');
  const folder = await mkdtemp(join(tmpdir(), 'quinzee-load-'));
  try {
    await pipe(process.stdin, createWriteStream(join(folder, 'input')));
    await run([fileSource([join(folder, 'input')], options)], options);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function load(inputs: readonly string[], options: LoadOptions): Promise<void> {
  if (options.rest) return run(await Promise.all(inputs.map((path) => restSource(path, options))), options);
  if (options.select) throw new LoadError('--select chooses among the resources of --rest.');
  if (options.tap) {
    const tap = singer({ command: inputs }, resourceOptions(basename(inputs[0] ?? ''), options));
    return run([source('singer', [tap])], options);
  }
  return inputs.join() === '-' ? loadStandardInput(options) : run([fileSource(inputs, options)], options);
}
