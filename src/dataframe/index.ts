/** All of the DataFrame API that also works inside a procedure. */

export { SqlError } from '../errors/sql-error.js';
export type { CollectOptions, Page, RunOptions } from './actions.js';
export * from './builtins/index.js';
export { callFunction } from './calls.js';
export { Column, col, decimal, lit, not } from './column.js';
export { DataFrame } from './dataframe.js';
export { DataFrameError } from './errors.js';
export type { GroupedFrame } from './grouped.js';
export {
  type Procedure,
  type Routine,
  type ScalarFunction,
  sproc,
  type TableFunction,
  udf,
  udtf,
} from './routines/definition.js';
export { type Task, task } from './routines/task.js';
export { Session, type Tables } from './session.js';
export { sqlExpr } from './sql-expr.js';
export { type MergeClause, Table } from './table.js';
export { flatten, type TableFunctionCall, tableFunction } from './table-functions.js';
export type { JoinType } from './typing.js';
export type { Input } from './values/literals.js';
export { type Native, type Numeric, PreciseDate, type Row } from './values/native.js';
export { when } from './when.js';
export { Window, type WindowSpec } from './window.js';
export type { SaveMode, SaveOptions } from './writer.js';
