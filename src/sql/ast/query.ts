/** Syntax of queries. */

import type { Argument, Call, Expr, Identifier, Node, ObjectName, OrderItem, Star } from './expression.js';
import type { DirectoryTable, StagedFiles } from './files.js';
import type { MatchRecognize } from './row-pattern.js';

export interface Query extends Node {
  readonly kind: 'query';
  readonly ctes: readonly Cte[];
  readonly body: QueryBody;
  readonly orderBy: readonly OrderItem[];
  /** `ORDER BY ALL`, in place of items. */
  readonly orderByAll?: Pick<OrderItem, 'descending' | 'nulls'>;
  /** From LIMIT, FETCH or TOP. */
  readonly limit?: Expr;
  readonly offset?: Expr;
}

/** The keyword RECURSIVE is optional in Snowflake, so a CTE is recursive when it names itself. */
export interface Cte extends Node {
  readonly name: Identifier;
  readonly columns: readonly Identifier[];
  readonly query: Query;
}

export type QueryBody = Select | SetOperation | Values | Query;

export interface SetOperation extends Node {
  readonly kind: 'setOperation';
  readonly operator: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  readonly byName: boolean;
  readonly left: QueryBody;
  readonly right: QueryBody;
}

export interface Values extends Node {
  readonly kind: 'values';
  readonly rows: readonly (readonly Expr[])[];
}

export interface SelectExpression extends Node {
  readonly kind: 'item';
  readonly expr: Expr;
  readonly alias?: Identifier;
  /** What Snowflake calls the column when it has no alias: the expression's text in upper case. */
  readonly label: string;
}

export type GroupingElement =
  | { readonly kind: 'expr'; readonly expr: Expr }
  | { readonly kind: 'rollup' | 'cube' | 'sets'; readonly sets: readonly (readonly Expr[])[] };

export interface Select extends Node {
  readonly kind: 'select';
  readonly distinct: boolean;
  readonly items: readonly (SelectExpression | Star)[];
  /** Scripting's `SELECT … INTO :a, :b`. */
  readonly into?: readonly Identifier[];
  /** The comma-separated items. */
  readonly from: readonly TableExpr[];
  readonly where?: Expr;
  readonly hierarchy?: { readonly startWith?: Expr; readonly connectBy: Expr };
  readonly groupBy?: readonly GroupingElement[] | 'all';
  readonly having?: Expr;
  /** Its span starts at the keyword, where Snowflake reports a fault of the whole clause. */
  readonly qualify?: Expr;
}

export interface Alias extends Node {
  readonly name: string;
  readonly columns: readonly Identifier[];
}

/** `AT (OFFSET => -60)` or `BEFORE (STATEMENT => '…')`. */
export interface PointInTime extends Node {
  readonly before: boolean;
  readonly argument: Argument;
}

/** `CHANGES (INFORMATION => …)`, which starts at its table's AT or BEFORE. */
export interface Changes extends Node {
  readonly appendOnly: boolean;
  readonly end?: PointInTime;
}

/** Also `TABLE('name')` and `TABLE($name)`, whose name is an IDENTIFIER. */
export interface TableReference extends Node {
  readonly kind: 'table';
  readonly name: ObjectName;
  readonly at?: PointInTime;
  readonly changes?: Changes;
  readonly alias?: Alias;
}

export interface Join extends Node {
  readonly kind: 'join';
  readonly type: 'inner' | 'left' | 'right' | 'full' | 'cross' | 'asof';
  readonly natural: boolean;
  readonly left: TableExpr;
  readonly right: TableExpr;
  readonly matchCondition?: Expr;
  readonly on?: Expr;
  readonly using?: readonly Identifier[];
}

export interface Pivot extends Node {
  readonly kind: 'pivot';
  readonly source: TableExpr;
  readonly aggregate: Call;
  readonly aggregateAlias?: Identifier;
  readonly column: Identifier;
  readonly values:
    | { readonly kind: 'list'; readonly items: readonly SelectExpression[] }
    | { readonly kind: 'any'; readonly orderBy: readonly OrderItem[] }
    | Query;
  readonly defaultOnNull?: Expr;
  readonly alias?: Alias;
}

export interface Unpivot extends Node {
  readonly kind: 'unpivot';
  readonly source: TableExpr;
  readonly includeNulls: boolean;
  readonly valueColumn: Identifier;
  readonly nameColumn: Identifier;
  readonly columns: readonly { readonly column: Identifier; readonly alias?: Identifier }[];
  readonly alias?: Alias;
}

export interface Sample extends Node {
  readonly kind: 'sample';
  readonly source: TableExpr;
  readonly method: 'row' | 'block';
  readonly size: Expr;
  readonly unit: 'percent' | 'rows';
  readonly seed?: Expr;
}

export type TableExpr =
  | TableReference
  | Join
  | Pivot
  | Unpivot
  | Sample
  | MatchRecognize
  | StagedFiles
  | DirectoryTable
  /** A subquery, or VALUES with or without parentheses. */
  | (Node & { readonly kind: 'derived'; readonly query: Query; readonly lateral: boolean; readonly alias?: Alias })
  /** `TABLE(f(…))` or `LATERAL f(…)`. */
  | (Node & { readonly kind: 'tableFunction'; readonly call: Call; readonly alias?: Alias })
  /** `FROM $1` after `->>`: the result of the nth statement before this one. */
  | (Node & { readonly kind: 'piped'; readonly position: number; readonly alias?: Alias });
