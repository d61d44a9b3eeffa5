/** Names of data types. Whether a name means anything is the binder's business. */

import type { TypeName } from '../ast/expression.js';
import { wordSet } from '../identifiers.js';
import type { Token } from '../lexer.js';
import { count, isName, type Parser } from './parser.js';

type Member = NonNullable<TypeName['members']>[number];

const TWO_WORDS = ['DOUBLE PRECISION', 'CHAR VARYING', 'CHARACTER VARYING', 'NCHAR VARYING'];
const ZONES = ['WITH LOCAL TIME ZONE', 'WITH TIME ZONE', 'WITHOUT TIME ZONE'];
const STRUCTURED = wordSet('ARRAY MAP OBJECT');
const INTERVAL_FIELDS = ['YEAR', 'MONTH', 'DAY', 'HOUR', 'MINUTE', 'SECOND'].flatMap((unit) => [unit, `${unit}S`]);

const member = (p: Parser): Member => ({ type: typeName(p), notNull: p.accept('NOT', 'NULL') });

const field = (p: Parser): Member => ({ name: p.exactName(), ...member(p) });

const sizesOf = (p: Parser): number[] => (p.is('(') ? p.enclosed('(', ')', count) : []);

function intervalField(p: Parser): string | undefined {
  return p.acceptAny(...INTERVAL_FIELDS)?.replace(/S$/, '');
}

/** What follows INTERVAL, such as `DAY(2) TO SECOND(3)`. The sizes are the leading field's digits, then a second's. */
export function intervalFields(p: Parser, start: Token): TypeName | undefined {
  const leading = intervalField(p);
  if (!leading) return undefined;
  const sizes = sizesOf(p);
  if (sizes.length > 1 || !p.accept('TO')) return { name: `INTERVAL ${leading}`, sizes, span: p.span(start) };
  const name = `INTERVAL ${leading} TO ${intervalField(p) ?? p.fail()}`;
  return { name, sizes: [sizes[0] ?? 9, ...sizesOf(p)], span: p.span(start) };
}

export function typeName(p: Parser): TypeName {
  const start = p.token;
  if (start.kind !== 'word' || !isName(start)) p.fail();
  if (p.accept('INTERVAL')) return intervalFields(p, start) ?? p.fail();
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
  const sizes = sizesOf(p);
  const zone = name === 'TIMESTAMP' ? p.acceptPhrase(ZONES) : undefined;
  return { name: zone ? `${name} ${zone}` : name, sizes, span: p.span(start) };
}
