/** The part of `quinzee/loader` that needs nothing of Node, and so also runs inside a procedure. */

export type { CursorValue, Incremental } from './cursor.js';
export { LoadError } from './errors.js';
export type { ColumnHint, ColumnHints, Contract, ContractMode, Scd2Options, TableHints } from './hints.js';
export type { Progress } from './load.js';
export { type Pipeline, type PipelineOptions, pipeline, type RunOptions } from './pipeline.js';
export type { ColumnType } from './records/types.js';
export {
  type Context,
  type Resource,
  type ResourceOptions,
  resource,
  type Source,
  source,
  transformer,
} from './resource.js';
export type { Auth } from './rest/client.js';
export type { Paging } from './rest/paging.js';
export { type Endpoint, type RestOptions, rest } from './rest/source.js';
export { formatSummary, type LoadSummary, type TableSummary } from './summary.js';
