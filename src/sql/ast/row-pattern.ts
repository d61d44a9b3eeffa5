/** Syntax of MATCH_RECOGNIZE. */

import type { Expr, Identifier, Node, OrderItem } from './expression.js';
import type { Alias, TableExpr } from './query.js';

export type RowPattern =
  | { readonly type: 'symbol'; readonly name: string }
  | { readonly type: 'start' | 'end' }
  | { readonly type: 'sequence' | 'choice' | 'permutation'; readonly items: readonly RowPattern[] }
  | { readonly type: 'exclusion'; readonly item: RowPattern }
  | {
      readonly type: 'repetition';
      readonly item: RowPattern;
      readonly min: number;
      readonly max?: number;
      readonly reluctant: boolean;
    };

/** The words that ask for each kind of output. */
export const MATCH_OUTPUTS = {
  'ONE ROW PER MATCH': 'summary',
  'ALL ROWS PER MATCH SHOW EMPTY MATCHES': 'matches',
  'ALL ROWS PER MATCH OMIT EMPTY MATCHES': 'nonEmpty',
  'ALL ROWS PER MATCH WITH UNMATCHED ROWS': 'everything',
  'ALL ROWS PER MATCH': 'matches',
} as const;

export type MatchSkip = { readonly to: 'past' | 'next' } | { readonly to: 'first' | 'last'; readonly symbol: string };

export interface NamedExpr {
  readonly name: Identifier;
  readonly expr: Expr;
}

export interface MatchRecognize extends Node {
  readonly kind: 'matchRecognize';
  readonly source: TableExpr;
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly OrderItem[];
  readonly measures: readonly NamedExpr[];
  readonly output: (typeof MATCH_OUTPUTS)[keyof typeof MATCH_OUTPUTS];
  readonly skip: MatchSkip;
  readonly pattern: RowPattern;
  readonly definitions: readonly NamedExpr[];
  readonly alias?: Alias;
}
