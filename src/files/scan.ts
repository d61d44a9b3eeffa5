/** How the engine reads a file that has been opened, whatever its format. */

import type { Rows } from '../connection/rows.js';
import { raw, type Sql, sql } from '../engine/sql.js';
import type { DataType } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import type { Fault, TextRecord, Workspace } from './text-file.js';

/** The means for slow work on which a compilation depends. */
export interface Workbench extends Workspace {
  /** The statement is only being described, so no rows are needed. */
  readonly describeOnly: boolean;
  query(query: Sql, types: readonly DataType[]): Promise<Rows>;
}

export interface ScanField {
  /** Absent for a field that is known by its position, and for a whole document. */
  readonly name?: string | undefined;
  readonly type: DataType;
  /** Over the reader's columns, which `readerColumn` names. */
  readonly sql: Sql;
  /** It is JSON text that has yet to be parsed. Ordinary text is known to need no more tags, and to repeat no key. */
  readonly json?: 'any' | 'ordinary';
  readonly isRequired?: boolean;
  /** Its writer saw only NULLs, and so gave it no type. */
  readonly isUntyped?: boolean;
}

/** Files whose scans are equal are read together. */
export interface Scan {
  readonly reader: Sql;
  readonly options: Sql;
  /** How many columns the reader gives. */
  readonly width: number;
  readonly fields: readonly ScanField[];
  /** Counts a file's rows from 1, if the reader can. */
  readonly rowNumber?: Sql | undefined;
}

export const readerColumn = (index: number): Sql => raw(`f${index}`);

export const readerColumns = (types: readonly Sql[]): Sql =>
  sql`auto_detect = false, columns = {${types.map((type, i) => sql`${readerColumn(i)}: '${type}'`)}}`;

/** A column that a file's field or member is wanted for. */
export interface Wanted {
  readonly name: string;
  readonly type: DataType;
}

/** What a statement needs of each file. */
export interface Reading {
  /**
   * `positions` gives a CSV file's first fields, or whole documents. `names` gives the fields of a header, or the members
   * of documents, that `matches` pairs with a column.
   */
  readonly by: 'positions' | 'names';
  readonly columns: readonly Wanted[];
  readonly matches?: (field: string, column: string) => boolean;
  /** These members are all that is read of whole documents, and may be given in their place. */
  readonly members?: readonly Wanted[];
  /** The table whose width each record must have, if one must. */
  readonly strictFor?: string | undefined;
  /** The caller tries again with `exact` if the engine fails, so values may be read as their columns' types. */
  readonly effort: 'hopeful' | 'plain' | 'exact';
  /** How many faulty records to keep. At 0, reading stops at the first. */
  readonly faultsKept: number;
  readonly parameters: SessionParameters;
}

/** A record that cannot be loaded. Rows count from 1. */
export interface Reject extends Fault, Partial<Pick<TextRecord<unknown>, 'source' | 'line' | 'offset' | 'starts'>> {
  readonly row?: number;
  /** The position of the table's column, if it differs from the field's. */
  readonly column?: number | undefined;
}

export interface OpenedFile {
  /** Absent if there is nothing to read. */
  readonly source?: { readonly path: string; readonly scan: Scan } | undefined;
  /** With the faulty ones. */
  readonly rows: number;
  readonly faults: number;
  readonly rejects: readonly Reject[];
  /** Finds where the rows with these numbers were written. */
  locate?(rows: ReadonlySet<number>): Promise<Map<number, Omit<Reject, 'error'>>>;
}
