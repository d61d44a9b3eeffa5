/**
 * What a script needs from the warehouse, and how it waits for it. Scripts run as generators that yield promises, so
 * that one interpreter serves procedures, which wait, and functions, which run inside a query and only pause.
 */

import type { Binds, Result } from '../connection/connection.js';
import type { Expr, TypeName } from '../sql/ast/expression.js';
import type { SourcedStatement } from '../sql/ast/statement.js';
import type { DataType } from '../types/data-type.js';
import type { TypedValue } from '../types/value.js';

/** How the names in an expression or a statement find a script's variables. */
export interface Variables {
  /** `:name`. */
  bind(name: string): TypedValue | undefined;
  /** A bare `name`, or `row.field`. */
  local(parts: readonly string[]): TypedValue | undefined;
}

export interface StatementResult extends Result {
  /** After a CALL, the values of OUT parameters by the names of the variables that were passed for them. */
  readonly outputs?: Binds;
}

export interface ScriptHost {
  /** Once this aborts, no handler catches anything. */
  readonly signal: AbortSignal;
  /** The values of `?` and `:1`, which come with the block. */
  readonly binds: Binds;
  resolveType(name: TypeName): DataType;
  evaluate(expr: Expr, variables: Variables, type?: DataType): TypedValue | Promise<TypedValue>;
  execute(statement: SourcedStatement, variables: Variables, signal?: AbortSignal): Promise<StatementResult>;
  log(level: string, message: string): void;
  /** Called regularly by loops, to let other work run or to stop the script. */
  pause(): void | Promise<void>;
}

export type Task<T> = Generator<Promise<unknown>, T, unknown>;

export function* wait<T>(value: T | Promise<T>): Task<T> {
  return value instanceof Promise ? ((yield value) as T) : value;
}

export async function complete<T>(task: Task<T>): Promise<T> {
  let state = task.next();
  while (!state.done) {
    state = await state.value.then(
      (value) => task.next(value),
      (error) => task.throw(error),
    );
  }
  return state.value;
}
