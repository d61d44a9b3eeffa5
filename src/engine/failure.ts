/** Turns DuckDB's failures into Snowflake's. No text of DuckDB's, and so no physical name, passes through. */

import { divisionByZero, numberNotRecognized, numberOutOfRange, valueError } from '../errors/conversion.js';
import { internalError, resourceExhausted, subqueryHasManyRows } from '../errors/engine.js';
import { SqlError } from '../errors/sql-error.js';
import { invalidRegularExpression } from '../errors/string.js';
import { tooComplex } from '../errors/syntax.js';
import { temporalOutOfRange } from '../errors/temporal.js';
import { ERROR_MARK } from './sql.js';

export { debug } from '../errors/engine.js';

type Rule = readonly [pattern: RegExp, translate: (...groups: string[]) => SqlError];

const NUMERIC = String.raw`(?:DECIMAL|U?INT\d*|(?:HUGE|BIG|SMALL|TINY)INT|DOUBLE|FLOAT)`;

/** Each pattern is anchored, since a message may quote users' text further on. */
const RULES: readonly Rule[] = [
  [new RegExp(`^Invalid Input Error: ${ERROR_MARK}([-\\d]\\d{5})(\\w{5})(.*)$`, 's'), valueError],
  [/^[\w ]+ Error: (?:Division|Modulo) by zero/i, divisionByZero],
  [/^Invalid Input Error: More than one row returned by a subquery/, subqueryHasManyRows],
  [
    /^Conversion Error: (?:Could not cast value|Casting value|Type \S+ with value) "?([^\s"]+)/,
    (value) => numberOutOfRange(value),
  ],
  [new RegExp(`^Conversion Error: Could not convert string ["'](.*?)["'] to ${NUMERIC}`, 's'), numberNotRecognized],
  [/^(?:Conversion|Out of Range|Invalid Input) Error: [^"']*\b(?:date|timestamp|interval)\b/i, temporalOutOfRange],
  [/^Out of Range Error: Overflow in \w+ of \S+ \(([-\d. +*]+)\)/, (operation) => numberOutOfRange(operation)],
  [
    /^Out of Range Error: |^(?:Conversion|Invalid Input) Error: [^"']*(?:overflow|out of range|Failed to cast decimal)/i,
    () => numberOutOfRange('too large'),
  ],
  [
    /^Invalid Input Error: ((?:missing [)\]]|unexpected \)|invalid (?:escape|character class|perl|named|repetition)|no argument for repetition|bad repetition|trailing \\|pattern too large)[^:]*):? ?(.*)/s,
    (reason, pattern) => invalidRegularExpression(pattern, reason),
  ],
  [/^Out of Memory Error: /, () => resourceExhausted('out of memory')],
  [
    /^(?:IO|TransactionContext|FATAL) Error: .*(?:No space left|quota exceeded|File too large)/is,
    () => resourceExhausted('the disk is full'),
  ],
  [
    /^(?:Parser|Binder) Error: (?:Max expression depth|memory exhausted|Maximum recursion depth)/i,
    () => tooComplex('it is nested too deeply'),
  ],
];

/** The message by which a callback's error crosses DuckDB and comes back whole. */
export const marked = ({ code, sqlState, message }: SqlError): string => `${ERROR_MARK}${code}${sqlState}${message}`;

export function translateFailure(error: unknown): SqlError {
  if (error instanceof SqlError) return error;
  const message = error instanceof Error ? error.message : '';
  for (const [pattern, translate] of RULES) {
    const match = pattern.exec(message);
    if (match) return translate(...match.slice(1));
  }
  return internalError(error);
}
