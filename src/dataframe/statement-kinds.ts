/** Tells what a statement is from its first words, where no parser is at hand. */

import type { StatementType } from '../connection/connection.js';
import { tokensOf } from '../sql/lexer.js';

const BY_FIRST_WORD: readonly (readonly [RegExp, StatementType])[] = [
  [/^(SELECT|WITH|VALUES|\() /, 'select'],
  [/^(ALTER SESSION|SET|UNSET)\b/, 'session'],
  [/^(CREATE|ALTER|DROP|UNDROP|GRANT|REVOKE|COMMENT) /, 'ddl'],
  [/^(COMMIT|ROLLBACK|START) |^BEGIN (;|TRANSACTION|WORK|NAME)?$/, 'transaction'],
  [/^USE /, 'use'],
  [/^INSERT /, 'insert'],
  [/^UPDATE /, 'update'],
  [/^DELETE /, 'delete'],
  [/^MERGE /, 'merge'],
];

/** Whatever else returns rows counts as a call. */
export function statementTypeOf(text: string): StatementType {
  const [first, second] = tokensOf(text);
  const words = `${first?.key} ${second?.key ?? ''}`;
  return BY_FIRST_WORD.find(([pattern]) => pattern.test(words))?.[1] ?? 'call';
}
