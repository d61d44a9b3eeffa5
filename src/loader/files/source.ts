/** A resource that reads files. When it appends, it remembers them, so that running it again repeats no row. */

import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { checkChoice, LoadError } from '../errors.js';
import { type ColumnHint, columnHints, listOf } from '../hints.js';
import { type Fields, valueAt } from '../records/json.js';
import { nameOf } from '../records/naming.js';
import { type Context, Page, type Resource, type ResourceOptions, resource } from '../resource.js';
import type { CsvFile, CsvOptions } from './csv.js';
import { widened } from './csv-column.js';
import { readJson } from './json.js';
import { readText } from './text.js';

const FILE_FORMATS = ['csv', 'json', 'parquet'] as const;

type Format = (typeof FILE_FORMATS)[number];

export interface FileOptions extends ResourceOptions, CsvOptions {
  /** By default, each file's extension says. */
  readonly format?: Format | undefined;
  /** The path of the records inside each JSON document, such as `data.items`. */
  readonly records?: string | undefined;
}

const EXTENSIONS: Readonly<Record<Format, RegExp>> = {
  csv: /\.(?:csv|tsv|tab|psv|txt)(?:\.gz)?$/i,
  json: /\.(?:json|jsonl|ndjson)(?:\.gz)?$/i,
  parquet: /\.(?:parquet|pq)$/i,
};

const formatOf = (path: string): Format | undefined => FILE_FORMATS.find((format) => EXTENSIONS[format].test(path));

/** A folder stands for the files of a known format in it. */
async function expand(path: string): Promise<string[]> {
  const found = await stat(path).catch(() => Promise.reject(new LoadError(`There is no file ${path}.`)));
  if (!found.isDirectory()) {
    if (found.isFile() && found.size === 0) throw new LoadError(`${path} is empty.`);
    if (found.isFile()) return [path];
    throw new LoadError(`${path} is a pipe or a device, which cannot be read twice. Save it to a file first.`);
  }
  const names = (await readdir(path)).filter((name) => formatOf(name) && !/^[._~]/.test(name));
  return names.sort().map((name) => join(path, name));
}

async function fingerprint(path: string): Promise<string> {
  const hash = createHash('sha256').update(`${basename(path)}/`);
  for await (const part of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(part);
  return hash.digest('base64url').slice(0, 22);
}

async function withoutLoaded(paths: readonly string[], { state, note }: Context): Promise<string[]> {
  const loaded = new Set(state.files as string[] | undefined);
  const fresh: string[] = [];
  for (const path of paths) {
    const print = await fingerprint(path);
    if (loaded.has(print)) note(`${path}: skipped, since it was loaded before`);
    else fresh.push(path);
    loaded.add(print);
  }
  state.files = [...loaded];
  return fresh;
}

/** The CSV files of one load share their columns' types. */
function commonColumns(files: Iterable<CsvFile>): Record<string, ColumnHint> {
  const hints = new Map<string, ColumnHint>();
  for (const { key, hint } of [...files].flatMap(({ columns }) => columns)) {
    if (hint) hints.set(nameOf(key), widened(hints.get(nameOf(key)) ?? hint, hint));
  }
  return Object.fromEntries(hints);
}

async function* recordsAt(path: string, pages: AsyncIterable<Page>): AsyncGenerator<Page> {
  for await (const { records, options } of pages) {
    for (const [i, document] of records.entries()) {
      const [found, place] = [valueAt(document, path), options.place?.(i)];
      if (!Array.isArray(found)) throw new LoadError(`${place}: there is no array at '${path}'`);
      yield new Page(found, { place: (index) => `${place}, record ${index + 1}` });
    }
  }
}

export function files(paths: string | readonly string[], options: FileOptions): Resource<Fields> {
  const { format, records, encoding, delimiter, headerRow, decimalMark, dateOrder, ...resourceOptions } = options;
  checkChoice('file format', format, FILE_FORMATS);
  checkChoice('decimal mark', decimalMark, ['.', ',']);
  checkChoice('date order', dateOrder, ['dmy', 'mdy']);
  const textual = new Set(columnHints(options.columns).flatMap(([name, { type }]) => (type === 'text' ? [name] : [])));

  async function* read(context: Context): AsyncGenerator<Page> {
    const all = (await Promise.all(listOf(paths).map(expand))).flat();
    const unknown = all.find((path) => !(format ?? formatOf(path)));
    if (unknown)
      throw new LoadError(`${unknown} is not named as CSV, JSON or Parquet. Convert it, or give its format.`);
    if (all.length === 0 && options.disposition === 'replace') throw new LoadError(`There are no files in ${paths}.`);
    const wanted = (options.disposition ?? 'append') === 'append' ? await withoutLoaded(all, context) : all;
    const tables = new Map<string, CsvFile>();
    for (const path of wanted.filter((one) => (format ?? formatOf(one)) === 'csv')) {
      const { inspectCsv } = await import('./csv.js');
      tables.set(path, await inspectCsv(path, { encoding, delimiter, headerRow, decimalMark, dateOrder }, textual));
    }
    const hints = { columns: commonColumns(tables.values()) };
    for (const path of wanted) {
      const table = tables.get(path);
      table?.notes.forEach(context.note);
      if (table) yield* (await import('./csv.js')).readCsv(table, hints);
      else if ((format ?? formatOf(path)) === 'parquet') yield* (await import('./parquet.js')).readParquet(path);
      else {
        const pages = readJson(path, readText(path, encoding));
        yield* records ? recordsAt(records, pages) : pages;
      }
    }
  }
  return resource(resourceOptions, read as (context: Context) => AsyncGenerator<Page<Fields>>);
}
