/** Prints the clause of a MATCH_RECOGNIZE. */

import { MATCH_OUTPUTS, type MatchRecognize, type MatchSkip, type RowPattern } from '../ast/row-pattern.js';
import { quoteIfNeeded } from '../identifiers.js';
import { list, printExpr, printIdentifier, printOrderBy, words } from './expression.js';

function printPattern(pattern: RowPattern): string {
  switch (pattern.type) {
    case 'symbol':
      return quoteIfNeeded(pattern.name);
    case 'start':
      return '^';
    case 'end':
      return '$';
    case 'sequence':
    case 'choice':
      return `(${pattern.items.map(printPattern).join(pattern.type === 'choice' ? ' | ' : ' ')})`;
    case 'permutation':
      return `PERMUTE(${list(pattern.items, printPattern)})`;
    case 'exclusion':
      return `{- ${printPattern(pattern.item)} -}`;
    case 'repetition':
      return `(${printPattern(pattern.item)}){${pattern.min},${pattern.max ?? ''}}${pattern.reluctant ? '?' : ''}`;
  }
}

function printSkip(skip: MatchSkip): string {
  if ('symbol' in skip) return `TO ${skip.to.toUpperCase()} ${quoteIfNeeded(skip.symbol)}`;
  return skip.to === 'past' ? 'PAST LAST ROW' : 'TO NEXT ROW';
}

export const printMatching = ({
  partitionBy,
  orderBy,
  measures,
  output,
  skip,
  pattern,
  definitions,
}: MatchRecognize): string =>
  words(
    partitionBy.length > 0 && `PARTITION BY ${list(partitionBy, printExpr)}`,
    printOrderBy(orderBy),
    measures.length > 0 &&
      `MEASURES ${list(measures, ({ expr, name }) => `${printExpr(expr)} AS ${printIdentifier(name)}`)}`,
    Object.entries(MATCH_OUTPUTS).find(([, kind]) => kind === output)?.[0],
    `AFTER MATCH SKIP ${printSkip(skip)} PATTERN (${printPattern(pattern)})`,
    `DEFINE ${list(definitions, ({ expr, name }) => `${printIdentifier(name)} AS ${printExpr(expr)}`)}`,
  );
