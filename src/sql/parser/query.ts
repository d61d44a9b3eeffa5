/** Queries: WITH, SELECT, set operations, ORDER BY and LIMIT. FROM is in `from.ts`. */

import type { Expr, Identifier, Star } from '../ast/expression.js';
import type { Cte, GroupingElement, Query, QueryBody, Select, SelectExpression, Values } from '../ast/query.js';
import { wordSet } from '../identifiers.js';
import type { Token } from '../lexer.js';
import { expression, orderBy, sortDirection } from './expression.js';
import { tableExpr } from './from.js';
import { atPlaceholder, columnList, targetVariable } from './names.js';
import { identifier, isName, isString, type Parser, type Rule } from './parser.js';
import { primary, star } from './primary.js';

const CONTINUATIONS = wordSet('UNION INTERSECT EXCEPT MINUS ORDER LIMIT OFFSET FETCH');
const AFTER_SELECT_LIST = wordSet('FROM INTO WHERE GROUP HAVING QUALIFY UNION INTERSECT MINUS ORDER');

export const atQuery = (p: Parser): boolean => p.is('SELECT') || p.is('WITH');

export const atQueryContinuation = (p: Parser): boolean => CONTINUATIONS.has(p.token.key);

const isRowCount = (token: Token): boolean =>
  token.kind === 'number' || token.key === 'NULL' || isString(token) || atPlaceholder(token);

/** Whether a word that is not reserved starts a clause here, rather than being an alias. */
function atUnreservedClause(p: Parser): boolean {
  switch (p.token.key) {
    case 'LIMIT':
    case 'OFFSET':
      return isRowCount(p.peek()) || p.peek().key === '-';
    case 'FETCH':
      return isRowCount(p.peek()) || ['FIRST', 'NEXT'].includes(p.peek().key);
    case 'EXCEPT':
      return ['SELECT', '(', 'ALL', 'DISTINCT', 'WITH'].includes(p.peek().key);
    case 'WINDOW':
      return p.peek(2).key === 'AS';
    default:
      return false;
  }
}

/** Whether an alias without AS comes next. */
export const atBareAlias = (p: Parser): boolean => isName(p.token) && !atUnreservedClause(p);

export const columnAlias = (p: Parser): Identifier | undefined =>
  p.accept('AS') || atBareAlias(p) ? identifier(p) : undefined;

const queryAround = (body: QueryBody): Query => ({ kind: 'query', ctes: [], body, orderBy: [], span: body.span });

/** A query that is nothing but its body. */
export const queryOf = (body: QueryBody): Query => (body.kind === 'query' ? body : queryAround(body));

export function query(p: Parser): Query {
  const start = p.token;
  p.descend();
  const ctes = p.accept('WITH') ? p.list(cte) : [];
  const rest = continueQuery(p, queryOperand(p), start);
  if (ctes.length === 0) return p.ascend(rest);
  return p.ascend(rest.ctes.length > 0 ? { ...queryAround(rest), ctes } : { ...rest, ctes, span: p.span(start) });
}

function cte(p: Parser): Cte {
  if (p.is('RECURSIVE') && isName(p.peek())) p.advance();
  const start = p.token;
  const name = identifier(p);
  const columns = columnList(p);
  p.expect('AS');
  return { name, columns, query: p.parenthesized(query), span: p.span(start) };
}

/** The queries that only carry a TOP, which an ORDER BY after them precedes. */
const withTop = new WeakSet<QueryBody>();

/** Reads the set operations, ORDER BY and LIMIT that follow a query's first operand. */
export function continueQuery(p: Parser, first: QueryBody, start: Token): Query {
  const body = setOperations(p, first, start);
  const sortsByAll = p.accept('ORDER', 'BY', 'ALL');
  const order = sortsByAll ? { orderBy: [], orderByAll: sortDirection(p) } : { orderBy: orderBy(p) };
  const top = withTop.delete(body) ? queryOf(body) : undefined;
  const range = top ? undefined : rowRange(p);
  if (p.is('FOR', 'UPDATE')) p.refuse('FOR UPDATE');
  if (!sortsByAll && order.orderBy.length === 0 && !range) return queryOf(body);
  return { ...(top ?? queryAround(body)), ...order, ...range, span: p.span(start) };
}

const rowCount = (p: Parser): Expr => (isRowCount(p.token) ? primary(p) : p.fail());

function rowRange(p: Parser): Pick<Query, 'limit' | 'offset'> | undefined {
  if (p.accept('LIMIT')) return { limit: rowCount(p), offset: p.after('OFFSET', rowCount) };
  if (!p.is('OFFSET') && !p.is('FETCH')) return undefined;
  const offset = p.after('OFFSET', rowCount);
  p.acceptAny('ROW', 'ROWS');
  p.expect('FETCH');
  p.acceptAny('FIRST', 'NEXT');
  const limit = rowCount(p);
  p.acceptAny('ROW', 'ROWS');
  p.accept('ONLY');
  return { limit, offset };
}

function queryOperand(p: Parser): QueryBody {
  return p.is('(') ? p.parenthesized(query) : select(p);
}

/** INTERSECT binds more tightly than the others. */
function setOperations(p: Parser, first: QueryBody, start: Token, onlyIntersect = false): QueryBody {
  let left = first;
  for (let length = 1; atQueryContinuation(p) && (!onlyIntersect || p.is('INTERSECT')); length++) {
    const operator = p.choose({ UNION: 'union', INTERSECT: 'intersect', EXCEPT: 'except', MINUS: 'except' });
    if (!operator) break;
    p.checkChain(length);
    const all = p.acceptAny('ALL', 'DISTINCT') === 'ALL';
    const byName = operator === 'union' && p.accept('BY', 'NAME');
    const rightStart = p.token;
    const next = queryOperand(p);
    const right = operator === 'intersect' ? next : setOperations(p, next, rightStart, true);
    left = { kind: 'setOperation', operator, all, byName, left, right, span: p.span(start) };
  }
  return left;
}

function select(p: Parser): QueryBody {
  const start = p.token;
  p.expect('SELECT');
  const distinct = p.acceptAny('DISTINCT', 'ALL') === 'DISTINCT';
  const limit = p.is('TOP') && p.peek().kind === 'number' ? p.after('TOP', rowCount) : undefined;
  const items = selectList(p);
  const into = p.accept('INTO') ? p.list(targetVariable) : undefined;
  const from = p.accept('FROM') ? p.list(tableExpr) : [];
  const earlyHierarchy = hierarchy(p);
  const body: Select = {
    kind: 'select',
    distinct,
    items,
    into,
    from,
    where: p.after('WHERE', expression),
    hierarchy: earlyHierarchy ?? hierarchy(p),
    groupBy: p.after('GROUP', groupBy),
    having: p.after('HAVING', expression),
    qualify: p.after('QUALIFY', qualify),
    span: p.span(start),
  };
  if (p.is('WINDOW')) p.refuse('named windows');
  if (!limit) return body;
  const limited = { ...queryAround(body), limit };
  withTop.add(limited);
  return limited;
}

function qualify(p: Parser): Expr {
  const keyword = p.previous;
  const condition = expression(p);
  return condition.kind === 'column' ? condition : { ...condition, span: p.span(keyword) };
}

/** The list may end with a comma. */
function selectList(p: Parser): (SelectExpression | Star)[] {
  const items: (SelectExpression | Star)[] = [];
  do items.push(star(p) ?? selectExpression(p));
  while (p.accept(',') && !AFTER_SELECT_LIST.has(p.token.key) && !p.atTerminator);
  return items;
}

export function selectExpression(p: Parser): SelectExpression {
  const start = p.token;
  const expr = expression(p);
  const text = p.textFrom(start);
  const alias = columnAlias(p);
  return { kind: 'item', expr, alias, label: alias?.name ?? text.toUpperCase(), span: p.span(start) };
}

function hierarchy(p: Parser): Select['hierarchy'] {
  const early = p.after('START WITH', expression);
  if (!early && !p.is('CONNECT')) return undefined;
  p.expect('CONNECT', 'BY');
  const start = p.token;
  const connectBy = p
    .list(expression)
    .reduce((left, right) => ({ kind: 'binary', operator: 'AND', left, right, span: p.span(start) }));
  return { connectBy, startWith: early ?? p.after('START WITH', expression) };
}

function groupBy(p: Parser): Select['groupBy'] {
  p.expect('BY');
  return p.accept('ALL') ? 'all' : p.list(groupingElement);
}

function groupingElement(p: Parser): GroupingElement {
  if (p.accept('(', ')')) return { kind: 'sets', sets: [[]] };
  const isCall = p.is('GROUPING', 'SETS') || p.peek().key === '(';
  const kind = isCall ? p.choose({ ROLLUP: 'rollup', CUBE: 'cube', 'GROUPING SETS': 'sets' }) : undefined;
  return kind ? { kind, sets: p.tuple(groupingSet) } : { kind: 'expr', expr: expression(p) };
}

function groupingSet(p: Parser): readonly Expr[] {
  if (p.accept('(', ')')) return [];
  const expr = expression(p);
  return expr.kind === 'tuple' ? expr.items : [expr];
}

export function values(p: Parser, cell: Rule<Expr>): Values {
  const start = p.token;
  p.expect('VALUES');
  const rows = [p.tuple(cell)];
  while (p.is(',', '(')) {
    p.advance();
    p.checkList(rows.push(p.tuple(cell)));
  }
  return { kind: 'values', rows, span: p.span(start) };
}
