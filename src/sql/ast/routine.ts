/** Syntax of the statements that define and run functions and procedures. */

import type { CreateHead, Property, Sourced } from './ddl.js';
import type { Argument, Expr, Form, Identifier, ObjectName, TypeName } from './expression.js';
import type { Query } from './query.js';
import type { Block } from './scripting.js';

export interface ParameterDefinition {
  readonly name: Identifier;
  readonly type: TypeName;
  readonly default?: Sourced<Expr>;
  readonly out: boolean;
}

export type ReturnsClause =
  | { readonly kind: 'value'; readonly type: TypeName; readonly notNull: boolean }
  | { readonly kind: 'table'; readonly columns: readonly { readonly name: Identifier; readonly type: TypeName }[] };

export interface RoutineDefinition {
  readonly parameters: readonly ParameterDefinition[];
  readonly returns: ReturnsClause;
  /** In upper case; SQL when none is written. */
  readonly language: string;
  readonly strict: boolean;
  readonly executeAs?: 'owner' | 'caller' | 'restrictedCaller';
  /** Besides those written as `NAME = value`: VOLATILITY (a string) and MEMOIZABLE. */
  readonly properties: readonly Property[];
  /** The string's content, or the text of an unquoted block. Absent when the handler is in an imported file. */
  readonly body?: string;
}

export type CreateRoutine = CreateHead &
  Form<'createRoutine', RoutineDefinition & { objectKind: 'function' | 'procedure'; aggregate: boolean }>;

export type CallProcedure = Form<
  'callProcedure',
  {
    name: ObjectName;
    args: readonly Argument[];
    /** Scripting's `INTO :variable`. */
    into?: Identifier;
    /** `WITH name AS PROCEDURE … CALL name(…)`. */
    anonymous?: RoutineDefinition & { readonly name: Identifier };
  }
>;

export type ExecuteImmediate = Form<'executeImmediate', { source: Expr; using: readonly Expr[] }>;

export type RoutineStatement = CreateRoutine | CallProcedure | ExecuteImmediate;

/** What the body of a LANGUAGE SQL function can be. */
export type FunctionBody = Expr | Query | Block;
