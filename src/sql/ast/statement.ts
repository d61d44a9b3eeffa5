/** Syntax of statements: the union of all of them, and those that concern the session or only read metadata. */

import type { AccessStatement } from './access.js';
import type { DdlStatement, ObjectKind, ObjectReference, Property } from './ddl.js';
import type { DmlStatement } from './dml.js';
import type { Expr, Form, Identifier, ObjectName } from './expression.js';
import type { FileStatement } from './files.js';
import type { PipelineStatement } from './pipelines.js';
import type { Query } from './query.js';
import type { RoutineStatement } from './routine.js';
import type { Block } from './scripting.js';

/** `USE x` without a keyword has the target `database`; its name may then have two parts. */
export type Use = Form<'use', { target: 'database' | 'schema' | 'role' | 'warehouse'; name: ObjectName }>;

/** NONE is the empty list. */
export type UseSecondaryRoles = Form<'useSecondaryRoles', { roles: 'all' | readonly ObjectName[] }>;

/** `SET a = 1` and `SET (a, b) = (1, 2)` have expressions; `SET (a, b) = (SELECT …)` has one `subquery`. */
export type SetVariables = Form<'setVariables', { names: readonly Identifier[]; values: readonly Expr[] }>;

export type UnsetVariables = Form<'unsetVariables', { names: readonly Identifier[] }>;

/** One of the two lists is empty. */
export type AlterSession = Form<'alterSession', { set: readonly Property[]; unset: readonly Identifier[] }>;

export type TransactionStatement =
  Form<'begin', { name?: Identifier }> | Form<'commit', unknown> | Form<'rollback', unknown>;

/** `IN ACCOUNT`, `IN DATABASE [d]`, `IN TABLE t` and so on. A bare `IN x` has no kind; `FOR` means the same as `IN`. */
export interface ShowScope {
  readonly objectKind?: ObjectKind | 'session';
  readonly name?: ObjectName;
}

export type Show = Form<
  'show',
  {
    /** As written, in lower case with single spaces: `tables`, `user functions`, `primary keys`, `parameters`. */
    subject: string;
    /** Present when the subject is the plural of a kind of object. */
    objectKind?: ObjectKind;
    terse: boolean;
    history: boolean;
    like?: string;
    scope?: ShowScope;
    startsWith?: string;
    rootOnly?: boolean;
    limit?: number;
    /** `LIMIT n FROM 'name'`. */
    from?: string;
  }
>;

/** `DESCRIBE x` without a kind describes a table. Properties are options such as `TYPE = COLUMNS`. */
export type Describe = Form<'describe', { object: ObjectReference; properties: readonly Property[] }>;

export type DescribeResult = Form<'describeResult', { queryId: Expr }>;

export type Explain = Form<'explain', { format: 'tabular' | 'json' | 'text'; statement: Statement }>;

/** A statement with the text that the query history shows for it. */
export interface SourcedStatement {
  readonly statement: Statement;
  readonly text: string;
}

/** Two or more statements joined by `->>`. */
export type Pipe = Form<'pipe', { steps: readonly SourcedStatement[] }>;

export type Statement =
  | Query
  | DmlStatement
  | DdlStatement
  | PipelineStatement
  | FileStatement
  | AccessStatement
  | RoutineStatement
  | Block
  | Use
  | UseSecondaryRoles
  | SetVariables
  | UnsetVariables
  | AlterSession
  | TransactionStatement
  | Show
  | Describe
  | DescribeResult
  | Explain
  | Pipe;
