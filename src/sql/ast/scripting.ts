/** Syntax of Snowflake Scripting. */

import type { Expr, Form, Identifier, Node, TypeName } from './expression.js';
import type { ParameterDefinition, ReturnsClause } from './routine.js';
import type { SourcedStatement } from './statement.js';

/** A statement whose result is assigned: `(statement)` or `ASYNC (statement)`. */
export type ResultSource = Form<'resultSource', SourcedStatement & { async: boolean }>;

export type Declaration =
  | Form<'declareVariable', { name: Identifier; type?: TypeName; value?: ResultSource | Expr }>
  | Form<'declareResultSet', { name: Identifier; value?: ResultSource | Expr }>
  /** A cursor reads a query, or the RESULTSET of that name. */
  | Form<'declareCursor', { name: Identifier; source: SourcedStatement | Identifier }>
  | Form<
      'declareProcedure',
      { name: Identifier; parameters: readonly ParameterDefinition[]; returns: ReturnsClause; body: Block }
    >
  | Form<'declareException', { name: Identifier; code?: number; message?: string }>;

export interface ExceptionHandler extends Node {
  /** Declared exceptions, STATEMENT_ERROR, EXPRESSION_ERROR or OTHER. */
  readonly exceptions: readonly Identifier[];
  readonly continues: boolean;
  readonly body: readonly Step[];
}

export type Block = Form<
  'block',
  { declarations: readonly Declaration[]; body: readonly Step[]; handlers: readonly ExceptionHandler[] }
>;

export type LoopControl =
  | { readonly kind: 'forever' }
  | { readonly kind: 'while' | 'until'; readonly condition: Expr }
  | {
      readonly kind: 'range';
      readonly counter: Identifier;
      readonly low: Expr;
      readonly high: Expr;
      readonly reverse: boolean;
    }
  | { readonly kind: 'rows'; readonly row: Identifier; readonly source: Identifier };

export type Step =
  | Block
  /** LET. */
  | Declaration
  | Form<'sql', SourcedStatement>
  | Form<'assign', { name: Identifier; value: ResultSource | Expr }>
  /** IF and both forms of CASE. */
  | Form<
      'branch',
      {
        operand?: Expr;
        branches: readonly { readonly when: Expr; readonly body: readonly Step[] }[];
        otherwise: readonly Step[];
      }
    >
  | Form<'loop', { control: LoopControl; body: readonly Step[]; label?: string }>
  | Form<'break' | 'continue', { label?: Identifier }>
  | Form<'return', { value?: Expr }>
  /** `RETURN TABLE(resultset)` or `RETURN TABLE(RESULTSET_FROM_CURSOR(cursor))`. */
  | Form<'returnTable', { name: Identifier }>
  | Form<'raise', { exception?: Identifier }>
  | Form<'open', { cursor: Identifier; using: readonly Expr[] }>
  | Form<'fetch', { cursor: Identifier; into: readonly Identifier[] }>
  | Form<'close', { cursor: Identifier }>
  | Form<'async', SourcedStatement>
  /** Without a name: AWAIT ALL. */
  | Form<'await', { name?: Identifier }>
  | Form<'cancel', { name: Identifier }>
  /** A call such as `SYSTEM$LOG(…)`, run for its effect. */
  | Form<'evaluate', { value: Expr }>
  | Form<'null', unknown>;

export type StepOf<Kind extends Step['kind']> = Step & { readonly kind: Kind };

/** A place that a script has reached: the step at this offset, or the nth arm of its IF, CASE or EXCEPTION section. */
export interface Waypoint {
  readonly start: number;
  readonly arm?: number;
}
