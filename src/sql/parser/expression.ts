/** Operators, by precedence climbing. Their operands are in `primary.ts`. */

import { at } from '../../errors/sql-error.js';
import type { BinaryOperator, ComparisonOperator, Expr, OrderItem } from '../ast/expression.js';
import type { Token } from '../lexer.js';
import { BINARY_PRECEDENCE, Precedence } from '../precedence.js';
import { builtInCall } from './call.js';
import { stringLiteral } from './names.js';
import { isName, isString, type Parser } from './parser.js';
import { primary } from './primary.js';
import { atQuery, atQueryContinuation, continueQuery, query } from './query.js';
import { typeName } from './type-name.js';

const PREDICATES = ['BETWEEN', 'IN', 'LIKE', 'ILIKE', 'RLIKE', 'REGEXP'] as const;

const INFIX = new Map<string, number>([
  ...Object.entries(BINARY_PRECEDENCE),
  ...[...PREDICATES, '!=', 'NOT'].map((key): [string, number] => [key, Precedence.comparison]),
  ['IS', Precedence.is],
  ...['::', ':', '[', '.', 'COLLATE'].map((key): [string, number] => [key, Precedence.postfix]),
]);

/** How tightly the next token binds to what precedes it; 0 if it is no operator here. */
function infixPrecedence(p: Parser): number {
  const { key } = p.token;
  // `DEFAULT 1 NOT NULL` and a column aliased `collate` end the expression.
  if (key === 'NOT' && !PREDICATES.some((predicate) => predicate === p.peek().key)) return 0;
  if (key === 'COLLATE' && !isString(p.peek())) return 0;
  return INFIX.get(key) ?? 0;
}

/** An expression whose operators all bind more tightly than `floor`. */
export function expression(p: Parser, floor = 0): Expr {
  const start = p.token;
  p.descend();
  let left = prefixed(p);
  for (let length = 1; ; length++) {
    const precedence = infixPrecedence(p);
    if (precedence <= floor) return p.ascend(left);
    p.checkChain(length);
    if (precedence === Precedence.postfix) left = postfix(p, left, start);
    else if (precedence === Precedence.is) left = isTest(p, left, start);
    else if (precedence === Precedence.comparison) left = predicate(p, left, start);
    else {
      const operator = p.advance().key as BinaryOperator;
      left = { kind: 'binary', operator, left, right: expression(p, precedence), span: p.span(start) };
    }
  }
}

/** An operand of a comparison. */
export const operand = (p: Parser): Expr => expression(p, Precedence.comparison);

function prefixed(p: Parser): Expr {
  const start = p.token;
  const { key } = start;
  const isHierarchical = (key === 'PRIOR' || key === 'CONNECT_BY_ROOT') && startsColumn(p.peek());
  if (key !== '-' && key !== '+' && key !== 'NOT' && !isHierarchical) return primary(p);
  p.advance();
  const inner = expression(p, key === 'NOT' ? Precedence.not : Precedence.unary);
  return { kind: 'unary', operator: key, operand: inner, span: p.span(start) };
}

const startsColumn = (token: Token): boolean => isName(token) || token.key === '(';

function postfix(p: Parser, left: Expr, start: Token): Expr {
  const operator = p.advance();
  switch (operator.key) {
    case '::':
      return { kind: 'cast', operand: left, type: typeName(p), lenient: false, span: p.span(start) };
    case 'COLLATE':
      return builtInCall(p, start, 'COLLATE', [left, stringLiteral(p, p.token, p.string())]);
    case '[': {
      const key = expression(p);
      p.expect(']');
      return { kind: 'path', operand: left, key, span: p.span(start) };
    }
    default:
      if (operator.key === '.' && left.kind !== 'path') p.fail(operator);
      return { kind: 'path', operand: left, key: stringLiteral(p, p.token, p.exactName()), span: p.span(start) };
  }
}

/** Unlike the standard's, it binds more tightly than a comparison: `a = b IS NULL` tests `b`. */
function isTest(p: Parser, left: Expr, start: Token): Expr {
  p.expect('IS');
  const negated = p.accept('NOT');
  if (p.accept('NULL')) return { kind: 'isNull', operand: left, negated, span: p.span(start) };
  p.expect('DISTINCT', 'FROM');
  return { kind: 'isDistinct', left, right: expression(p, Precedence.is), negated, span: p.span(start) };
}

function predicate(p: Parser, left: Expr, start: Token): Expr {
  const negated = p.accept('NOT');
  const keyword = p.acceptAny(...PREDICATES);
  switch (keyword) {
    case undefined:
      return comparison(p, left, start);
    case 'BETWEEN': {
      const low = operand(p);
      p.expect('AND');
      return { kind: 'between', operand: left, low, high: operand(p), negated, span: p.span(start) };
    }
    case 'IN': {
      const items = p.tuple(listItem);
      const first = at(items, 0);
      return items.length === 1 && first.kind === 'subquery'
        ? { kind: 'inQuery', operand: left, query: first.query, negated, span: p.span(start) }
        : { kind: 'inList', operand: left, items, negated, span: p.span(start) };
    }
    default: {
      const operator = keyword === 'REGEXP' ? 'RLIKE' : keyword;
      const quantifier = operator === 'RLIKE' ? undefined : p.choose(QUANTIFIERS);
      const patterns = quantifier && p.is('(') ? p.tuple(expressionOrQuery) : [operand(p)];
      const escapeCharacter = operator !== 'RLIKE' && p.accept('ESCAPE') ? operand(p) : undefined;
      const span = p.span(start);
      return { kind: 'like', operator, quantifier, operand: left, patterns, escape: escapeCharacter, negated, span };
    }
  }
}

const QUANTIFIERS = { ANY: 'any', SOME: 'any', ALL: 'all' } as const;

function comparison(p: Parser, left: Expr, start: Token): Expr {
  const { key } = p.advance();
  const operator = (key === '!=' ? '<>' : key) as ComparisonOperator;
  const quantifier = p.choose(QUANTIFIERS);
  return quantifier
    ? { kind: 'quantified', operator, quantifier, operand: left, query: p.parenthesized(query), span: p.span(start) }
    : { kind: 'binary', operator, left, right: operand(p), span: p.span(start) };
}

/**
 * What may stand directly inside parentheses. `((SELECT 1) UNION …)` shows itself to be a query only after its first
 * operand, so that operand is read as an expression and then continued; going back would take exponential time.
 */
export function expressionOrQuery(p: Parser): Expr {
  const start = p.token;
  if (atQuery(p)) return { kind: 'subquery', query: query(p), span: p.span(start) };
  const first = expression(p);
  if (first.kind !== 'subquery' || !atQueryContinuation(p)) return first;
  return { kind: 'subquery', query: continueQuery(p, first.query, start), span: p.span(start) };
}

/** An item of an IN list, an array or a call's arguments. */
export function listItem(p: Parser): Expr {
  const start = p.token;
  return p.accept('**') ? { kind: 'spread', operand: expression(p), span: p.span(start) } : expressionOrQuery(p);
}

export function sortDirection(p: Parser): Pick<OrderItem, 'descending' | 'nulls'> {
  const descending = p.acceptAny('ASC', 'DESC') === 'DESC';
  return { descending, nulls: p.choose({ 'NULLS FIRST': 'first', 'NULLS LAST': 'last' }) };
}

function orderItem(p: Parser): OrderItem {
  const start = p.token;
  return { expr: expression(p), ...sortDirection(p), span: p.span(start) };
}

/** `ORDER BY …`, if it is there. */
export function orderBy(p: Parser): OrderItem[] {
  if (!p.accept('ORDER')) return [];
  p.expect('BY');
  return p.list(orderItem);
}
