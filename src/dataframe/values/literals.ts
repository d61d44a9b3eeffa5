/** Writes a program's values as text, as JSON and as SQL literals. No digit is lost. */

import { nanosFromMillis } from '../../common/durations.js';
import type { Expr } from '../../sql/ast/expression.js';
import { callNode, castNode, literalNode, span, textNode } from '../syntax.js';
import { fractionText, type Native, PreciseDate } from './native.js';

/** A value that a program gives. `undefined` is NULL. */
export type Input = Native | undefined;

const MILLISECONDS_PER_MINUTE = 60_000;

const hexText = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0').toUpperCase()).join('');

export function epochNanoseconds(date: Date): bigint {
  if (Number.isNaN(date.getTime())) throw new RangeError('An invalid Date cannot be sent as a value.');
  return date instanceof PreciseDate ? date.epochNanoseconds : nanosFromMillis(date.getTime());
}

export const offsetOf = (date: Date): number => (date instanceof PreciseDate ? date.offsetMinutes : 0);

/** ISO 8601 with an offset, which every date and timestamp type reads rightly whatever the session's time zone. */
export function dateText(date: Date): string {
  const fraction = fractionText(epochNanoseconds(date));
  const offset = offsetOf(date);
  const clock = new Date(date.getTime() + offset * MILLISECONDS_PER_MINUTE).toISOString().slice(0, -5);
  const zone = new Date(Math.abs(offset) * MILLISECONDS_PER_MINUTE).toISOString().slice(11, 16);
  return `${clock}${fraction}${offset < 0 ? '-' : '+'}${zone}`;
}

function refuse(value: unknown): never {
  const kind = typeof value === 'object' ? value?.constructor?.name : typeof value;
  throw new TypeError(`A ${kind} cannot be sent as a value.`);
}

/** Like JSON.stringify, but bigints keep their digits, NaN and Infinity stay, and what JSON would drop is refused. */
export function toJson(value: Input): string {
  if (value === null || value === undefined) return 'null';
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value instanceof Date || value instanceof Uint8Array) {
    return typeof value === 'object' ? `"${valueText(value)}"` : valueText(value);
  }
  if (Array.isArray(value)) return `[${Array.from(value, toJson).join(',')}]`;
  if (Object.prototype.toString.call(value) !== '[object Object]') refuse(value);
  let members = '';
  for (const [key, member] of Object.entries(value)) {
    if (member !== undefined) members += `${members && ','}${JSON.stringify(key)}:${toJson(member)}`;
  }
  return `{${members}}`;
}

/** The text that casts back to the value. */
export function valueText(value: NonNullable<Native>): string {
  if (typeof value === 'function' || typeof value === 'symbol') refuse(value);
  if (typeof value !== 'object') return String(value);
  if (value instanceof Date) return dateText(value);
  return value instanceof Uint8Array ? hexText(value) : toJson(value);
}

/** Digits with an optional sign, point and exponent. */
export function numberNode(digits: string): Expr {
  if (!digits.startsWith('-')) return literalNode({ type: 'number', value: digits });
  return { kind: 'unary', operator: '-', operand: numberNode(digits.slice(1)), span };
}

const FIRST_INEXACT_INTEGER = 10n ** 38n;

function integerText(value: bigint): string {
  if (value < FIRST_INEXACT_INTEGER && value > -FIRST_INEXACT_INTEGER) return String(value);
  throw new RangeError(`${value} has more than 38 digits.`);
}

/** A literal of the value's own type. */
export function literal(value: Input): Expr {
  if (value === null || value === undefined) return literalNode({ type: 'null' });
  if (typeof value === 'boolean') return literalNode({ type: 'boolean', value });
  if (typeof value === 'bigint') return numberNode(integerText(value));
  if (Number.isSafeInteger(value)) return numberNode(String(value));
  if (value instanceof Uint8Array) return literalNode({ type: 'binary', value: hexText(value) });
  const text = textNode(valueText(value));
  if (typeof value === 'string') return text;
  if (typeof value === 'number') return castNode(text, 'FLOAT');
  if (value instanceof Date) return castNode(text, offsetOf(value) ? 'TIMESTAMP_TZ' : 'TIMESTAMP_NTZ');
  return castNode(callNode('PARSE_JSON', text), Array.isArray(value) ? 'ARRAY' : 'OBJECT');
}

/** A literal that is compared with a column or stored in one. A Date stays text, so that it takes the column's type. */
export const operandLiteral = (value: Input): Expr => literal(value instanceof Date ? dateText(value) : value);
