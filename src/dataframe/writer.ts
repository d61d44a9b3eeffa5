/** Writes a DataFrame's rows to a table, a view or a stage. */

import { SqlError } from '../errors/sql-error.js';
import { quoteIfNeeded } from '../sql/identifiers.js';
import { DataFrameError } from './errors.js';
import { allRows } from './output/results.js';
import { Compilation } from './plan/compilation.js';
import { namesOf } from './plan/layer.js';
import type { Plan } from './plan/plan.js';
import { locationText, type Options, optionsText } from './stages/stage-options.js';
import type { Statements } from './statements.js';
import { type QualifiedName, sqlName } from './syntax.js';
import type { Row } from './values/native.js';

export type SaveMode = 'errorIfExists' | 'append' | 'overwrite' | 'truncate' | 'ignore';

export interface SaveOptions {
  /** By default, `errorIfExists`. `overwrite` replaces the table, and `truncate` only its rows. */
  readonly mode?: SaveMode;
  readonly tableType?: 'temporary' | 'transient';
  /** How columns are matched with those of a table that exists. By default, by name. */
  readonly columnOrder?: 'name' | 'index';
}

export interface UnloadOptions extends Options {
  readonly header?: boolean;
  readonly overwrite?: boolean;
  readonly single?: boolean;
  readonly maxFileSize?: number;
}

const TABLE_TYPES = { temporary: 'TEMPORARY TABLE', transient: 'TRANSIENT TABLE' };
const DOES_NOT_EXIST = '002003';

export class Writer {
  constructor(
    private readonly statements: Statements,
    private readonly plan: Plan,
  ) {}

  async saveAsTable(name: QualifiedName, options: SaveOptions = {}): Promise<void> {
    const { mode = 'errorIfExists', tableType, columnOrder = 'name' } = options;
    const table = sqlName(name);
    const kind = tableType ? TABLE_TYPES[tableType] : 'TABLE';
    if (!kind) throw new DataFrameError(`'${tableType}' is no type of table. Use temporary or transient.`);
    if ((mode === 'append' || mode === 'truncate') && (await this.exists(table))) {
      const { compilation, query, names } = await this.compile();
      const columns = columnOrder === 'name' ? ` (${names.map(quoteIfNeeded).join(', ')})` : '';
      await compilation.run(`INSERT ${mode === 'truncate' ? 'OVERWRITE ' : ''}INTO ${table}${columns}\n${query}`);
      return;
    }
    const created = {
      errorIfExists: `${kind} ${table}`,
      append: `${kind} ${table}`,
      truncate: `${kind} ${table}`,
      overwrite: `OR REPLACE ${kind} ${table}`,
      ignore: `${kind} IF NOT EXISTS ${table}`,
    };
    if (!Object.hasOwn(created, mode))
      throw new DataFrameError(`'${mode}' is no mode. Use ${Object.keys(created).join(', ')}.`);
    await this.create(`Creating ${table}`, created[mode]);
  }

  /** Creates the view, or replaces it. */
  async saveAsView(name: QualifiedName, { temporary = false } = {}): Promise<void> {
    const view = sqlName(name);
    const { query } = await this.compile(false);
    await this.statements.define(
      `Creating ${view}`,
      `CREATE OR REPLACE ${temporary ? 'TEMPORARY ' : ''}VIEW ${view} AS\n${query}`,
    );
  }

  /** Unloads into files on a stage. Options that are not COPY's are the file format's. */
  csv(location: string, options: UnloadOptions = {}): Promise<Row[]> {
    return this.unload(location, { type: 'CSV', header: true, fieldOptionallyEnclosedBy: '"', ...options });
  }

  /** An object on each line. */
  json(location: string, options: UnloadOptions = {}): Promise<Row[]> {
    return this.unload(
      location,
      { type: 'JSON', ...options },
      (query) => `SELECT OBJECT_CONSTRUCT_KEEP_NULL(*) FROM (${query})`,
    );
  }

  parquet(location: string, options: UnloadOptions = {}): Promise<Row[]> {
    return this.unload(location, { type: 'PARQUET', header: true, ...options });
  }

  /** Runs `CREATE object AS query`. */
  async create(purpose: string, object: string): Promise<void> {
    const { compilation, query } = await this.compile();
    await this.statements.define(purpose, `CREATE ${object} AS\n${query}`, { piped: compilation.piped });
  }

  private async unload(location: string, options: UnloadOptions, shape = (query: string) => query): Promise<Row[]> {
    const { header, overwrite, single, maxFileSize, ...format } = options;
    const { compilation, query } = await this.compile();
    const settings = `FILE_FORMAT = (${optionsText(format)}) ${optionsText({ overwrite, single, maxFileSize, header })}`;
    return allRows(await compilation.run(`COPY INTO ${locationText(location)} FROM (${shape(query)})\n${settings}`));
  }

  private async compile(mayPipe = true) {
    const compilation = new Compilation(this.statements, mayPipe);
    const layer = await compilation.layerOf(this.plan);
    return { compilation, query: compilation.text(layer), names: namesOf(layer) };
  }

  private async exists(table: string): Promise<boolean> {
    try {
      await this.statements.describe(`SELECT 1 FROM ${table}`);
      return true;
    } catch (error) {
      if (error instanceof SqlError && error.code === DOES_NOT_EXIST) return false;
      throw error;
    }
  }
}
