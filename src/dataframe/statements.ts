/** Runs statements on a connection: with values, in a transaction, or with many rows to insert. */

import type { Connection, ExecuteOptions, Result, ResultColumn } from '../connection/connection.js';
import { quoteIdentifier } from '../sql/identifiers.js';
import { baseTypeName, type DataType, isSemiStructured, typeName } from '../types/data-type.js';
import { definitionInTransaction } from './errors.js';
import { allRows } from './output/results.js';
import { statementTypeOf } from './statement-kinds.js';
import { withValues } from './values/binds.js';
import type { Input } from './values/literals.js';
import type { Native } from './values/native.js';
import { checkWidths, type InputRows, jsonRows, jsonRowsQuery, pipedRows } from './values/row-source.js';

/** Snowflake advises against sending more than a megabyte in one statement. */
const CHUNK_CHARACTERS = 900_000;

function chunksOf(rows: readonly string[]): string[] {
  const chunks: string[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const row of rows) {
    size += row.length;
    if (size > CHUNK_CHARACTERS) {
      chunks.push([]);
      size = row.length;
    }
    chunks.at(-1)?.push(row);
  }
  return chunks.map((chunk) => `[${chunk.join(',')}]`);
}

/** What text is cast to on its way into a column. The INSERT itself checks lengths and the members of documents. */
const insertedAs = (type: DataType): string =>
  isSemiStructured(type)
    ? 'VARIANT'
    : type.kind === 'binary' || type.kind === 'text'
      ? baseTypeName(type)
      : typeName(type);

const temporaryName = (kind: string): string =>
  `QUINZEE_TEMP_${kind}_${(Date.now().toString(36) + Math.random().toString(36).slice(2)).toUpperCase()}`;

export class Statements {
  private isTransacting = false;

  constructor(readonly connection: Connection) {}

  async run(text: string, values: readonly Input[] = [], options: ExecuteOptions = {}): Promise<Result> {
    if (this.isTransacting && statementTypeOf(text) === 'ddl') throw definitionInTransaction('This statement');
    const bound = withValues(text, values);
    return this.connection.execute(bound.text, { ...options, binds: bound.binds });
  }

  /** The first value of the first row. */
  async value(text: string, values: readonly Input[] = []): Promise<Native> {
    const result = await this.run(text, values);
    return allRows(result)[0]?.[result.columns[0]?.name ?? ''] ?? null;
  }

  async describe(text: string, options: ExecuteOptions = {}): Promise<readonly ResultColumn[]> {
    return (await this.connection.execute(text, { ...options, describeOnly: true })).columns;
  }

  /** Runs DDL that the program did not write itself, for the purpose that `what` names. */
  async define(what: string, text: string, options: ExecuteOptions = {}): Promise<void> {
    if (await this.inTransaction()) throw definitionInTransaction(what);
    await this.run(text, [], options);
  }

  /** The whole name of an object in the current schema, which stays right after a USE. By default it is a new one. */
  async inCurrentSchema(kind: string, name = temporaryName(kind)): Promise<string[]> {
    const [row] = allRows(await this.run('SELECT CURRENT_DATABASE() AS D, CURRENT_SCHEMA() AS S'));
    return row?.D && row.S ? [String(row.D), String(row.S), name] : [name];
  }

  async inTransaction(): Promise<boolean> {
    return this.isTransacting || (await this.value('SELECT CURRENT_TRANSACTION()')) !== null;
  }

  async transaction<T>(work: () => T | PromiseLike<T>): Promise<T> {
    // A second BEGIN would be ignored, and the inner COMMIT would then end the outer transaction early.
    if ((await this.inTransaction()) || this.isTransacting) {
      throw new Error('A transaction is already open on this session, and transactions do not nest.');
    }
    this.isTransacting = true;
    try {
      await this.run('BEGIN');
      const result = await work();
      await this.run('COMMIT');
      return result;
    } catch (error) {
      // If the session is lost, so is its transaction, and the first error says why.
      await this.run('ROLLBACK').catch(() => undefined);
      throw error;
    } finally {
      this.isTransacting = false;
    }
  }

  /** `table` is SQL, and `columns` are exact names. */
  async insert(table: string, columns: readonly string[], rows: InputRows): Promise<void> {
    checkWidths(rows, columns.length);
    if (rows.length === 0) return;
    const names = columns.map(quoteIdentifier).join(', ');
    const types = (await this.describe(`SELECT ${names} FROM ${table}`)).map(({ type }) => insertedAs(type));
    const insert = `INSERT INTO ${table} (${names})`;
    if (this.connection.takesRows) {
      const piped = pipedRows(rows, types, 1);
      await this.run(`${insert} ${piped.query}`, [], { piped: [piped.table] });
      return;
    }
    const chunks = chunksOf(jsonRows(rows, types));
    const send = async (): Promise<void> => {
      for (const chunk of chunks) await this.run(`${insert} ${jsonRowsQuery('?', types)} ORDER BY INDEX`, [chunk]);
    };
    await (chunks.length === 1 || (await this.inTransaction()) ? send() : this.transaction(send));
  }
}
