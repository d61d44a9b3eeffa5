/** Names of data types. Whether a name means anything is the binder's business. */

import type { TypeName } from '../ast/expression.js';
import { wordSet } from '../identifiers.js';
import { count, isName, type Parser } from './parser.js';

type Member = NonNullable<TypeName['members']>[number];

const TWO_WORDS = ['DOUBLE PRECISION', 'CHAR VARYING', 'CHARACTER VARYING', 'NCHAR VARYING'];
const ZONES = ['WITH LOCAL TIME ZONE', 'WITH TIME ZONE', 'WITHOUT TIME ZONE'];
const STRUCTURED = wordSet('ARRAY MAP OBJECT');

const member = (p: Parser): Member => ({ type: typeName(p), notNull: p.accept('NOT', 'NULL') });

const field = (p: Parser): Member => ({ name: p.exactName(), ...member(p) });

export function typeName(p: Parser): TypeName {
  const start = p.token;
  if (start.kind !== 'word' || !isName(start)) p.fail();
  if (p.is('INTERVAL')) p.refuse('INTERVAL data type');
  const name = p.acceptPhrase(TWO_WORDS) ?? p.advance().key;
  if (STRUCTURED.has(name) && p.is('(')) {
    p.descend();
    const members = name === 'OBJECT' ? p.enclosed('(', ')', field) : p.tuple(member);
    return p.ascend({ name, sizes: [], members, span: p.span(start) });
  }
  if (name === 'VECTOR') {
    p.expect('(');
    p.descend();
    const members = [p.ascend(member(p))];
    p.expect(',');
    const sizes = [count(p)];
    p.expect(')');
    return { name, sizes, members, span: p.span(start) };
  }
  const sizes = p.is('(') ? p.enclosed('(', ')', count) : [];
  const zone = name === 'TIMESTAMP' ? p.acceptPhrase(ZONES) : undefined;
  return { name: zone ? `${name} ${zone}` : name, sizes, span: p.span(start) };
}
