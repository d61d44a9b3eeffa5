/** A table as one load sees it: its columns so far, and the rows that have not yet been sent. */

import type { Input } from '../../dataframe/values/literals.js';
import { LoadError } from '../errors.js';
import type { ColumnHint } from '../hints.js';
import { type Converter, converterFor } from './coerce.js';
import type { TypeSpec } from './types.js';

/** Staged rows of a merge carry the number of their record, which ties a child row to its root. */
export const RECORD_NUMBER = '_dlt$record';

/** Past this, keys are almost surely data, such as ids. */
const MAX_COLUMNS = 2000;

export interface Column {
  readonly name: string;
  readonly index: number;
  readonly spec: TypeSpec;
  readonly convert: Converter;
  readonly isRequired: boolean;
  /** Those of the waiting rows, up to the last row that has one. */
  values: Input[];
  /** A generated id is staged as its serial number, in this other column, which costs far less than its text. */
  serials?: Column;
}

/** The rows that were waiting, with only the columns in which they have values. */
export type Taken = Map<Column, Input[]>;

/** The columns that a table has in the destination. */
export type StoredColumns = ReadonlyMap<string, ColumnHint>;

export class Table {
  /** The columns that this load fills. */
  readonly columns = new Map<string, Column>();
  readonly hints = new Map<string, ColumnHint>();
  /** The columns in which every row needs a value. */
  readonly required = new Set<string>();
  rowCount = 0;
  /** Rows and values that a contract left out. */
  discarded = 0;
  private waiting = 0;

  constructor(
    readonly name: string,
    readonly stored: StoredColumns | undefined,
    readonly isRoot: boolean,
  ) {}

  /** Those that the destination gets. The others are only staged, and have a sign that no key's name can have. */
  get storedColumns(): Column[] {
    return [...this.columns.values()].filter(({ name }) => !name.includes('$'));
  }

  /** The column, if this load or an earlier one has made it. */
  find(name: string): Column | undefined {
    const spec = this.stored?.get(name);
    return this.columns.get(name) ?? (spec && this.add(name, spec));
  }

  add(name: string, spec: TypeSpec, isRequired = this.required.has(name)): Column {
    if (this.columns.size === MAX_COLUMNS) {
      throw new LoadError(
        `${this.name} would have more than ${MAX_COLUMNS} columns. Keep the object that holds ${name} whole, with the column type json or a limit on nesting.`,
      );
    }
    const column = { name, index: this.columns.size, spec, convert: converterFor(spec), isRequired, values: [] };
    this.columns.set(name, column);
    return column;
  }

  /** The column's value in the row that is being made. */
  cell(column: Column | undefined): Input {
    return column && column.values.length > this.waiting ? column.values[this.waiting] : null;
  }

  set({ values }: Column, value: Input): void {
    while (values.length < this.waiting) values.push(null);
    values[this.waiting] = value;
  }

  keepRow(): void {
    this.waiting++;
    this.rowCount++;
  }

  discardRow(): void {
    for (const { values } of this.columns.values()) if (values.length > this.waiting) values.pop();
    this.discarded++;
  }

  take(): Taken {
    const taken: Taken = new Map();
    for (const column of this.columns.values()) {
      if (column.values.length === 0) continue;
      while (column.values.length < this.waiting) column.values.push(null);
      taken.set(column, column.values);
      column.values = [];
    }
    this.waiting = 0;
    return taken;
  }
}
