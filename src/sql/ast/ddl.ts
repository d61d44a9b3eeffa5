/** Syntax of CREATE, ALTER, DROP, UNDROP and COMMENT, written once for every kind of object. */

import type { Expr, Form, Identifier, Node, ObjectName, TypeName } from './expression.js';
import type { PointInTime, Query } from './query.js';
import type { ColumnDefinition, Constraint, RowAccessUse, TableAction, TagAction, TagSetting } from './table.js';

/** Kinds that the parser knows. It refuses Snowflake's other kinds by name. */
export type ObjectKind =
  | 'account'
  | 'database'
  | 'schema'
  | 'table'
  | 'view'
  | 'materializedView'
  | 'sequence'
  | 'function'
  | 'procedure'
  | 'warehouse'
  | 'user'
  | 'role'
  | 'databaseRole'
  | 'networkRule'
  | 'secret'
  | 'tag'
  | 'integration'
  | 'maskingPolicy'
  | 'rowAccessPolicy'
  | 'stage'
  | 'fileFormat'
  | 'dynamicTable'
  | 'pipe'
  | 'stream'
  | 'task';

export interface ObjectReference extends Node {
  readonly objectKind: ObjectKind;
  readonly name: ObjectName;
  /** The argument types of a function or procedure, when they are written. */
  readonly signature?: readonly TypeName[];
}

/** A node that the catalog stores as text, with that text. */
export interface Sourced<T> {
  readonly node: T;
  readonly text: string;
}

export type PropertySyntax =
  | { readonly kind: 'string'; readonly value: string }
  /** With its sign, as written. */
  | { readonly kind: 'number'; readonly value: string }
  | { readonly kind: 'boolean'; readonly value: boolean }
  /** A bare word such as XSMALL, NULL or NONE, or a dotted name. */
  | { readonly kind: 'name'; readonly parts: readonly string[] }
  /** `$variable`, `:bind`, `?` or `IDENTIFIER(…)`, given as the expression that yields the value. */
  | { readonly kind: 'expr'; readonly expr: Expr }
  | { readonly kind: 'list'; readonly items: readonly PropertySyntax[] }
  | { readonly kind: 'properties'; readonly properties: readonly Property[] };

/**
 * `NAME = value`. Other spellings parse to this too: `COMMENT 'x'`; a sequence's `START WITH 1`, `INCREMENT BY 1` and
 * ORDER or NOORDER (START, INCREMENT, ORDER = boolean); `WITH MANAGED ACCESS` (MANAGED_ACCESS = true); `SET SECURE`
 * (SECURE = true); and `CLUSTER BY (a, b)` (CLUSTER_BY = the string `a, b`).
 */
export interface Property extends Node {
  readonly name: string;
  readonly value: PropertySyntax;
}

/** What every CREATE has. */
export interface CreateHead extends Node {
  readonly name: ObjectName;
  /** What to do if the name is taken: OR REPLACE, OR ALTER, IF NOT EXISTS, or none of them. */
  readonly existing: 'replace' | 'alter' | 'keep' | 'fail';
  /** TEMP, LOCAL TEMPORARY, VOLATILE and the like are all `temporary`. */
  readonly lifetime: 'permanent' | 'transient' | 'temporary';
  readonly secure: boolean;
  readonly copyGrants: boolean;
  readonly tags?: readonly TagSetting[];
  readonly properties: readonly Property[];
}

type Create<Kind extends string, Fields> = CreateHead & Form<Kind, Fields>;

/** A database, schema, sequence, warehouse, user or role; or a clone of any kind of object, tables included. */
export type CreateObject = Create<
  'createObject',
  {
    objectKind: ObjectKind;
    clone?: { readonly source: ObjectName; readonly at?: PointInTime; readonly withStages: boolean };
  }
>;

export type CreateTable = Create<
  'createTable',
  {
    columns: readonly ColumnDefinition[];
    /** Inline constraints are here too, naming their column. */
    constraints: readonly Constraint[];
    rowAccess?: RowAccessUse;
    like?: ObjectName;
    /** USING TEMPLATE. */
    template?: Query;
    query?: Query;
  }
>;

/** Its columns have only names, comments and masking policies. */
export type CreateView = Create<
  'createView',
  {
    materialized: boolean;
    recursive: boolean;
    columns: readonly ColumnDefinition[];
    rowAccess?: RowAccessUse;
    query: Sourced<Query>;
  }
>;

export type CreatePolicy = Create<
  'createPolicy',
  {
    objectKind: 'maskingPolicy' | 'rowAccessPolicy';
    parameters: readonly { readonly name: Identifier; readonly type: TypeName }[];
    returns: TypeName;
    body: Sourced<Expr>;
  }
>;

/** `ENABLE MANAGED ACCESS` and `DROP CLUSTERING KEY` parse to `set` and `unset` of the properties named above. */
export type AlterAction =
  | Form<'rename', { to: ObjectName }>
  | Form<'swap', { other: ObjectName }>
  | Form<'set', { properties: readonly Property[] }>
  | Form<'unset', { names: readonly Identifier[] }>
  /** `lenient` is a warehouse's `RESUME IF SUSPENDED`. */
  | Form<'suspend' | 'resume', { lenient: boolean }>
  /** `SUSPEND RECLUSTER` and `RESUME RECLUSTER`. */
  | Form<'recluster', { suspended: boolean }>
  | Form<'abortQueries', unknown>
  /** A tag's `ADD ALLOWED_VALUES` and `DROP ALLOWED_VALUES`. */
  | Form<'allowedValues', { adds: boolean; values: readonly string[] }>
  /** A policy's `SET BODY -> …`. */
  | Form<'setBody', { body: Sourced<Expr> }>
  | Form<'executeAs', { rights: 'owner' | 'caller' | 'restrictedCaller' }>
  /** A user's programmatic access tokens. */
  | Form<
      'token',
      {
        verb: 'ADD' | 'REMOVE' | 'ROTATE' | 'MODIFY';
        name: Identifier;
        ifExists: boolean;
        properties: readonly Property[];
        /** MODIFY's RENAME TO and UNSET. */
        to?: Identifier;
        unset: readonly Identifier[];
      }
    >
  | TagAction
  | TableAction;

/**
 * Lists such as `ADD a INT, b INT` or `ALTER a SET NOT NULL, b DROP DEFAULT` give several actions. A name of no parts
 * means the account, or the session's current user, warehouse, database or schema.
 */
export type Alter = Form<'alter', { object: ObjectReference; ifExists: boolean; actions: readonly AlterAction[] }>;

export type Drop = Form<'drop', { object: ObjectReference; ifExists: boolean; behavior?: 'cascade' | 'restrict' }>;

export type Undrop = Form<'undrop', { object: ObjectReference }>;

/** COMMENT ON COLUMN has the column's table as its object. */
export type Comment = Form<
  'comment',
  { object: ObjectReference; column?: Identifier; ifExists: boolean; text: string }
>;

export type DdlStatement = CreateObject | CreateTable | CreateView | CreatePolicy | Alter | Drop | Undrop | Comment;
