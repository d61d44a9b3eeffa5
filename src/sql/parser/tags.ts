/** The clauses that set tags on objects and columns, and a tag's allowed values. */

import type { AlterAction, Property } from '../ast/ddl.js';
import type { Identifier, ObjectName } from '../ast/expression.js';
import type { TagAction, TagSetting } from '../ast/table.js';
import { objectName } from './names.js';
import { type Parser, stringValue } from './parser.js';

function tagSetting(p: Parser): TagSetting {
  const tag = objectName(p);
  p.expect('=');
  if (p.token.kind !== 'string' && /^[$:?]/.test(p.source(p.token))) p.refuse('a variable as the value of a tag');
  return { tag, value: p.string() };
}

/** `[WITH] TAG (name = 'value', …)`, if it comes next. */
export function tagClause(p: Parser): TagSetting[] | undefined {
  if (!p.is('TAG', '(') && !p.is('WITH', 'TAG', '(')) return undefined;
  p.acceptPhrase(['WITH TAG', 'TAG']);
  return p.tuple(tagSetting);
}

/** A list that ends where a comma leads to another column's change. */
function tagList<T>(p: Parser, rule: (p: Parser) => T): T[] {
  const list = [rule(p)];
  while (p.is(',') && p.peek().key !== 'COLUMN' && ['=', '.', '(', ',', ')', ';', ''].includes(p.peek(2).key)) {
    p.advance();
    list.push(rule(p));
  }
  return list;
}

/** SET TAG or UNSET TAG, if it comes next. */
export function tagAction(p: Parser, column?: Identifier): TagAction | undefined {
  const start = p.token;
  const verb = p.acceptPhrase(['SET TAG', 'UNSET TAG']);
  if (!verb) return undefined;
  const settings =
    verb === 'SET TAG' ? tagList(p, tagSetting) : tagList<ObjectName>(p, objectName).map((tag) => ({ tag }));
  return { kind: 'tags', column, settings, span: p.span(start) };
}

export function allowedValuesProperty(p: Parser): Property | undefined {
  const start = p.token;
  if (!p.accept('ALLOWED_VALUES')) return undefined;
  const items = p.list(stringValue).map((value) => ({ kind: 'string', value }) as const);
  return { name: 'ALLOWED_VALUES', value: { kind: 'list', items }, span: p.span(start) };
}

/** What is particular to ALTER TAG. */
export function allowedValuesAction(p: Parser): AlterAction | undefined {
  const start = p.token;
  p.refuseAny(['SET MASKING POLICY', 'UNSET MASKING POLICY'], 'ALTER TAG … ');
  const adds = p.choose({ 'ADD ALLOWED_VALUES': true, 'DROP ALLOWED_VALUES': false });
  return adds === undefined
    ? undefined
    : { kind: 'allowedValues', adds, values: p.list(stringValue), span: p.span(start) };
}
