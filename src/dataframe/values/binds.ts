/** Gives a statement its values. Only text and numbers travel as binds, since a procedure can bind nothing else. */

import type { Binds } from '../../connection/connection.js';
import { type Token, tokensOf } from '../../sql/lexer.js';
import { printExpr } from '../../sql/print.js';
import { FLOAT, INTEGER, NULL_TYPE, textType } from '../../types/data-type.js';
import type { TypedValue } from '../../types/value.js';
import { dateText, type Input, operandLiteral } from './literals.js';

/** The text up to its last token that is no semicolon. */
export const unterminated = (text: string): string =>
  text.slice(0, [...tokensOf(text)].findLast(({ key }) => key !== ';')?.end).trim();

function asBind(value: Input): TypedValue | undefined {
  if (value === null || value === undefined) return { type: NULL_TYPE, value: null };
  if (value instanceof Date) return asBind(dateText(value));
  if (typeof value === 'string') return { type: textType(Math.max(value.length, 1)), value };
  if (Number.isSafeInteger(value)) return { type: INTEGER, value: BigInt(value as number) };
  // The driver would bind a whole number of any size as an exact one.
  const isFraction = Number.isFinite(value) && !Number.isInteger(value);
  return isFraction ? { type: FLOAT, value: value as number } : undefined;
}

/** After one of these, `:1` is a step of a path and no placeholder. */
const endsOperand = (token: Token | undefined, colon: Token): boolean =>
  token?.end === colon.start && (token.kind !== 'symbol' || token.key === ')' || token.key === ']');

/** The text with a literal in place of each `?` and `:1`. */
export function inlineValues(text: string, values: readonly Input[]): string {
  if (values.length === 0) return text;
  const tokens = [...tokensOf(text)];
  let [result, copied, questions] = ['', 0, 0];
  tokens.forEach((token, i) => {
    const next = tokens[i + 1];
    const isNumbered = token.key === ':' && next?.kind === 'number' && !endsOperand(tokens[i - 1], token);
    if (token.key !== '?' && !isNumbered) return;
    const position = isNumbered ? Number(text.slice(next.start, next.end)) : ++questions;
    // A placeholder without a value is left for the warehouse to report.
    if (position > values.length) return;
    const printed = printExpr(operandLiteral(values[position - 1]));
    result += `${text.slice(copied, token.start)} ${printed.startsWith('-') ? `(${printed})` : printed} `;
    copied = (isNumbered ? next : token).end;
  });
  return result + text.slice(copied);
}

export function withValues(text: string, values: readonly Input[]): { readonly text: string; readonly binds: Binds } {
  const binds: Record<string, TypedValue> = {};
  for (const [i, value] of values.entries()) {
    const bind = asBind(value);
    if (!bind) return { text: inlineValues(text, values), binds: {} };
    binds[i + 1] = bind;
  }
  return { text, binds };
}
