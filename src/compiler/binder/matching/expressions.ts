/** Rewrites the expressions of DEFINE and MEASURES into plain ones, whose windows are written out. */

import { type Span, unsupported } from '../../../errors/sql-error.js';
import type { Call, Expr, WindowSpec } from '../../../sql/ast/expression.js';
import type { MatchRecognize } from '../../../sql/ast/row-pattern.js';
import { rewrite } from '../../../sql/walk.js';
import { builtinName } from '../calls/arguments.js';
import { entriesOfKind } from '../calls/calls.js';
import type { Scope } from '../scope.js';

/** The columns that matching adds to a row. No identifier can spell them. */
export const ADDED = { partition: '\0PARTITION', match: '\0MATCH', step: '\0STEP', symbol: '\0SYMBOL' } as const;

const OWN_FUNCTIONS = new Map<string, string>([
  ['MATCH_NUMBER', ADDED.match],
  ['MATCH_SEQUENCE_NUMBER', ADDED.step],
  ['CLASSIFIER', ADDED.symbol],
]);

const WINDOW_NAMES: Readonly<Record<string, string>> = {
  PREV: 'LAG',
  NEXT: 'LEAD',
  FIRST: 'FIRST_VALUE',
  LAST: 'LAST_VALUE',
};

const nothing = (span: Span): Expr => ({ kind: 'literal', literal: { type: 'null' }, span });

const column = (name: string, span: Span): Expr => ({
  kind: 'column',
  name: { kind: 'name', parts: [name], span },
  span,
});

export const callOf = (name: string, args: readonly Expr[], span: Span, over?: WindowSpec): Call => ({
  kind: 'call',
  name: { kind: 'name', parts: [name], span },
  args: args.map((value) => ({ value })),
  over,
  span,
});

const only = (test: Expr, value: Expr): Expr => ({
  kind: 'case',
  branches: [{ when: test, result: value }],
  span: value.span,
});

const isPresent = (name: string, span: Span): Expr => ({
  kind: 'isNull',
  operand: column(name, span),
  negated: true,
  span,
});

/** The window of a whole partition. Ranks need an ORDER BY, even one that orders nothing. */
export const windowOver = (partitionBy: readonly Expr[], order: WindowSpec['orderBy'], span: Span): WindowSpec => ({
  partitionBy,
  orderBy: order.length ? order : [{ expr: nothing(span), descending: false, span }],
  span,
});

export function plainDefinition(expr: Expr, clause: MatchRecognize, scope: Scope): Expr {
  const whole = windowOver(clause.partitionBy, clause.orderBy, clause.span);
  const replace = (node: Expr): Expr | undefined => {
    if (node.kind !== 'call') return undefined;
    const name = builtinName(node, scope);
    const args = node.args.map(({ value }) => rewrite(value, replace) as Expr);
    if (name === 'LAST' && args.length === 1) return args[0];
    if (!node.over && !['LAG', 'LEAD', 'NEXT', 'FIRST_VALUE', 'LAST_VALUE'].includes(name)) return undefined;
    const over =
      node.over?.partitionBy.length || node.over?.orderBy.length ? node.over : { ...whole, frame: node.over?.frame };
    return { ...node, ...callOf(WINDOW_NAMES[name] ?? name, args, node.span, over) };
  };
  return rewrite(expr, replace) as Expr;
}

/** `price` for `up.price`, or a value that is never NULL for `up.*`, with the symbol. */
function predicated(node: Expr, symbols: readonly string[]): { symbol: string; value: Expr } | undefined {
  const parts = node.kind === 'column' && node.name.kind === 'name' ? node.name.parts : [];
  const [symbol, name = ADDED.step, further] = node.kind === 'star' ? node.qualifier : parts.length > 1 ? parts : [];
  return symbol !== undefined && further === undefined && symbols.includes(symbol)
    ? { symbol, value: column(name, node.span) }
    : undefined;
}

/** The window of a match's rows, up to the current one or to its end. */
function matchWindow(isFinal: boolean, span: Span): WindowSpec {
  return {
    partitionBy: [column(ADDED.partition, span), column(ADDED.match, span)],
    orderBy: [{ expr: column(ADDED.step, span), descending: false, span }],
    frame: {
      unit: 'rows',
      start: { kind: 'unboundedPreceding' },
      end: { kind: isFinal ? 'unboundedFollowing' : 'currentRow' },
      span,
    },
    span,
  };
}

/** A window call over the match, or over those of its rows that took the symbol which its arguments name. */
function overMatch(call: Call, name: string, isFinal: boolean, symbols: readonly string[]): Expr {
  const { span } = call;
  const named = new Set<string>();
  const strip = (node: Expr): Expr | undefined => {
    const found = predicated(node, symbols);
    if (found) named.add(found.symbol);
    return found?.value ?? (node.kind === 'star' && name === 'COUNT' ? column(ADDED.step, span) : undefined);
  };
  const [subject, ...rest] = call.args.map(({ value }) => rewrite(value, strip) as Expr);
  const [symbol, another] = named;
  if (another || call.over || (symbol && (name === 'LAG' || name === 'LEAD'))) {
    throw unsupported(`this use of ${name} in MEASURES`, span);
  }
  const over = matchWindow(isFinal, span);
  if (!subject) return callOf(name, [], span, over);
  const counts: Expr = symbol
    ? {
        kind: 'binary',
        operator: '=',
        left: column(ADDED.symbol, span),
        right: { kind: 'literal', literal: { type: 'string', value: symbol }, span },
        span,
      }
    : isPresent(ADDED.step, span);
  if (!symbol || !name.endsWith('_VALUE') || name === 'ANY_VALUE') {
    return { ...call, ...callOf(name, [only(counts, subject), ...rest], span, over) };
  }
  const pick = name === 'FIRST_VALUE' ? 'MIN_BY' : 'MAX_BY';
  return callOf(pick, [subject, only(counts, column(ADDED.step, span))], span, over);
}

export function plainMeasure(expr: Expr, { output }: MatchRecognize, symbols: readonly string[], scope: Scope): Expr {
  const replace = (node: Expr): Expr | undefined => {
    const isBare = node.kind === 'column' && node.name.kind === 'name' && node.name.parts.join('.') === 'CLASSIFIER';
    if (isBare) return column(ADDED.symbol, node.span);
    if (node.kind === 'column') {
      return (
        predicated(node, symbols) &&
        overMatch(callOf('LAST', [node], node.span), 'LAST_VALUE', output === 'summary', symbols)
      );
    }
    if (node.kind !== 'call') return undefined;
    const written = builtinName(node, scope);
    const own = OWN_FUNCTIONS.get(written);
    if (own) return column(own, node.span);
    const name = WINDOW_NAMES[written] ?? written;
    if (entriesOfKind(name, 'aggregate').length === 0) return undefined;
    const args = node.args.map(({ value }) => ({ value: value.kind === 'call' ? (replace(value) ?? value) : value }));
    return overMatch({ ...node, args }, name, output === 'summary' || node.semantics === 'final', symbols);
  };
  const plain = rewrite(expr, replace) as Expr;
  return output === 'everything' ? only(isPresent(ADDED.match, expr.span), plain) : plain;
}
