/** Syntax of columns and constraints, and of the changes that ALTER TABLE and ALTER VIEW make to them. */

import type { Sourced } from './ddl.js';
import type { Expr, Form, Identifier, Node, ObjectName, TypeName } from './expression.js';

export interface MaskingUse extends Node {
  readonly policy: ObjectName;
  readonly using: readonly Identifier[];
}

export interface RowAccessUse extends Node {
  readonly policy: ObjectName;
  readonly on: readonly Identifier[];
}

/** UNSET TAG gives no value. */
export interface TagSetting {
  readonly tag: ObjectName;
  readonly value?: string;
}

/** SET TAG or UNSET TAG, on any kind of object or on a column. */
export type TagAction = Form<'tags', { column?: Identifier; settings: readonly TagSetting[] }>;

/** AUTOINCREMENT or IDENTITY. */
export interface Identity {
  readonly start: bigint;
  readonly increment: bigint;
  readonly ordered?: boolean;
}

export interface ColumnDefinition extends Node {
  readonly name: Identifier;
  /** Absent in a view's column list, and possibly in that of CREATE TABLE … AS. */
  readonly type?: TypeName;
  readonly notNull: boolean;
  readonly collation?: string;
  readonly default?: Sourced<Expr>;
  readonly identity?: Identity;
  readonly comment?: string;
  readonly masking?: MaskingUse;
  readonly tags?: readonly TagSetting[];
}

export type ConstraintType = 'primaryKey' | 'unique' | 'foreignKey';

export interface Constraint extends Node {
  readonly type: ConstraintType;
  readonly name?: Identifier;
  readonly columns: readonly Identifier[];
  /** No columns means the primary key. */
  readonly references?: { readonly table: ObjectName; readonly columns: readonly Identifier[] };
  /** In upper case as written: `RELY`, `NOT ENFORCED`, `ON DELETE CASCADE`, `MATCH FULL`. */
  readonly options: readonly string[];
  readonly comment?: string;
}

/** `CONSTRAINT name`, `PRIMARY KEY`, `UNIQUE (a)` or `FOREIGN KEY (a)`. */
export type ConstraintReference =
  { readonly name: Identifier } | { readonly type: ConstraintType; readonly columns: readonly Identifier[] };

export type ColumnChange =
  | { readonly kind: 'type'; readonly type: TypeName; readonly collation?: string }
  | { readonly kind: 'nullable'; readonly nullable: boolean }
  /** The fields below are absent for DROP and UNSET. */
  | { readonly kind: 'default'; readonly default?: Sourced<Expr> }
  | { readonly kind: 'comment'; readonly comment?: string }
  | { readonly kind: 'masking'; readonly masking?: MaskingUse; readonly force: boolean };

export type TableAction =
  /** The column's inline constraints follow as `addConstraint`. */
  | Form<'addColumn', { column: ColumnDefinition; ifNotExists: boolean }>
  | Form<'dropColumn', { column: Identifier; ifExists: boolean }>
  | Form<'renameColumn', { column: Identifier; to: Identifier }>
  | Form<'alterColumn', { column: Identifier; change: ColumnChange }>
  | Form<'addConstraint', { constraint: Constraint }>
  | Form<'dropConstraint', { constraint: ConstraintReference; behavior?: 'cascade' | 'restrict' }>
  | Form<'renameConstraint', { name: Identifier; to: Identifier }>
  | Form<'alterConstraint', { constraint: ConstraintReference; options: readonly string[] }>
  | Form<'addRowAccess', { use: RowAccessUse }>
  /** Without a policy: DROP ALL ROW ACCESS POLICIES. */
  | Form<'dropRowAccess', { policy?: ObjectName }>;
