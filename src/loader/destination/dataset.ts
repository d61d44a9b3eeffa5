/** The schema that a pipeline loads into. Its tables are the only record of their columns, so the two cannot drift. */

import type { Session } from '../../dataframe/session.js';
import type { Input } from '../../dataframe/values/literals.js';
import type { Row } from '../../dataframe/values/native.js';
import { quoteIdentifier } from '../../sql/identifiers.js';
import { LoadError } from '../errors.js';
import type { ColumnHint } from '../hints.js';
import { nameOf } from '../records/naming.js';
import type { StoredColumns, Taken } from '../records/table.js';
import { sqlType, type TypeSpec, typeSpecOf } from '../records/types.js';

export interface ColumnDefinition {
  readonly name: string;
  readonly spec: TypeSpec;
  readonly isRequired?: boolean;
}

export type StoredTables = ReadonlyMap<string, StoredColumns>;

/** The loader's lower-case names are upper case in Snowflake, so that queries need no quotes. */
export const quoted = (name: string): string => quoteIdentifier(name.toUpperCase());

export const definitionOf = ({ name, spec, isRequired }: ColumnDefinition): string =>
  `${quoted(name)} ${sqlType(spec)}${isRequired ? ' NOT NULL' : ''}`;

const optional = (value: unknown): number | undefined => (value === null ? undefined : Number(value));

export class Dataset {
  private constructor(
    readonly session: Session,
    private readonly database: string,
    readonly schema: string,
    /** The warehouse's time and a random id, since a procedure has no good source of either. */
    readonly now: Date,
    readonly uuid: string,
  ) {}

  /** Without a name, it is the session's current schema. */
  static async open(session: Session, name: string | undefined): Promise<Dataset> {
    const { DB, SCH, NOW, UUID } = (await session
      .sql(
        'SELECT CURRENT_DATABASE() AS db, CURRENT_SCHEMA() AS sch, CURRENT_TIMESTAMP() AS now, UUID_STRING() AS uuid',
      )
      .first()) as { DB: string | null; SCH: string | null; NOW: Date; UUID: string };
    const schema = name === undefined ? SCH : nameOf(name).toUpperCase();
    if (DB === null) throw new LoadError('The session has no current database to load into.');
    if (schema === null) throw new LoadError('The session has no current schema. Name a dataset.');
    return new Dataset(session, quoteIdentifier(DB), schema, NOW, UUID);
  }

  run(text: string, values: readonly Input[] = []): Promise<Row[]> {
    return this.session.sql(text, values).collect();
  }

  table(name: string): string {
    return `${this.database}.${quoteIdentifier(this.schema)}.${quoted(name)}`;
  }

  /** Creates the schema if it is missing, and leaves the session's current schema as it was. */
  async create(): Promise<void> {
    const query = `SELECT 1 FROM ${this.database}.INFORMATION_SCHEMA.SCHEMATA WHERE schema_name = ?`;
    if ((await this.run(query, [this.schema])).length > 0) return;
    const current = async () => (await this.run('SELECT CURRENT_SCHEMA() AS name'))[0]?.NAME;
    const before = await current();
    await this.run(`CREATE SCHEMA IF NOT EXISTS ${this.database}.${quoteIdentifier(this.schema)}`);
    if (!before || before === (await current())) return;
    await this.run(`USE SCHEMA ${quoteIdentifier(String(before))}`).catch((error: Error) => {
      // A procedure with owner's rights may not USE. Its caller's schema is untouched anyway.
      if (!error.message.includes('Unsupported statement type')) throw error;
    });
  }

  async readTables(): Promise<StoredTables> {
    const rows = await this.run(
      `SELECT table_name, column_name, data_type, is_nullable, numeric_scale,
         COALESCE(numeric_precision, character_maximum_length) AS size
       FROM ${this.database}.INFORMATION_SCHEMA.COLUMNS
       WHERE table_schema = ? AND table_name = UPPER(table_name) AND column_name = UPPER(column_name)`,
      [this.schema],
    );
    const tables = new Map<string, Map<string, ColumnHint>>();
    for (const row of rows) {
      const table = String(row.TABLE_NAME).toLowerCase();
      const spec = typeSpecOf(String(row.DATA_TYPE), optional(row.SIZE), optional(row.NUMERIC_SCALE));
      const column = { ...spec, nullable: row.IS_NULLABLE === 'YES' };
      tables.set(table, (tables.get(table) ?? new Map()).set(String(row.COLUMN_NAME).toLowerCase(), column));
    }
    return tables;
  }

  /** Creates the table or adds its missing columns. Running it twice does no harm. */
  async ensure(name: string, columns: readonly ColumnDefinition[], stored: StoredColumns | undefined): Promise<void> {
    if (!stored) {
      await this.run(`CREATE TABLE IF NOT EXISTS ${this.table(name)} (${columns.map(definitionOf).join(', ')})`);
      return;
    }
    await this.addColumns(
      name,
      columns.filter((column) => !stored.has(column.name)),
    );
  }

  insert(name: string, values: Taken): Promise<void> {
    const columns = [...values.values()];
    const rows = columns[0]?.map((_, row) => columns.map((column) => column[row])) ?? [];
    return this.session.insert(
      this.table(name),
      Array.from(values.keys(), (column) => quoted(column.name)),
      rows,
    );
  }

  async addColumns(name: string, columns: readonly ColumnDefinition[]): Promise<void> {
    if (columns.length === 0) return;
    const added = columns.map((column) => `IF NOT EXISTS ${definitionOf({ ...column, isRequired: false })}`);
    await this.run(`ALTER TABLE ${this.table(name)} ADD COLUMN ${added.join(', ')}`);
  }
}
