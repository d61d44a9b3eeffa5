/** `NAME = value` options, and the clauses that mean the same. */

import { duplicateProperty } from '../../errors/syntax.js';
import type { Property, PropertySyntax } from '../ast/ddl.js';
import type { Identifier } from '../ast/expression.js';
import type { Token } from '../lexer.js';
import { expression } from './expression.js';
import { atPlaceholder, dottedName, objectName, placeholder } from './names.js';
import { isString, type Parser } from './parser.js';

const REFUSED_CLAUSES = ['AGGREGATION POLICY', 'JOIN POLICY', 'PROJECTION POLICY', 'CONTACT ('];

/** Refuses the governance clauses that may stand among any object's or column's options. */
export function refuseGovernance(p: Parser): void {
  const start = p.token;
  const clause = p.attempt(() => {
    p.accept('WITH');
    return p.acceptPhrase(REFUSED_CLAUSES);
  });
  if (clause) p.refuse(clause.replace(' (', ''), start);
}

export const flag = (p: Parser, start: Token, name: string, value = true): Property => ({
  name,
  value: { kind: 'boolean', value },
  span: p.span(start),
});

export const textProperty = (p: Parser, start: Token, name: string, value: string): Property => ({
  name,
  value: { kind: 'string', value },
  span: p.span(start),
});

export function propertyValue(p: Parser): PropertySyntax {
  if (isString(p.token)) return { kind: 'string', value: p.string() };
  if (atPlaceholder(p.token)) return { kind: 'expr', expr: placeholder(p) };
  if (p.is('(')) {
    p.descend();
    if (p.peek(2).key === '=') return p.ascend({ kind: 'properties', properties: p.parenthesized(properties) });
    return p.ascend({ kind: 'list', items: p.enclosed('(', ')', propertyValue) });
  }
  const sign = p.acceptAny('-', '+');
  if (p.token.kind === 'number') return { kind: 'number', value: (sign === '-' ? '-' : '') + p.source(p.advance()) };
  if (sign) p.fail();
  const truth = p.choose({ TRUE: true, FALSE: false });
  if (truth !== undefined) return { kind: 'boolean', value: truth };
  if (!p.is('IDENTIFIER', '(')) return { kind: 'name', parts: dottedName(p, p.anyName()) };
  const name = objectName(p);
  return name.kind === 'name' ? { kind: 'name', parts: name.parts } : { kind: 'expr', expr: name.value };
}

export function clusterBy(p: Parser): Property | undefined {
  const start = p.token;
  if (!p.accept('CLUSTER', 'BY')) return undefined;
  p.accept('LINEAR');
  const { text } = p.sourced(() => p.tuple(expression));
  return textProperty(p, start, 'CLUSTER_BY', text.slice(1, -1));
}

/** The property that comes next, if any. */
export function property(p: Parser): Property | undefined {
  const start = p.token;
  if (isString(start) && p.peek().key === '=') {
    const name = p.string();
    p.advance();
    return { name, value: propertyValue(p), span: p.span(start) };
  }
  if (start.kind !== 'word') return undefined;
  const ordered = p.peek().key === '=' ? undefined : p.choose({ ORDER: true, NOORDER: false });
  if (ordered !== undefined) return flag(p, start, 'ORDER', ordered);
  const isSequenceOption = p.acceptPhrase(['START WITH', 'START', 'INCREMENT BY', 'INCREMENT']);
  if (!isSequenceOption) {
    if (p.peek().key !== '=' && !(p.is('COMMENT') && isString(p.peek()))) return clusterBy(p);
    p.advance();
  }
  p.accept('=');
  return { name: start.key, value: propertyValue(p), span: p.span(start) };
}

export function addProperty(list: Property[], added: Property): void {
  if (list.some(({ name }) => name === added.name)) throw duplicateProperty(added.name, added.span);
  list.push(added);
}

/** Any number of properties, with or without commas between them. */
export function properties(p: Parser): Property[] {
  const list: Property[] = [];
  for (let next = property(p); next; next = p.accept(',') ? (property(p) ?? p.fail()) : property(p)) {
    addProperty(list, next);
  }
  return list;
}

/** What follows SET. */
export function setProperties(p: Parser): Property[] {
  const list = properties(p);
  if (list.length > 0) return list;
  if (p.token.kind === 'word') p.advance();
  return p.fail();
}

/** What follows UNSET. */
export const propertyNames = (p: Parser): Identifier[] =>
  p.list(() => {
    const start = p.token;
    return { name: p.anyName(), span: p.span(start) };
  });
