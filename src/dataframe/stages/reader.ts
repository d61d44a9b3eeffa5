/** DataFrames over the files on a stage. */

import { formatName, quoteIfNeeded, quoteString } from '../../sql/identifiers.js';
import { printExpr } from '../../sql/print.js';
import { DataFrame } from '../dataframe.js';
import { DataFrameError } from '../errors.js';
import { allRows, uniqueNames } from '../output/results.js';
import { planOf } from '../plan/plan.js';
import type { Statements } from '../statements.js';
import { castNode, readName, span, textNode } from '../syntax.js';
import type { RowOf } from '../typing.js';
import type { Row } from '../values/native.js';
import { locationText, type Options, optionsText } from './stage-options.js';

type Types = Readonly<Record<string, string>>;

export interface ReadOptions<Schema extends Types = Types> {
  /** Columns and their SQL types: in the file's order for CSV, and otherwise by their exact keys. */
  readonly schema?: Schema;
  /** A regular expression that the files' paths must match. */
  readonly pattern?: string;
  /** Options of the file format. */
  readonly format?: Options;
}

type Read<Schema> = string extends keyof Schema ? Row : RowOf<Schema>;

const POSITION = { kind: 'position', qualifier: [], span } as const;

export class Reader {
  private readonly formats = new Map<string, string>();

  constructor(private readonly statements: Statements) {}

  /** With `header`, which is the default, the first line names the columns. Without a schema, types are inferred. */
  csv<const Schema extends Types>(
    location: string,
    { header = true, ...options }: ReadOptions<Schema> & { readonly header?: boolean } = {},
  ): DataFrame<Read<Schema>> {
    const format = { type: 'CSV', fieldOptionallyEnclosedBy: '"', ...options.format };
    const reading = header ? { ...format, skipHeader: 1 } : format;
    return this.read(location, options, reading, header ? { ...format, parseHeader: true } : format);
  }

  json<const Schema extends Types>(location: string, options: ReadOptions<Schema> = {}): DataFrame<Read<Schema>> {
    return this.read(location, options, { type: 'JSON', stripOuterArray: true, ...options.format });
  }

  parquet<const Schema extends Types>(location: string, options: ReadOptions<Schema> = {}): DataFrame<Read<Schema>> {
    return this.read(location, options, {
      type: 'PARQUET',
      useLogicalType: true,
      binaryAsText: false,
      ...options.format,
    });
  }

  private read<R>(
    location: string,
    { schema, pattern }: ReadOptions,
    format: Options,
    inferring = format,
  ): DataFrame<R> {
    const plan = planOf(async (compilation) => {
      const columns = schema ? Object.entries(schema) : await this.infer(location, inferring);
      const names = uniqueNames(columns.map(([key]) => readName(key)));
      const items = columns.map(([key, type], i) => {
        const member = { kind: 'path', operand: { ...POSITION, position: 1 }, key: textNode(key), span } as const;
        const value = castNode(format.type === 'CSV' ? { ...POSITION, position: i + 1 } : member, type);
        return `${printExpr(value)} AS ${quoteIfNeeded(names[i] ?? key)}`;
      });
      const matching = pattern === undefined ? '' : `, PATTERN => ${quoteString(pattern)}`;
      const files = `${locationText(location)} (FILE_FORMAT => ${await this.formatName(format)}${matching})`;
      return compilation.step(`SELECT ${items.join(', ')}\n  FROM ${files}`, names);
    });
    return new DataFrame(this.statements, plan);
  }

  private async infer(location: string, format: Options): Promise<[string, string][]> {
    const call = `INFER_SCHEMA(LOCATION => ${locationText(location)}, FILE_FORMAT => ${await this.formatName(format)})`;
    const found = allRows(await this.statements.run(`SELECT COLUMN_NAME, TYPE FROM TABLE(${call}) ORDER BY ORDER_ID`));
    if (found.length === 0) throw new DataFrameError(`There are no files with columns at ${location}.`);
    return found.map((column) => [String(column.COLUMN_NAME), String(column.TYPE)]);
  }

  /** A query can name a file format but not describe one, so each gets a temporary object. */
  private async formatName(format: Options): Promise<string> {
    const text = optionsText(format);
    const known = this.formats.get(text);
    if (known) return known;
    const name = formatName(await this.statements.inCurrentSchema('FORMAT'));
    await this.statements.define('Reading staged files', `CREATE TEMPORARY FILE FORMAT ${name} ${text}`);
    this.formats.set(text, quoteString(name));
    return quoteString(name);
  }
}
