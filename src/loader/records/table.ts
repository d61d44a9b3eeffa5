/** A table as one load sees it: its columns so far, and the rows that have not yet been sent. */

import type { Input } from '../../dataframe/values/literals.js';
import { LoadError } from '../errors.js';
import type { ColumnHint } from '../hints.js';
import { type Converter, converterFor } from './coerce.js';
import type { TypeSpec } from './types.js';

/** Staged rows of a merge carry the number of their record, which ties a child row to its root. */
export const RECORD_NUMBER = '_dlt_record_number';

/** Past this, keys are almost surely data, such as ids. */
const MAX_COLUMNS = 2000;

export interface Column {
  readonly name: string;
  readonly index: number;
  readonly spec: TypeSpec;
  readonly convert: Converter;
  readonly isRequired: boolean;
}

/** The columns that a table has in the destination. */
export type StoredColumns = ReadonlyMap<string, ColumnHint>;

export class Table {
  /** The columns that this load fills. */
  readonly columns = new Map<string, Column>();
  readonly hints = new Map<string, ColumnHint>();
  /** The columns in which every row needs a value. */
  readonly required = new Set<string>();
  rows: Input[][] = [];
  rowCount = 0;
  /** Rows and values that a contract left out. */
  discarded = 0;
  private readonly blank: Input[] = [];

  constructor(
    readonly name: string,
    readonly stored: StoredColumns | undefined,
  ) {}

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
    const column = { name, index: this.columns.size, spec, convert: converterFor(spec), isRequired };
    this.columns.set(name, column);
    this.blank.push(null);
    return column;
  }

  newRow(): Input[] {
    return this.blank.slice();
  }

  /** Hands over the waiting rows, each with a value for every column. */
  take(): { columns: Column[]; rows: Input[][] } {
    const { rows, blank } = this;
    for (const row of rows) while (row.length < blank.length) row.push(null);
    this.rows = [];
    return { columns: [...this.columns.values()], rows };
  }
}
