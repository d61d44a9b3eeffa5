/** What the handler of a statement is given and what it returns. `statement-run.ts` supplies it. */

import type { Catalog, CatalogCommit } from '../catalog/catalog.js';
import type { Routine, Table } from '../catalog/objects.js';
import type { Resolver } from '../catalog/resolver.js';
import type { Environment, StoredResult } from '../compiler/environment.js';
import type { Typed } from '../compiler/values/typed.js';
import type { Binds, Connection, ExecuteOptions, Result, RowChanges, StatementType } from '../connection/connection.js';
import { type Rows, rowsOf } from '../connection/rows.js';
import type { Attachments } from '../engine/engine.js';
import type { Sql } from '../engine/sql.js';
import type { Expr } from '../sql/ast/expression.js';
import type { Query } from '../sql/ast/query.js';
import type { Statement } from '../sql/ast/statement.js';
import { type DataType, VARCHAR } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import type { TypedValue, Value } from '../types/value.js';
import type { Frame } from './frame.js';
import type { QueryRecord } from './history/query-log.js';
import type { Services } from './services.js';
import { commitBefore } from './transactions/implicit-commit.js';
import type { Consumption } from './transactions/offsets.js';

export interface Outcome extends StoredResult, Pick<Result, 'more'> {
  /** Rows were left out, so the result is not kept. */
  readonly isCut?: boolean;
  readonly transfer?: Result['transfer'];
  readonly statementType: StatementType;
  readonly changes?: RowChanges;
}

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { readonly kind: Kind }>;

export type Handler<S, R = Run> = (statement: S, run: R) => Outcome | Promise<Outcome>;

/** Handlers by kind of statement. Each area exports one, written as `{ … } satisfies Handlers`. */
export type Handlers<R = Run> = { readonly [Kind in Statement['kind']]?: Handler<StatementOf<Kind>, R> };

/** Replaces how the compiler looks up `:name`, bare variable names or objects. */
export type Lookups = Partial<Pick<Environment, 'bind' | 'local' | 'resolver' | 'simulated'>>;

export type { CatalogCommit };

/** The means to compile and compute in one frame. */
export interface Evaluator {
  readonly frame: Frame;
  /** Finds objects from the frame's current namespace, with its rights. */
  readonly resolver: Resolver;
  /** For work that cannot prefetch, such as resolving a name or a type. Bind expressions inside `compile`. */
  readonly env: Environment;
  readonly parameters: SessionParameters;
  /** Aborts, with the SqlError as its reason, when the statement is cancelled or times out. */
  readonly signal: AbortSignal;
  /** The statement on whose behalf the work is done. */
  readonly record: QueryRecord;
  /** The streams that have been compiled into queries here, by id. */
  readonly streamsRead: Map<number, Consumption>;
  /** The callbacks and relations of what is compiled here. */
  attached(): Attachments;
  /** Names a file that the engine may read, and that is removed with the rest. */
  scratchPath(): string;
  /** Registers what to do once nothing compiled here will run again. */
  onRelease(cleanUp: () => void): void;
  /** Calls `build`, and again after each `env.prefetch` that needed a query run. */
  compile<T>(build: (env: Environment) => T, lookups?: Lookups): Promise<T>;
  /** Runs compiled SQL, with the callbacks and relations that compiling it registered. */
  query(query: Sql, types: readonly DataType[]): Promise<Rows>;
  /** Compiles a query and, unless the statement is only described, runs it. */
  select(query: Query, lookups?: Lookups): Promise<Outcome>;
  /** Computes bound expressions. Constants never reach the engine. */
  compute(values: readonly Typed[]): Promise<Value[]>;
  /** Computes expressions, each cast to its entry in `types` if it has one. */
  evaluate(exprs: readonly Expr[], lookups?: Lookups, types?: readonly (DataType | undefined)[]): Promise<TypedValue[]>;
}

export interface NestedOptions extends ExecuteOptions {
  readonly lookups?: Lookups;
  readonly queryId?: string | undefined;
  /** Parameters that replace the session's for this statement. */
  readonly overrides?: Partial<SessionParameters> | undefined;
}

/** The inside of a procedure or block. Each statement run here gets its own query id, with the caller as parent. */
export interface Nested extends Connection, Evaluator {
  execute(text: string, options?: NestedOptions): Promise<Result>;
  /** As `execute`, for a statement that is already parsed; `text` is what the query history shows. */
  executeParsed(statement: Statement, text: string, options?: NestedOptions): Promise<Result>;
}

/** Whose rights a procedure's body has. Owner's rights take the role and the namespace from `routine`. */
export type Callee =
  { readonly routine: Routine; readonly readOnly?: boolean } | 'anonymous procedure' | 'block' | 'statement';

export interface Run extends Evaluator {
  readonly queryId: string;
  readonly text: string;
  readonly binds: Binds;
  /** One set of binds for each row of an array-bound statement. */
  readonly batch: readonly Binds[] | undefined;
  readonly services: Services;
  readonly catalog: Catalog;
  /** The handler must return its columns and change nothing. */
  readonly describeOnly: boolean;
  /**
   * Waits for the open transactions that have changed these tables, and keeps writers out until the statement ends.
   * Call it before altering, dropping, replacing or swapping a table.
   */
  lockTables(tables: readonly Table[]): Promise<void>;
  /** As `compile`, once no other transaction can consume the streams that it reads. */
  compileToConsume<T>(build: (env: Environment) => T): Promise<T>;
  /** Moves the offsets of the streams that were read: with the open transaction's COMMIT, or else now. */
  consumeStreams(): Promise<void>;
  /** Commits a change to the catalog. No change that bears on it comes between the call of `plan` and its `apply`. */
  commit(plan: () => CatalogCommit): Promise<void>;
  /** Runs a handler as far as its first `commit`, and returns what it would have committed. */
  rehearse(handle: (run: Run) => unknown): Promise<CatalogCommit | undefined>;
  /** The statement, for `commit`, that fills a new table from a SELECT of all its columns in order. */
  fill(table: Table, select: Sql): Sql;
  /**
   * Runs a body in a frame of its own. A procedure or block gets its own transaction scope, which must end with
   * none open; the lone statement of an EXECUTE IMMEDIATE shares its caller's.
   */
  enter<T>(callee: Callee, body: (nested: Nested) => Promise<T>): Promise<T>;
}

export const EXECUTED = 'Statement executed successfully.';

/** The one-cell result of a statement that returns no data. */
export const status = (message = EXECUTED, statementType: StatementType = 'ddl'): Outcome => ({
  statementType,
  columns: [{ name: 'status', type: VARCHAR, nullable: true }],
  rows: rowsOf([[message]], 1),
});

/** Marks a handler as DDL: it is not called when only described, and the open transaction commits first. */
export const ddl =
  <S extends Statement>(handler: Handler<S>): Handler<S> =>
  async (statement, run) => {
    if (run.describeOnly) return status();
    await commitBefore(statement, run, (rehearsal) => handler(statement, rehearsal));
    return handler(statement, run);
  };
