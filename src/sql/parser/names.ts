/** Names of objects and columns, and the placeholders that can stand for a value or a name. */

import type { Expr, Identifier, ObjectName } from '../ast/expression.js';
import type { Token } from '../lexer.js';
import { identifier, isName, isString, type Parser } from './parser.js';

/** Reads on from a name's first part. It stops before `.*` and `.$1`. */
export function dottedName(p: Parser, first: string): string[] {
  const parts = [first];
  while (p.is('.') && p.peek().key !== '*' && p.peek().kind !== 'position') {
    p.advance();
    if (parts.length === 1 && p.accept('.')) parts.push('');
    parts.push(p.anyName());
  }
  return parts;
}

export const atPlaceholder = ({ kind, key }: Token): boolean => kind === 'variable' || key === '?' || key === ':';

/** `$variable`, `?`, `:1` or `:name`. */
export function placeholder(p: Parser): Expr {
  const start = p.token;
  if (start.kind === 'variable') {
    return { kind: 'variable', name: p.source(p.advance()).slice(1).toUpperCase(), span: p.span(start) };
  }
  if (p.accept('?')) return { kind: 'bind', name: String(p.nextPlaceholder()), span: p.span(start) };
  p.expect(':');
  const name = p.token.kind === 'number' ? p.source(p.advance()) : p.anyName();
  return { kind: 'bind', name, span: p.span(start) };
}

export const stringLiteral = (p: Parser, start: Token, value: string): Expr => ({
  kind: 'literal',
  literal: { type: 'string', value },
  span: p.span(start),
});

export const stringOrPlaceholder = (p: Parser): Expr =>
  isString(p.token) ? stringLiteral(p, p.token, p.string()) : placeholder(p);

/** What IDENTIFIER takes. A bare name is a Scripting variable. */
function nameSource(p: Parser): Expr {
  const start = p.token;
  return isName(start) ? { kind: 'column', name: objectName(p), span: p.span(start) } : stringOrPlaceholder(p);
}

export function objectName(p: Parser): ObjectName {
  const start = p.token;
  if (!p.is('IDENTIFIER', '(')) return { kind: 'name', parts: dottedName(p, p.name()), span: p.span(start) };
  p.advance();
  p.descend();
  return p.ascend({ kind: 'identifier', value: p.parenthesized(nameSource), span: p.span(start) });
}

export const plainName = ({ name, span }: Identifier): ObjectName => ({ kind: 'name', parts: [name], span });

/** `(a, b)`, if it is there. */
export const columnList = (p: Parser): Identifier[] => (p.is('(') ? p.tuple(identifier) : []);

/** A Scripting variable that receives a value; its colon is optional. */
export function targetVariable(p: Parser): Identifier {
  p.accept(':');
  return identifier(p);
}

export const ifExists = (p: Parser): boolean => p.accept('IF', 'EXISTS');

export const ifNotExists = (p: Parser): boolean => p.accept('IF', 'NOT', 'EXISTS');
