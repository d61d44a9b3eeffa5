/** What every DML statement compiles to: queries that yield the changed rows. The warehouse decides where they go. */

import type { Table, TableColumn } from '../../catalog/objects.js';
import type { RowChanges, StatementType } from '../../connection/connection.js';
import { raw, type Sql } from '../../engine/sql.js';
import type { Typed } from '../values/typed.js';

/** The name by which a statement's other queries read its `staged` rows. */
export const STAGED = raw('staged');

export interface TableChange {
  readonly table: Table;
  /** A SELECT of all the table's columns, in order. */
  readonly inserts?: Sql | undefined;
  /** A SELECT of the row id, once for each row, and the new values of these columns under their physical names. */
  readonly updates?: { readonly columns: readonly TableColumn[]; readonly rows: Sql } | undefined;
  /** A SELECT of the row id. */
  readonly deletes?: Sql | 'all' | undefined;
}

/** A column of the statement's result. */
export interface Count {
  readonly label: string;
  readonly of?: keyof RowChanges;
  /** An aggregate over the staged rows. Without those, the one count is of the rows inserted. */
  readonly sql?: Sql;
}

export interface Dml {
  readonly statementType: StatementType;
  /** Computed once, before any table changes. A statement that does more than insert reads tables only here. */
  readonly staged?: Sql | undefined;
  /** At most one for each table. */
  readonly changes: readonly TableChange[];
  readonly counts: readonly Count[];
  /** A query over the staged rows for the id of a row that is changed twice, which fails the statement. */
  readonly duplicate?: Sql | undefined;
}

/** The value of each column that is inserted into, and the FROM item that they read, if any. */
export interface Source {
  readonly from?: Sql;
  readonly values: readonly Typed[];
}

export const rowsCount = (of: keyof RowChanges, sql?: Sql): Count => ({ label: `number of rows ${of}`, of, sql });
