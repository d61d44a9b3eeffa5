/** What the catalog records about each object. Records are immutable plain data, stored as JSON. */

import type { DataType, Field } from '../types/data-type.js';
import type { AccessToken } from './access-tokens.js';
import type { CallerGrant } from './caller-grants.js';
import type { CloneGuard, Provenance } from './clone-guards.js';
import type { ExternalAccessObject } from './external-access.js';
import type { Derivation, Pipe, Stream, Task } from './pipelines.js';
import type { Policy, PolicyUse } from './policies.js';
import type { Tag, TagUse } from './tags.js';

export type PropertyValue = string | number | boolean | readonly PropertyValue[] | Properties;

export interface Properties {
  readonly [name: string]: PropertyValue;
}

/** A role is granted by giving USAGE on it, to another role or to a user. */
export interface Grant {
  readonly privilege: string;
  /** The id of a role, database role or user. */
  readonly grantee: number;
  readonly grantor: number;
  readonly grantOption: boolean;
  readonly createdAt: number;
}

export interface FutureGrant extends Grant {
  /** The type of object that it covers, as SQL spells it. */
  readonly on: string;
}

export interface ObjectBase extends Provenance {
  /** Unique for all time; physical names derive from it. */
  readonly id: number;
  /** The id of the schema, database or account that holds the object. */
  readonly parent: number;
  readonly name: string;
  /** The id of the owning role. */
  readonly owner: number;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  readonly alteredAt: number;
  /** Set while the object is dropped but can still be restored. Its contents are hidden with it, not marked. */
  readonly droppedAt?: number;
  /** The session to which a temporary object belongs. */
  readonly session?: number;
  /** COMMENT and the other `NAME = value` options, by upper-case name. */
  readonly properties: Properties;
  /** Privileges on this object, ownership aside. */
  readonly grants: readonly Grant[];
  readonly callerGrants?: readonly CallerGrant[];
  readonly tags?: readonly TagUse[];
}

/** Its properties are the account's parameters. */
export interface Account extends ObjectBase {
  readonly kind: 'account';
}

interface Container extends ObjectBase {
  readonly transient?: boolean;
  readonly futureGrants?: readonly FutureGrant[];
  readonly guard?: CloneGuard | undefined;
}

export interface Database extends Container {
  readonly kind: 'database';
}

export interface Schema extends Container {
  readonly kind: 'schema';
  /** WITH MANAGED ACCESS: the schema's owner, not each object's, decides on grants. */
  readonly managed?: boolean;
}

export interface Warehouse extends ObjectBase {
  readonly kind: 'warehouse';
  readonly suspended?: boolean;
}

export interface Role extends ObjectBase {
  readonly kind: 'role';
}

export interface DatabaseRole extends ObjectBase {
  readonly kind: 'databaseRole';
}

/** LOGIN_NAME, DEFAULT_ROLE, DISABLED and the user's session parameters are among its properties. */
export interface User extends ObjectBase {
  readonly kind: 'user';
  readonly passwordHash?: string;
  readonly tokens?: readonly AccessToken[];
}

export interface TableColumn {
  /** Unique within its table. */
  readonly id: number;
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
  /** The DEFAULT expression, as Snowflake SQL. */
  readonly default?: string;
  /** The id of the sequence behind AUTOINCREMENT or `DEFAULT s.NEXTVAL`. */
  readonly sequence?: number;
  /** The type's name as it was declared, such as BIGINT. */
  readonly typeAlias?: string;
  /** The default was given to existing rows by ADD COLUMN, so it cannot be dropped. */
  readonly backfilled?: boolean;
  readonly comment?: string;
}

/** Recorded and shown; as on Snowflake, not enforced. */
export interface Constraint {
  readonly type: 'PRIMARY KEY' | 'UNIQUE' | 'FOREIGN KEY';
  readonly name: string;
  /** Column ids. */
  readonly columns: readonly number[];
  readonly references?: {
    readonly table: number;
    readonly columns: readonly number[];
  };
  readonly rely: boolean;
  readonly comment?: string;
  readonly createdAt: number;
}

/** Physically, a table is its hidden row id followed by these columns, in this order. */
export interface Table extends ObjectBase {
  readonly kind: 'table';
  readonly columns: readonly TableColumn[];
  /** The highest column id ever used, so that a dropped column's id is not given out again. */
  readonly lastColumnId: number;
  readonly constraints: readonly Constraint[];
  readonly dynamic?: Derivation;
  readonly policies?: readonly PolicyUse[];
  readonly transient?: boolean;
}

export interface View extends ObjectBase {
  readonly kind: 'view';
  /** The defining query, as Snowflake SQL. */
  readonly query: string;
  /** The whole CREATE statement, as it was written. */
  readonly text: string;
  readonly columns: readonly (Field & { readonly nullable: boolean; readonly comment?: string })[];
  readonly secure?: boolean;
  readonly policies?: readonly PolicyUse[];
  /** A materialized view always agrees with its table, so it is expanded like any other. */
  readonly materialized?: boolean;
}

/**
 * Its nth value, from 0, is `base + n * increment`; the engine holds n. Numbers are text, since they may need 64 bits.
 * The sequence behind an identity column has the table for its parent.
 */
export interface Sequence extends ObjectBase {
  readonly kind: 'sequence';
  readonly start: string;
  readonly base: string;
  readonly increment: string;
  readonly ordered: boolean;
}

export interface RoutineParameter extends Field {
  /** The DEFAULT expression, as Snowflake SQL. */
  readonly default?: string;
  readonly out?: boolean;
}

/** One of IMPORTS, as it was found at creation. */
export interface RoutineImport {
  readonly text: string;
  /** The id of the stage, table or user that holds it, or an external stage's URL. */
  readonly stage: number | string;
  readonly path: string;
  /** The SHA-256 of its content. */
  readonly digest: string;
}

/** A function or procedure. HANDLER, RUNTIME_VERSION, PACKAGES and the like are among its properties. */
export interface Routine extends ObjectBase {
  readonly kind: 'function' | 'procedure';
  readonly parameters: readonly RoutineParameter[];
  readonly returns:
    | { readonly kind: 'value'; readonly type: DataType; readonly nullable: boolean }
    | { readonly kind: 'table'; readonly columns: readonly Field[] };
  /** `scripting` is LANGUAGE SQL with a block for a body; `sql` has an expression or a query. */
  readonly language: 'sql' | 'scripting' | 'python' | 'javascript';
  readonly body: string;
  /** RETURNS NULL ON NULL INPUT. */
  readonly strict: boolean;
  readonly executeAs: 'owner' | 'caller' | 'restrictedCaller';
  /** An account administrator created it, outside anyone else's procedure, so it may run where there is no sandbox. */
  readonly trusted?: boolean;
  readonly imports?: readonly RoutineImport[];
  readonly secure?: boolean;
}

/** URL, FILE_FORMAT, COPY_OPTIONS and DIRECTORY are among its properties. */
export interface Stage extends ObjectBase {
  readonly kind: 'stage';
  /** Its files at the last REFRESH. */
  readonly directory?: readonly DirectoryEntry[];
}

export interface DirectoryEntry {
  /** Within its stage. */
  readonly path: string;
  readonly size: number;
  readonly md5: string;
  /** Milliseconds since 1970. */
  readonly modifiedAt: number;
}

/** Its properties are TYPE and the options that were given. */
export interface FileFormat extends ObjectBase {
  readonly kind: 'fileFormat';
}

export type CatalogObject =
  | Account
  | Database
  | Schema
  | Warehouse
  | Role
  | DatabaseRole
  | User
  | Table
  | View
  | Sequence
  | ExternalAccessObject
  | Routine
  | Stream
  | Task
  | Pipe
  | Policy
  | Tag
  | Stage
  | FileFormat;

export type ObjectKind = CatalogObject['kind'];

export type ObjectOf<Kind extends ObjectKind> = CatalogObject & { readonly kind: Kind };

/** What is particular to a new object; the catalog adds the rest. */
export type Definition<T extends CatalogObject = CatalogObject> = T extends unknown
  ? Omit<T, keyof ObjectBase> & Partial<Pick<ObjectBase, 'properties' | 'tags'>>
  : never;

/** The account's id. As an owner or grantor it stands for the system. */
export const ACCOUNT = 0;

export const INFORMATION_SCHEMA = 'INFORMATION_SCHEMA';

export const isInformationSchema = (object: CatalogObject): boolean =>
  object.kind === 'schema' && object.name === INFORMATION_SCHEMA;

export const isRoutine = (object: CatalogObject): object is Routine =>
  object.kind === 'function' || object.kind === 'procedure';

export const isRole = (object: CatalogObject): object is Role | DatabaseRole =>
  object.kind === 'role' || object.kind === 'databaseRole';

export function textProperty({ properties }: ObjectBase, name: string): string | null {
  const value = properties[name];
  return value === undefined ? null : String(value);
}

export const loginName = (user: User): string => (textProperty(user, 'LOGIN_NAME') ?? user.name).toUpperCase();

/** A table function's columns, or the one value of any other routine. */
export const resultFields = ({ name, returns }: Routine): readonly Field[] =>
  returns.kind === 'table' ? returns.columns : [{ name, type: returns.type }];
