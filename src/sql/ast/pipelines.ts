/** Syntax of streams, tasks, dynamic tables and pipes. Their SET, UNSET, RENAME and DROP are those of any object. */

import type { CreateHead, ObjectReference, Property, Sourced } from './ddl.js';
import type { Expr, Form, ObjectName } from './expression.js';
import type { PointInTime, Query } from './query.js';
import type { Statement } from './statement.js';
import type { ColumnDefinition } from './table.js';

export type CreateStream = CreateHead & Form<'createStream', { source: ObjectReference; at?: PointInTime }>;

export type CreateTask = CreateHead &
  Form<'createTask', { after: readonly ObjectName[]; condition?: Sourced<Expr>; body: Sourced<Statement> }>;

export type CreateDynamicTable = CreateHead &
  Form<'createDynamicTable', { columns: readonly ColumnDefinition[]; query: Sourced<Query> }>;

export type CreatePipe = CreateHead & Form<'createPipe', { copy: Sourced<Statement> }>;

export type TaskAction =
  | { readonly kind: 'suspend' | 'resume' }
  | { readonly kind: 'addAfter' | 'removeAfter'; readonly tasks: readonly ObjectName[] }
  | { readonly kind: 'body'; readonly body: Sourced<Statement> }
  /** REMOVE WHEN has no condition. */
  | { readonly kind: 'condition'; readonly condition?: Sourced<Expr> };

interface Altering {
  readonly object: ObjectReference;
  readonly ifExists: boolean;
}

export type AlterTask = Form<'alterTask', Altering & { action: TaskAction }>;

export type AlterDynamicTable = Form<'alterDynamicTable', Altering & { action: 'suspend' | 'resume' | 'refresh' }>;

/** Its properties are PREFIX and MODIFIED_AFTER. */
export type RefreshPipe = Form<'refreshPipe', Altering & { properties: readonly Property[] }>;

export type ExecuteTask = Form<'executeTask', { object: ObjectReference; retry: boolean; config?: Expr }>;

export type PipelineStatement =
  | CreateStream
  | CreateTask
  | CreateDynamicTable
  | CreatePipe
  | AlterTask
  | AlterDynamicTable
  | RefreshPipe
  | ExecuteTask;
