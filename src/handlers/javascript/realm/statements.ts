/** The Statement and ResultSet of Snowflake's procedure API. */

import type { ColumnFacts, Cursor, Outside } from '../bridge.js';
import { ApiError } from './errors.js';
import { SfDate } from './sf-date.js';

type ColumnKey = number | string;

const SQL_TYPES: Readonly<Record<string, string>> = { text: 'VARCHAR', null: 'VARCHAR', map: 'OBJECT' };

const JAVASCRIPT_TYPES: readonly (readonly [RegExp, string])[] = [
  [/^(number|float)$/, 'number'],
  [/^(text|time|null)$/, 'string'],
  [/^(date|timestamp)/, 'date'],
  [/^boolean$/, 'boolean'],
  [/^binary$/, 'buffer'],
];

function indexOf({ columns }: Cursor, key: ColumnKey, method: string): number {
  const index = typeof key === 'number' ? key - 1 : columns.findIndex(({ name }) => name === key);
  if (!columns[index]) throw new ApiError(method, `Given column name/index does not exist: ${key}`);
  return index;
}

/** What a statement and its result set both tell. */
class Described {
  readonly #cursor: (method: string) => Cursor;

  constructor(cursor: (method: string) => Cursor) {
    this.#cursor = cursor;
  }

  #result(method: string): Cursor {
    return this.#cursor(`${this.constructor.name}.${method}`);
  }

  #column(key: ColumnKey, method: string): ColumnFacts {
    const cursor = this.#result(method);
    return cursor.columns[indexOf(cursor, key, `${this.constructor.name}.${method}`)] as ColumnFacts;
  }

  #is(key: ColumnKey, kinds: RegExp, method: string): boolean {
    return kinds.test(this.#column(key, method).kind);
  }

  getQueryId(): string {
    return this.#result('getQueryId').queryId;
  }

  getRowCount(): number {
    return this.#result('getRowCount').rowCount;
  }

  getColumnCount(): number {
    return this.#result('getColumnCount').columns.length;
  }

  getNumRowsAffected(): number {
    const { inserted, updated, deleted } = this.#result('getNumRowsAffected');
    return inserted + updated + deleted;
  }

  getNumRowsInserted(): number {
    return this.#result('getNumRowsInserted').inserted;
  }

  getNumRowsUpdated(): number {
    return this.#result('getNumRowsUpdated').updated;
  }

  getNumRowsDeleted(): number {
    return this.#result('getNumRowsDeleted').deleted;
  }

  getColumnName(key: ColumnKey): string {
    return this.#column(key, 'getColumnName').name;
  }

  getColumnScale(key: ColumnKey): number {
    return this.#column(key, 'getColumnScale').scale;
  }

  getColumnSqlType(key: ColumnKey): string {
    const { kind } = this.#column(key, 'getColumnSqlType');
    return SQL_TYPES[kind] ?? kind.toUpperCase();
  }

  getColumnType(key: ColumnKey): string {
    const { kind } = this.#column(key, 'getColumnType');
    return JAVASCRIPT_TYPES.find(([kinds]) => kinds.test(kind))?.[1] ?? 'json';
  }

  isColumnNullable(key: ColumnKey): boolean {
    return this.#column(key, 'isColumnNullable').nullable;
  }

  isColumnText(key: ColumnKey): boolean {
    return this.#is(key, /^(text|null)$/, 'isColumnText');
  }

  isColumnArray(key: ColumnKey): boolean {
    return this.#is(key, /^array$/, 'isColumnArray');
  }

  isColumnBinary(key: ColumnKey): boolean {
    return this.#is(key, /^binary$/, 'isColumnBinary');
  }

  isColumnBoolean(key: ColumnKey): boolean {
    return this.#is(key, /^boolean$/, 'isColumnBoolean');
  }

  isColumnDate(key: ColumnKey): boolean {
    return this.#is(key, /^date$/, 'isColumnDate');
  }

  isColumnNumber(key: ColumnKey): boolean {
    return this.#is(key, /^(number|float)$/, 'isColumnNumber');
  }

  isColumnObject(key: ColumnKey): boolean {
    return this.#is(key, /^(object|map)$/, 'isColumnObject');
  }

  isColumnTime(key: ColumnKey): boolean {
    return this.#is(key, /^time$/, 'isColumnTime');
  }

  isColumnTimestamp(key: ColumnKey): boolean {
    return this.#is(key, /^timestamp/, 'isColumnTimestamp');
  }

  isColumnVariant(key: ColumnKey): boolean {
    return this.#is(key, /^variant$/, 'isColumnVariant');
  }
}

class ResultSet extends Described {
  readonly #cursor: Cursor;
  #position: 'before' | 'on' | 'after' = 'before';

  constructor(cursor: Cursor) {
    super(() => cursor);
    this.#cursor = cursor;
  }

  next(): boolean {
    if (this.#position === 'before') this.#exposeColumns();
    this.#position = this.#cursor.next() ? 'on' : 'after';
    return this.#position === 'on';
  }

  getColumnValue(key: ColumnKey): unknown {
    const index = this.#indexInRow(key, 'ResultSet.getColumnValue');
    return this.#position === 'on' ? this.#cursor.value(index) : null;
  }

  getColumnValueAsString(key: ColumnKey): string | null {
    const index = this.#indexInRow(key, 'ResultSet.getColumnValueAsString');
    return this.#position === 'on' ? this.#cursor.text(index) : null;
  }

  #indexInRow(key: ColumnKey, method: string): number {
    if (this.#position === 'before' || this.#cursor.rowCount === 0)
      throw new ApiError(method, 'ResultSet is empty or not prepared (call next() first).');
    return indexOf(this.#cursor, key, method);
  }

  #exposeColumns(): void {
    for (const { name } of this.#cursor.columns) {
      if (!(name in this))
        Object.defineProperty(this, name, { enumerable: true, get: () => this.getColumnValue(name) });
    }
  }
}

export interface Command {
  readonly sqlText?: unknown;
  readonly binds?: unknown;
}

function checked(command: Command | undefined, method: string): { text: string; binds: unknown[] } {
  const { sqlText, binds = [] } = command ?? {};
  if (typeof sqlText !== 'string' || !sqlText) throw new ApiError(method, 'empty argument passed');
  if (!Array.isArray(binds)) throw new ApiError(method, 'Invalid binds argument. It must be an array.');
  for (const value of binds) {
    const isPrimitive = value === null || ['string', 'number', 'boolean'].includes(typeof value);
    if (!isPrimitive && !SfDate.momentOf(value))
      throw new ApiError(method, `Invalid binds argument. Error: Unsupported type for binding argument ${value}`);
  }
  return { text: sqlText, binds: binds.map((value) => SfDate.momentOf(value) ?? value) };
}

function run(outside: Outside, { text, binds }: ReturnType<typeof checked>, method: string): Cursor {
  const outcome = outside.execute(text, binds);
  if ('message' in outcome) throw new ApiError(method, outcome.message, Number(outcome.code), outcome.sqlState);
  return outcome;
}

export const execute = (outside: Outside, command: Command | undefined): ResultSet =>
  new ResultSet(run(outside, checked(command, 'Snowflake.execute'), 'Snowflake.execute'));

export class Statement extends Described {
  readonly #outside: Outside;
  readonly #command: ReturnType<typeof checked>;
  #cursor: Cursor | undefined;

  constructor(outside: Outside, command: Command | undefined) {
    super((method) => this.#executed(method));
    this.#outside = outside;
    this.#command = checked(command, 'Snowflake.createStatement');
  }

  execute(): ResultSet {
    this.#cursor = run(this.#outside, this.#command, 'Statement.execute');
    return new ResultSet(this.#cursor);
  }

  getSqlText(): string {
    return this.#command.text;
  }

  getNumDuplicateRowsUpdated(): number {
    return this.#executed('Statement.getNumDuplicateRowsUpdated').multiJoined;
  }

  #executed(method: string): Cursor {
    if (!this.#cursor) throw new ApiError(method, 'Statement is not executed yet.');
    return this.#cursor;
  }
}
