/** What every DML statement compiles to: queries that yield the changed rows. The warehouse decides where they go. */

import type { Table, TableColumn } from '../../catalog/objects.js';
import type { RowChanges, StatementType } from '../../connection/connection.js';
import { raw, type Sql } from '../../engine/sql.js';
import type { LoadEvent } from '../../files/loads.js';
import type { Value } from '../../types/value.js';
import type { Typed } from '../values/typed.js';

/** The name by which a statement's other queries read its `staged` rows. */
export const STAGED = raw('staged');

export interface Updates {
  readonly columns: readonly TableColumn[];
  /** A FROM item with the row ids, each once, and the columns' new values under their physical names. */
  readonly rows: Sql;
}

/** An UPDATE or DELETE without a join, in a form that can be committed without staging it. */
export interface Rowwise {
  /** The FROM and WHERE clauses that give the affected rows, as they are stored. */
  readonly matches: Sql;
  /** The new values, from a FROM item over those rows. Without it, they are deleted. */
  readonly update?: (rows: Sql) => Updates;
  /** For an UPDATE, a SELECT of the affected rows as it leaves them: the row id, then every column. */
  readonly updated?: Sql;
}

export interface TableChange {
  readonly table: Table;
  /** A SELECT of all the table's columns, in order. */
  readonly inserts?: Sql | undefined;
  /** The same after a first column that gives each row another small number, which lets many threads insert them. */
  readonly numberedInserts?: Sql | undefined;
  /** The values of each of the table's columns, if the inserts are a few constant rows and the whole change. */
  readonly constants?: Source['constants'];
  readonly updates?: Updates | undefined;
  /** A FROM item with the row ids. */
  readonly deletes?: Sql | 'all' | undefined;
  readonly rowwise?: Rowwise | undefined;
  /** What happens to the table's load history. */
  readonly loads?: readonly LoadEvent[] | undefined;
}

/** A column of the statement's result. */
export interface Count {
  readonly label: string;
  readonly of?: keyof RowChanges;
  /** An aggregate over the staged rows. Without those, the one count is of the rows inserted. */
  readonly sql?: Sql;
}

/** The staged rows with the stored values of those that they update, which spares reading the table for its history. */
export interface Replaced {
  readonly pairs: Sql;
  /** The test for a pair that updates its row. */
  readonly updated: Sql;
  /** The names under which `pairs` has the table's columns as they were. */
  readonly old: readonly Sql[];
}

export interface Dml {
  readonly statementType: StatementType;
  /** Computed once, before any table changes. A statement that does more than insert reads tables only here. */
  readonly staged?: Sql | undefined;
  /** For a MERGE that updates a narrow table. */
  readonly replaced?: Replaced | undefined;
  /** At most one for each table. */
  readonly changes: readonly TableChange[];
  readonly counts: readonly Count[];
  /** A query over the staged rows for the id of a row that is changed twice, which fails the statement. */
  readonly duplicate?: Sql | undefined;
}

export type StagedDml = Dml & { readonly staged: Sql };

/** The value of each column that is inserted into, and the FROM item that they read, if any. */
export interface Source {
  readonly from?: Sql;
  readonly values: readonly Typed[];
  /** The values of each column, if they are few and constant. */
  readonly constants?: readonly (readonly Value[])[];
}

export const rowsCount = (of: keyof RowChanges, sql?: Sql): Count => ({ label: `number of rows ${of}`, of, sql });
