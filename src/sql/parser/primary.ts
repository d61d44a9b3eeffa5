/** Expressions that are no operator: literals, names, CASE, casts, constants of ARRAY and OBJECT, and `*`. */

import { at } from '../../errors/sql-error.js';
import type { Expr, ExprOf, Literal, Star } from '../ast/expression.js';
import { BARE_FUNCTIONS, wordSet } from '../identifiers.js';
import type { Token } from '../lexer.js';
import { builtInCall, call, specialCall } from './call.js';
import { expression, expressionOrQuery, listItem } from './expression.js';
import { atPlaceholder, objectName, placeholder, stringLiteral } from './names.js';
import { identifier, isName, isString, type Parser, stringValue } from './parser.js';
import { query } from './query.js';
import { intervalFields, typeName } from './type-name.js';

const TYPED_LITERALS = wordSet('DATE TIME TIMESTAMP DATETIME TIMESTAMP_NTZ TIMESTAMP_LTZ TIMESTAMP_TZ');

function literal(p: Parser, value: Literal): Expr {
  return { kind: 'literal', literal: value, span: p.span(p.advance()) };
}

export function primary(p: Parser): Expr {
  const start = p.token;
  switch (start.kind) {
    case 'number':
      return literal(p, { type: 'number', value: p.source(start) });
    case 'string':
    case 'dollarString':
      return stringLiteral(p, start, p.string());
    case 'location':
      return stringLiteral(p, start, p.source(p.advance()));
    case 'binary':
      return literal(p, { type: 'binary', value: p.source(start).slice(2, -1) });
    case 'position':
      return position(p, [], start);
    case 'word':
      return keywordForm(p) ?? named(p);
    case 'quoted':
      return named(p);
    default:
      if (atPlaceholder(start)) return placeholder(p);
      if (p.is('[')) return { kind: 'array', items: p.enclosed('[', ']', listItem), span: p.span(start) };
      if (p.is('{')) return { kind: 'object', entries: p.enclosed('{', '}', objectEntry), span: p.span(start) };
      return parenthesized(p);
  }
}

function parenthesized(p: Parser): Expr {
  const start = p.token;
  const items = p.tuple(() => star(p) ?? expressionOrQuery(p));
  return items.length === 1 ? at(items, 0) : { kind: 'tuple', items, span: p.span(start) };
}

export const positionNumber = (p: Parser): number => Number(p.source(p.advance()).slice(1));

function position(p: Parser, qualifier: readonly string[], start: Token): Expr {
  return { kind: 'position', qualifier, position: positionNumber(p), span: p.span(start) };
}

function keywordForm(p: Parser): Expr | undefined {
  const start = p.token;
  const { key } = start;
  switch (key) {
    case 'NULL':
      return literal(p, { type: 'null' });
    case 'TRUE':
    case 'FALSE':
      return literal(p, { type: 'boolean', value: key === 'TRUE' });
    case 'CASE':
      return caseExpression(p);
    case 'CAST':
    case 'TRY_CAST':
      return cast(p);
    case 'EXISTS':
      p.advance();
      return { kind: 'exists', query: p.parenthesized(query), span: p.span(start) };
    case 'WHEN':
      return p.fail();
    case 'INTERVAL':
      return isString(p.peek()) ? interval(p) : undefined;
  }
  if (p.inMeasures && (key === 'RUNNING' || key === 'FINAL') && p.peek(2).key === '(') {
    const semantics = p.choose({ RUNNING: 'running', FINAL: 'final' });
    return { ...call(p, objectName(p), start), semantics };
  }
  if (p.peek().key === '(') return specialCall(p);
  if (BARE_FUNCTIONS.has(key)) return builtInCall(p, p.advance(), key, []);
  if (!TYPED_LITERALS.has(key) || !isString(p.peek())) return undefined;
  const type = typeName(p);
  return { kind: 'cast', operand: primary(p), type, lenient: false, span: p.span(start) };
}

/** A column, a call, or `t.$1`. */
function named(p: Parser): Expr {
  const start = p.token;
  const name = objectName(p);
  if (p.accept('(', '+', ')')) return { kind: 'column', name, outer: true, span: p.span(start) };
  if (p.is('(')) return call(p, name, start);
  if (name.kind === 'name' && p.accept('.')) {
    return p.token.kind === 'position' ? position(p, name.parts, start) : p.fail();
  }
  return { kind: 'column', name, span: name.span };
}

/** With its fields after the quotes, it is the text cast to that type. */
function interval(p: Parser): Expr {
  const start = p.advance();
  const quoted = p.token;
  const text = p.string();
  const operand: Expr = { kind: 'literal', literal: { type: 'string', value: text }, span: p.span(quoted) };
  const type = intervalFields(p, start);
  const span = p.span(start);
  return type ? { kind: 'cast', operand, type, lenient: false, span } : { kind: 'interval', text, span };
}

function caseExpression(p: Parser): Expr {
  const start = p.advance();
  const operand = p.is('WHEN') ? undefined : expression(p);
  const branches: ExprOf<'case'>['branches'][number][] = [];
  do {
    p.expect('WHEN');
    const when = expression(p);
    p.expect('THEN');
    branches.push({ when, result: expression(p) });
  } while (p.is('WHEN'));
  const otherwise = p.after('ELSE', expression);
  p.expect('END');
  return { kind: 'case', operand, branches, otherwise, span: p.span(start) };
}

function cast(p: Parser): Expr {
  const start = p.advance();
  p.expect('(');
  const operand = expression(p);
  p.expect('AS');
  const type = typeName(p);
  const fields = p.choose({ 'RENAME FIELDS': 'rename', 'ADD FIELDS': 'add' });
  const collation = p.after('COLLATE', primary);
  p.expect(')');
  const converted: Expr = {
    kind: 'cast',
    operand,
    type,
    lenient: start.key === 'TRY_CAST',
    fields,
    span: p.span(start),
  };
  return collation ? builtInCall(p, start, 'COLLATE', [converted, collation]) : converted;
}

function objectEntry(p: Parser): ExprOf<'object'>['entries'][number] {
  const all = star(p);
  if (all) return all;
  const key = isString(p.token) ? primary(p) : p.fail();
  p.expect(':');
  return { key, value: expression(p) };
}

function starQualifier(p: Parser): string[] | undefined {
  const parts: string[] = [];
  while (!p.accept('*')) {
    const isOmitted = parts.length === 1 && p.is('.');
    if (!isOmitted && !(isName(p.token) && p.peek().key === '.')) return undefined;
    parts.push(isOmitted ? '' : p.name());
    p.advance();
  }
  return parts;
}

/** `*` or `t.*` with its modifiers, if that is what comes next. */
export function star(p: Parser): Star | undefined {
  const start = p.token;
  const qualifier = p.is('*') || p.peek().key === '.' ? p.attempt(starQualifier) : undefined;
  if (!qualifier) return undefined;
  const ilike = p.after('ILIKE', stringValue);
  const exclude = ilike === undefined ? p.after('EXCLUDE', () => p.oneOrTuple(identifier)) : undefined;
  const replace = p.after('REPLACE', () => p.oneOrTuple(replacement));
  const rename = p.after('RENAME', () => p.oneOrTuple(renaming));
  return { kind: 'star', qualifier, ilike, exclude, replace, rename, span: p.span(start) };
}

function replacement(p: Parser): NonNullable<Star['replace']>[number] {
  const expr = expression(p);
  p.expect('AS');
  return { expr, column: identifier(p) };
}

function renaming(p: Parser): NonNullable<Star['rename']>[number] {
  const column = identifier(p);
  p.accept('AS');
  return { column, alias: identifier(p) };
}
