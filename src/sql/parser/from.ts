/** The items of a FROM clause: tables, subqueries, table functions, joins, PIVOT, UNPIVOT and SAMPLE. */

import type { Call, ObjectName } from '../ast/expression.js';
import type { Alias, Join, Pivot, PointInTime, Sample, TableExpr, TableReference, Unpivot } from '../ast/query.js';
import { JOIN_WORDS, wordSet } from '../identifiers.js';
import type { Token } from '../lexer.js';
import { argument, call } from './call.js';
import { expression, orderBy } from './expression.js';
import { atLocation, directoryTable, stagedFiles } from './files.js';
import { atPlaceholder, columnList, objectName, stringOrPlaceholder } from './names.js';
import { identifier, isString, type Parser } from './parser.js';
import { positionNumber, primary } from './primary.js';
import {
  atBareAlias,
  atQuery,
  atQueryContinuation,
  columnAlias,
  continueQuery,
  query,
  queryOf,
  selectExpression,
  values,
} from './query.js';
import { matchRecognize } from './row-pattern.js';

/** Words that are an alias unless a parenthesis follows. */
const TABLE_CLAUSES = wordSet('PIVOT UNPIVOT MATCH_CONDITION MATCH_RECOGNIZE CHANGES RESAMPLE AT BEFORE');

const JOIN_TYPES = {
  INNER: 'inner',
  'LEFT OUTER': 'left',
  LEFT: 'left',
  'RIGHT OUTER': 'right',
  RIGHT: 'right',
  'FULL OUTER': 'full',
  FULL: 'full',
  CROSS: 'cross',
  ASOF: 'asof',
} as const;

export function tableExpr(p: Parser): TableExpr {
  const start = p.token;
  let left = tableFactor(p);
  for (let length = 1; ; length++) {
    const natural = p.accept('NATURAL');
    const type = p.choose(JOIN_TYPES);
    if (!natural && !type && !p.is('JOIN')) return left;
    p.checkChain(length);
    const isDirected = type !== undefined && p.accept('DIRECTED');
    p.expect('JOIN');
    const right = tableFactor(p);
    const condition = natural || type === 'cross' ? {} : joinCondition(p, type === 'asof');
    // Which side is scanned first cannot change a result.
    if (isDirected && p.peek().key === '(' && p.acceptAny('FIRST', 'LAST')) p.parenthesized(identifier);
    left = { kind: 'join', type: type ?? 'inner', natural, left, right, ...condition, span: p.span(start) };
    while (p.is('ON') && left.left.kind === 'join' && lacksCondition(left.left))
      left = nestedJoin(p, left.left, left, start);
  }
}

const lacksCondition = ({ type, natural, on, using }: Join): boolean => type !== 'cross' && !natural && !on && !using;

/** In `a JOIN b JOIN c ON x ON y`, the second ON shows that `b JOIN c` is the right side of the first join. */
function nestedJoin(p: Parser, outer: Join, inner: Join, start: Token): Join {
  return { ...outer, right: { ...inner, left: outer.right }, on: p.after('ON', expression), span: p.span(start) };
}

function joinCondition(p: Parser, isAsof: boolean): Pick<Join, 'matchCondition' | 'on' | 'using'> {
  if (isAsof) p.expect('MATCH_CONDITION');
  const matchCondition = isAsof ? p.parenthesized(expression) : undefined;
  if (p.accept('ON')) return { matchCondition, on: expression(p) };
  return { matchCondition, using: p.after('USING', () => p.tuple(identifier)) };
}

/** One item with what modifies it, but no join. */
function tableFactor(p: Parser): TableExpr {
  const start = p.token;
  let source = tablePrimary(p);
  for (let length = 1; ; length++) {
    p.checkChain(length);
    if (p.accept('PIVOT')) source = pivot(p, source, start);
    else if (p.accept('UNPIVOT')) source = unpivot(p, source, start);
    else if (p.acceptAny('SAMPLE', 'TABLESAMPLE')) source = sample(p, source, start);
    else if (p.accept('MATCH_RECOGNIZE')) source = matchRecognize(p, source, start);
    else if (p.is('RESAMPLE')) p.refuse(p.token.key);
    else return source;
  }
}

function atTableAlias(p: Parser): boolean {
  const { key } = p.token;
  if (!atBareAlias(p) || JOIN_WORDS.has(key) || p.is('ASOF', 'JOIN')) return false;
  return !TABLE_CLAUSES.has(key) || !['(', 'INCLUDE', 'EXCLUDE'].includes(p.peek().key);
}

export function tableAlias(p: Parser): Alias | undefined {
  if (!p.accept('AS') && !atTableAlias(p)) return undefined;
  const start = p.token;
  return { name: p.name(), columns: columnList(p), span: p.span(start) };
}

function tablePrimary(p: Parser): TableExpr {
  const start = p.token;
  const lateral = p.accept('LATERAL');
  if (p.is('(')) return parenthesizedTable(p, lateral, start);
  if (p.is('VALUES')) {
    const rows = queryOf(values(p, expression));
    return { kind: 'derived', query: rows, lateral, alias: tableAlias(p), span: p.span(start) };
  }
  if (start.kind === 'position') {
    return { kind: 'piped', position: positionNumber(p), alias: tableAlias(p), span: p.span(start) };
  }
  if (atLocation(p)) return stagedFiles(p);
  if (p.is('DIRECTORY', '(')) return directoryTable(p);
  if (p.is('SEMANTIC_VIEW', '(')) p.refuse(start.key);
  const isWrapped = p.is('TABLE', '(');
  if (isWrapped ? atTableLiteral(p) : !lateral) return tableReference(p);
  const tableCall = isWrapped ? p.after('TABLE', () => p.parenthesized(functionCall)) : undefined;
  return { kind: 'tableFunction', call: tableCall ?? functionCall(p), alias: tableAlias(p), span: p.span(start) };
}

function functionCall(p: Parser): Call {
  const start = p.token;
  return call(p, objectName(p), start);
}

function parenthesizedTable(p: Parser, lateral: boolean, start: Token): TableExpr {
  p.expect('(');
  const first = p.token;
  let inner: TableExpr;
  if (atQuery(p)) inner = { kind: 'derived', query: query(p), lateral, span: p.span(first) };
  else {
    p.descend();
    inner = p.ascend(tableExpr(p));
    if (inner.kind === 'derived' && !inner.alias && atQueryContinuation(p)) {
      inner = { ...inner, query: continueQuery(p, inner.query, first) };
    }
  }
  p.expect(')');
  const alias = tableAlias(p);
  const span = p.span(start);
  if (inner.kind === 'derived' && !(alias && inner.alias)) {
    return { ...inner, lateral: lateral || inner.lateral, alias: alias ?? inner.alias, span };
  }
  return alias ? { kind: 'derived', query: selectAllFrom(inner), lateral, alias, span } : inner;
}

export function selectAllFrom(source: TableExpr) {
  const { span } = source;
  return queryOf({
    kind: 'select',
    distinct: false,
    items: [{ kind: 'star', qualifier: [], span }],
    from: [source],
    span,
  });
}

const atTableLiteral = (p: Parser): boolean => isString(p.peek(2)) || atPlaceholder(p.peek(2));

/** A table's name, which may also be `TABLE('name')` or a string. */
export function tableName(p: Parser): ObjectName {
  const start = p.token;
  if (JOIN_WORDS.has(start.key)) p.fail();
  if (!p.accept('TABLE')) return objectName(p);
  return { kind: 'identifier', value: p.parenthesized(stringOrPlaceholder), span: p.span(start) };
}

export function tableReference(p: Parser): TableReference {
  const start = p.token;
  const name = tableName(p);
  const early = past(p);
  const alias = tableAlias(p);
  return { kind: 'table', name, alias, ...(early.at ? early : past(p)), span: p.span(start) };
}

/** AT or BEFORE, alone or between CHANGES and its END. */
function past(p: Parser): Pick<TableReference, 'at' | 'changes'> {
  const start = p.token;
  if (!p.accept('CHANGES', '(')) return { at: pointInTime(p) };
  p.expect('INFORMATION', '=>');
  const appendOnly = p.choose({ DEFAULT: false, APPEND_ONLY: true }) ?? p.fail();
  p.expect(')');
  const at = pointInTime(p) ?? p.fail();
  const end = p.is('END', '(') ? momentAfter(p, p.advance()) : undefined;
  return { at, changes: { appendOnly, end, span: p.span(start) } };
}

const momentAfter = (p: Parser, keyword: Token): PointInTime => ({
  before: keyword.key === 'BEFORE',
  argument: p.parenthesized(argument),
  span: p.span(keyword),
});

export function pointInTime(p: Parser): PointInTime | undefined {
  return p.is('AT', '(') || p.is('BEFORE', '(') ? momentAfter(p, p.advance()) : undefined;
}

/** A column of the source, whose qualifier adds nothing. */
function sourceColumn(p: Parser) {
  let column = identifier(p);
  while (p.accept('.')) column = identifier(p);
  return column;
}

function pivot(p: Parser, source: TableExpr, start: Token): Pivot {
  p.expect('(');
  const aggregate = functionCall(p);
  const aggregateAlias = columnAlias(p);
  p.expect('FOR');
  const column = sourceColumn(p);
  p.expect('IN');
  const clause = {
    aggregate,
    aggregateAlias,
    column,
    values: p.parenthesized(pivotValues),
    defaultOnNull: p.after('DEFAULT ON NULL', () => p.parenthesized(expression)),
  };
  p.expect(')');
  return { kind: 'pivot', source, ...clause, alias: tableAlias(p), span: p.span(start) };
}

function pivotValues(p: Parser): Pivot['values'] {
  if (p.accept('ANY')) return { kind: 'any', orderBy: orderBy(p) };
  if (atQuery(p) || p.is('(', 'SELECT')) return query(p);
  return { kind: 'list', items: p.list(selectExpression) };
}

function unpivot(p: Parser, source: TableExpr, start: Token): Unpivot {
  const includeNulls = p.choose({ 'INCLUDE NULLS': true, 'EXCLUDE NULLS': false }) ?? false;
  p.expect('(');
  const valueColumn = identifier(p);
  p.expect('FOR');
  const nameColumn = identifier(p);
  p.expect('IN');
  const columns = p.tuple(() => ({ column: sourceColumn(p), alias: columnAlias(p) }));
  p.expect(')');
  const alias = tableAlias(p);
  return { kind: 'unpivot', source, includeNulls, valueColumn, nameColumn, columns, alias, span: p.span(start) };
}

function sample(p: Parser, source: TableExpr, start: Token): Sample {
  const method = p.choose({ BERNOULLI: 'row', ROW: 'row', SYSTEM: 'block', BLOCK: 'block' }) ?? 'row';
  p.expect('(');
  const size = p.token.kind === 'number' || atPlaceholder(p.token) ? primary(p) : p.fail();
  const unit = p.accept('ROWS') ? 'rows' : 'percent';
  p.expect(')');
  const seed = p.acceptAny('REPEATABLE', 'SEED') && p.parenthesized(expression);
  return { kind: 'sample', source, method, size, unit, seed, span: p.span(start) };
}
