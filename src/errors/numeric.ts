/** Errors of numeric, bitwise and data generation functions. */

import { valueError } from './conversion.js';
import type { SqlError } from './sql-error.js';

const DOMAIN_CODES: Readonly<Record<string, readonly [string, string]>> = {
  log: ['100043', '2201E'],
  pow: ['100053', '2201F'],
};

/** A FLOAT function was given arguments outside its domain. */
export function invalidFloatOperation(name: string, args: string): SqlError {
  const [code, sqlState] = DOMAIN_CODES[name] ?? ['100044', '22P01'];
  return valueError(code, sqlState, `Invalid floating point operation: ${name}(${args})`);
}

export function factorialOutOfRange(value: bigint): SqlError {
  const reason =
    value < 0n
      ? `Input of factorial function can't be negative. ${value} is invalid.`
      : `${value} is too large for factorial function.`;
  return valueError('100045', '22003', `Numeric value is out of range, error: ${reason}`);
}

export const invalidBuckets = (count: bigint, low: bigint | number, high: bigint | number): SqlError =>
  valueError(
    '100150',
    '22000',
    `Invalid argument for width bucket function, want ${count} (num_buckets) > 0 and ${low} (min_value) != ${high} (max_value)`,
  );

export const bitIndexOutOfRange = (index: bigint): SqlError =>
  valueError('100050', '22023', `Bit index ${index} out of range; Should be between 0 and 127`);

export const lengthsDiffer = (first: number, second: number): SqlError =>
  valueError(
    '100544',
    '22026',
    `The lengths of two variable-sized fields do not match: first length ${first}, second length ${second}`,
  );
