/** Syntax of expressions. Identifiers are already normalised: upper case unless they were quoted. */

import type { Span } from '../../errors/sql-error.js';
import type { Query } from './query.js';

export interface Node {
  readonly span: Span;
}

export interface Identifier extends Node {
  readonly name: string;
}

/** `a.b.c` (the middle part of `a..c` is empty), or `IDENTIFIER(…)` around a string, variable or bind. */
export type ObjectName =
  | (Node & { readonly kind: 'name'; readonly parts: readonly string[] })
  | (Node & { readonly kind: 'identifier'; readonly value: Expr });

export interface TypeName extends Node {
  /** Upper case with single spaces, as written: `INT`, `DOUBLE PRECISION`, `TIMESTAMP WITH TIME ZONE`. */
  readonly name: string;
  /** Length, precision and scale, or a vector's dimension. */
  readonly sizes: readonly number[];
  /** Member types of ARRAY(…), MAP(…), VECTOR(…) and, with case-preserved names, OBJECT(…). */
  readonly members?: readonly { readonly name?: string; readonly type: TypeName; readonly notNull: boolean }[];
}

export type Literal =
  | { readonly type: 'null' }
  | { readonly type: 'boolean'; readonly value: boolean }
  /** Unsigned digits as written, such as `1.50` or `1e3`. */
  | { readonly type: 'number'; readonly value: string }
  | { readonly type: 'string'; readonly value: string }
  /** The hex digits of `X'…'`. */
  | { readonly type: 'binary'; readonly value: string };

export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = ComparisonOperator | '+' | '-' | '*' | '/' | '%' | '||' | 'AND' | 'OR';

export interface OrderItem extends Node {
  readonly expr: Expr;
  readonly descending: boolean;
  readonly nulls?: 'first' | 'last';
}

export type FrameBound =
  | { readonly kind: 'unboundedPreceding' | 'currentRow' | 'unboundedFollowing' }
  | { readonly kind: 'preceding' | 'following'; readonly offset: Expr };

export interface WindowFrame extends Node {
  readonly unit: 'rows' | 'range';
  readonly start: FrameBound;
  readonly end: FrameBound;
}

export interface WindowSpec extends Node {
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly OrderItem[];
  readonly frame?: WindowFrame;
}

export interface Argument {
  /** Present in `name => value`. */
  readonly name?: string;
  readonly value: Expr;
}

/**
 * A function call. Special spellings parse to their plain form: `EXTRACT(p FROM x)` to `DATE_PART('p', x)`,
 * `POSITION(a IN b)` to `POSITION(a, b)`, `x COLLATE 'c'` to `COLLATE(x, 'c')` and bare `CURRENT_DATE` to a call.
 */
export interface Call extends Node {
  readonly kind: 'call';
  readonly name: ObjectName;
  readonly args: readonly Argument[];
  readonly distinct?: boolean;
  readonly withinGroup?: readonly OrderItem[];
  readonly nulls?: 'ignore' | 'respect';
  readonly from?: 'first' | 'last';
  readonly over?: WindowSpec;
  /** The word before a call in the MEASURES of MATCH_RECOGNIZE. */
  readonly semantics?: 'running' | 'final';
}

/** `*` or `t.*` in a select list, a call's arguments or `{*}`. */
export interface Star extends Node {
  readonly kind: 'star';
  readonly qualifier: readonly string[];
  readonly ilike?: string;
  readonly exclude?: readonly Identifier[];
  readonly replace?: readonly { readonly expr: Expr; readonly column: Identifier }[];
  readonly rename?: readonly { readonly column: Identifier; readonly alias: Identifier }[];
}

export interface Lambda extends Node {
  readonly kind: 'lambda';
  readonly params: readonly { readonly name: string; readonly type?: TypeName }[];
  readonly body: Expr;
}

export interface ColumnReference extends Node {
  readonly kind: 'column';
  readonly name: ObjectName;
  /** Followed by `(+)`. */
  readonly outer?: boolean;
}

export type Form<Kind extends string, Fields> = Node & { readonly kind: Kind } & Readonly<Fields>;

/** Parentheses leave no node. `DATE '…'` and its kin parse to casts. */
export type Expr =
  | Call
  | Star
  | Lambda
  | ColumnReference
  | Form<'literal', { literal: Literal }>
  /** `$1` or `t.$1`. */
  | Form<'position', { qualifier: readonly string[]; position: number }>
  /** `$name`. */
  | Form<'variable', { name: string }>
  /** `:name`, `:1`, or the nth `?` of the statement, whose name is `n`. */
  | Form<'bind', { name: string }>
  | Form<'unary', { operator: '+' | '-' | 'NOT' | 'PRIOR' | 'CONNECT_BY_ROOT'; operand: Expr }>
  | Form<'binary', { operator: BinaryOperator; left: Expr; right: Expr }>
  | Form<'isNull', { operand: Expr; negated: boolean }>
  | Form<'isDistinct', { left: Expr; right: Expr; negated: boolean }>
  | Form<'between', { operand: Expr; low: Expr; high: Expr; negated: boolean }>
  | Form<'inList', { operand: Expr; items: readonly Expr[]; negated: boolean }>
  | Form<'inQuery', { operand: Expr; query: Query; negated: boolean }>
  | Form<'quantified', { operator: ComparisonOperator; quantifier: 'any' | 'all'; operand: Expr; query: Query }>
  /** REGEXP parses as RLIKE. Without a quantifier there is exactly one pattern. */
  | Form<
      'like',
      {
        operator: 'LIKE' | 'ILIKE' | 'RLIKE';
        quantifier?: 'any' | 'all';
        operand: Expr;
        patterns: readonly Expr[];
        escape?: Expr;
        negated: boolean;
      }
    >
  | Form<
      'case',
      { operand?: Expr; branches: readonly { readonly when: Expr; readonly result: Expr }[]; otherwise?: Expr }
    >
  | Form<'cast', { operand: Expr; type: TypeName; lenient: boolean; fields?: 'rename' | 'add' }>
  /** One step of a path: `v:key` and `.key` (a case-preserved string literal) or `v[index]`. */
  | Form<'path', { operand: Expr; key: Expr }>
  /** `INTERVAL '3 days'`, which can only be added or subtracted. `INTERVAL '3' DAY` is a cast. */
  | Form<'interval', { text: string }>
  | Form<'array', { items: readonly Expr[] }>
  | Form<'object', { entries: readonly ({ readonly key: Expr; readonly value: Expr } | Star)[] }>
  /** `(a, b)`, with two or more items. */
  | Form<'tuple', { items: readonly Expr[] }>
  /** `** array` among a call's arguments or an IN list. */
  | Form<'spread', { operand: Expr }>
  | Form<'subquery', { query: Query }>
  | Form<'exists', { query: Query }>
  /** The keyword DEFAULT as a value in INSERT, UPDATE or MERGE. */
  | (Node & { readonly kind: 'default' });

export type ExprOf<Kind extends Expr['kind']> = Extract<Expr, { readonly kind: Kind }>;
