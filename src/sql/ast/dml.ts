/** Syntax of the statements that change rows. */

import type { Expr, Form, Identifier, Node, ObjectName } from './expression.js';
import type { Query, TableExpr, TableReference } from './query.js';

/** `INSERT … VALUES` has a source whose body is `values`. An empty column list means all columns. */
export type Insert = Form<
  'insert',
  { overwrite: boolean; table: ObjectName; columns: readonly Identifier[]; source: Query }
>;

/** `INTO t [(columns)] [VALUES (…)]`. Without values, the source's columns are used in order. */
export interface InsertTarget extends Node {
  readonly table: ObjectName;
  readonly columns: readonly Identifier[];
  readonly values?: readonly Expr[];
}

/** An unconditional INSERT ALL has one branch without a condition. */
export type MultiInsert = Form<
  'multiInsert',
  {
    overwrite: boolean;
    mode: 'all' | 'first';
    branches: readonly { readonly when?: Expr; readonly targets: readonly InsertTarget[] }[];
    otherwise: readonly InsertTarget[];
    source: Query;
  }
>;

export interface Assignment extends Node {
  /** The `t` of `SET t.a = …`. */
  readonly qualifier: readonly string[];
  readonly column: Identifier;
  readonly value: Expr;
}

export type Update = Form<
  'update',
  { table: TableReference; assignments: readonly Assignment[]; from: readonly TableExpr[]; where?: Expr }
>;

export type Delete = Form<'delete', { table: TableReference; using: readonly TableExpr[]; where?: Expr }>;

/** `insert` and `insertByName` belong to WHEN NOT MATCHED, the rest to WHEN MATCHED. */
export type MergeAction =
  | { readonly kind: 'update'; readonly assignments: readonly Assignment[] }
  | { readonly kind: 'insert'; readonly columns: readonly Identifier[]; readonly values: readonly Expr[] }
  | { readonly kind: 'delete' | 'updateByName' | 'insertByName' };

export interface MergeClause extends Node {
  readonly matched: boolean;
  readonly condition?: Expr;
  readonly action: MergeAction;
}

export type Merge = Form<
  'merge',
  { table: TableReference; source: TableExpr; on: Expr; clauses: readonly MergeClause[] }
>;

export type Truncate = Form<'truncate', { table: ObjectName; ifExists: boolean }>;

export type DmlStatement = Insert | MultiInsert | Update | Delete | Merge | Truncate;
