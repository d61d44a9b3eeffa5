/** Syntax of the statements that move files and load them. A location is a string literal or a placeholder for one. */

import type { Property } from './ddl.js';
import type { Expr, Form, Identifier, ObjectName } from './expression.js';
import type { Alias, Query } from './query.js';

type WithOptions<Kind extends string, Fields> = Form<Kind, Fields & { options: readonly Property[] }>;

/** `local` is the whole `file://` URL. */
export type TransferFiles = WithOptions<'putFiles' | 'getFiles', { local: string; location: Expr }>;

export type ListFiles = WithOptions<'listFiles' | 'removeFiles', { location: Expr }>;

/** `FROM @stage (FILE_FORMAT => f, PATTERN => p)`. */
export type StagedFiles = WithOptions<'stagedFiles', { location: Expr; alias?: Alias | undefined }>;

/** `FROM DIRECTORY(@stage)`. */
export type DirectoryTable = Form<'directory', { location: Expr; alias?: Alias | undefined }>;

/** Without a source, the table's own stage is loaded. */
export type CopyIntoTable = WithOptions<
  'copyIntoTable',
  { table: ObjectName; columns: readonly Identifier[]; source?: StagedFiles | Query | undefined }
>;

/** A table is unloaded as the query of all its columns. */
export type CopyIntoLocation = WithOptions<
  'copyIntoLocation',
  { location: Expr; query: Query; partitionBy?: Expr | undefined }
>;

export type CopyFiles = WithOptions<'copyFiles', { location: Expr; source: Expr }>;

export type ExecuteFile = Form<'executeFile', { location: Expr }>;

export type RefreshStage = Form<'refreshStage', { name: ObjectName; ifExists: boolean; options: readonly Property[] }>;

export type FileStatement =
  TransferFiles | ListFiles | CopyIntoTable | CopyIntoLocation | CopyFiles | ExecuteFile | RefreshStage;
