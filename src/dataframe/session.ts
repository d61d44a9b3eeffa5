/** The session that a program holds. */

import type { Binds, Connection, Result } from '../connection/connection.js';
import { eachRow } from '../connection/rows.js';
import { fromNative, type Native, toNative } from './native.js';
import { textTable } from './text-table.js';

export type Row = Record<string, Native>;

/** A statement that runs when its rows are asked for. */
export class DataFrame {
  constructor(private readonly run: () => Promise<Result>) {}

  async collect(): Promise<Row[]> {
    const { columns, rows } = await this.run();
    return Array.from(eachRow(rows), (row) =>
      Object.fromEntries(columns.map(({ name, type }, i) => [name, toNative(row[i] ?? null, type)])),
    );
  }

  async show(limit = 10): Promise<void> {
    console.log(textTable(await this.run(), limit));
  }
}

export class Session {
  constructor(private readonly connection: Connection) {}

  /** One statement, with a value for each `?` or `:1`. */
  sql(text: string, values: readonly (Native | undefined)[] = []): DataFrame {
    const binds: Binds = Object.fromEntries(values.map((value, i) => [i + 1, fromNative(value)]));
    return new DataFrame(() => this.connection.execute(text, { binds }));
  }

  /** Rolls back any open transaction and drops the session's temporary objects. */
  close(): Promise<void> {
    return this.connection.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
