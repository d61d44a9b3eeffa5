/** MATCH_RECOGNIZE and its patterns. */

import type { TableExpr } from '../ast/query.js';
import {
  MATCH_OUTPUTS,
  type MatchRecognize,
  type MatchSkip,
  type NamedExpr,
  type RowPattern,
} from '../ast/row-pattern.js';
import type { Token } from '../lexer.js';
import { expression, orderBy } from './expression.js';
import { tableAlias } from './from.js';
import { count, identifier, isName, type Parser } from './parser.js';

export function matchRecognize(p: Parser, source: TableExpr, start: Token): MatchRecognize {
  p.expect('(');
  const clause = {
    partitionBy: p.after('PARTITION BY', () => p.list(expression)) ?? [],
    orderBy: orderBy(p),
    measures: p.after('MEASURES', measures) ?? [],
    output: p.choose(MATCH_OUTPUTS) ?? 'summary',
    skip: p.after('AFTER MATCH SKIP', skip) ?? { to: 'past' },
    pattern: p.after('PATTERN', () => p.parenthesized(sequence)) ?? p.fail(),
    definitions: p.after('DEFINE', () => p.list(definition)) ?? p.fail(),
  };
  p.expect(')');
  return { kind: 'matchRecognize', source, ...clause, alias: tableAlias(p), span: p.span(start) };
}

function measures(p: Parser): NamedExpr[] {
  p.inMeasures = true;
  const items = p.list(() => {
    const expr = expression(p);
    p.accept('AS');
    return { expr, name: identifier(p) };
  });
  p.inMeasures = false;
  return items;
}

function definition(p: Parser): NamedExpr {
  const name = identifier(p);
  p.expect('AS');
  return { name, expr: expression(p) };
}

function skip(p: Parser): MatchSkip {
  const simple = p.choose({ 'PAST LAST ROW': 'past', 'TO NEXT ROW': 'next' });
  if (simple) return { to: simple };
  p.expect('TO');
  return { to: p.choose({ FIRST: 'first', LAST: 'last' }) ?? 'last', symbol: p.name() };
}

const grouped = (type: 'sequence' | 'choice', items: readonly RowPattern[]): RowPattern =>
  items.length === 1 && items[0] ? items[0] : { type, items };

/** In Snowflake `|` binds more tightly than one item's following another. */
function sequence(p: Parser): RowPattern {
  p.descend();
  const items: RowPattern[] = [];
  do {
    const choices = [repetition(p)];
    while (p.accept('|')) choices.push(repetition(p));
    items.push(grouped('choice', choices));
  } while (isName(p.token) || ['(', '{', '^', '$'].includes(p.token.key));
  return p.ascend(grouped('sequence', items));
}

function bounds(p: Parser): { readonly min: number; readonly max?: number } | undefined {
  const sign = p.choose({ '*': { min: 0 }, '+': { min: 1 }, '?': { min: 0, max: 1 } });
  if (sign || p.is('{', '-') || !p.accept('{')) return sign;
  const min = p.is(',') ? 0 : count(p);
  let max: number | undefined = min;
  if (p.accept(',')) max = p.is('}') ? undefined : count(p);
  if (max !== undefined && max < min) p.fail(p.previous);
  p.expect('}');
  return { min, max };
}

function repetition(p: Parser): RowPattern {
  const item = patternItem(p);
  const times = bounds(p);
  return times ? { type: 'repetition', item, ...times, reluctant: p.accept('?') } : item;
}

function patternItem(p: Parser): RowPattern {
  const anchor = p.choose({ '^': 'start', $: 'end' });
  if (anchor) return { type: anchor };
  if (p.is('(')) return p.parenthesized(sequence);
  if (p.is('PERMUTE', '(') && p.accept('PERMUTE')) return { type: 'permutation', items: p.tuple(sequence) };
  if (!p.accept('{', '-')) return { type: 'symbol', name: p.name() };
  const item = sequence(p);
  p.expect('-', '}');
  return { type: 'exclusion', item };
}
