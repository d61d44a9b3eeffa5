/** Converts between the values of Snowflake's JavaScript and those that a handler was promised. */

import type { Signature } from '../definition.js';
import { type ArgumentType, type ValueType, valueTypeOf } from '../value-types.js';

export type Types = Required<Pick<Signature, 'args' | 'returns'>>;
export type Handler = (...args: unknown[]) => unknown;

type Convert = (value: never) => unknown;

function wholeNumber(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  throw new RangeError(`${value} is not a whole number that a double holds exactly.`);
}

/** Snowflake gives a DATE as midnight in the session's time zone. */
export function utcMidnight(local: Date): Date {
  const date = new Date(0);
  date.setUTCFullYear(local.getFullYear(), local.getMonth(), local.getDate());
  return date;
}

function localNoon(utc: Date): Date {
  const date = new Date(2000, 0, 1, 12);
  date.setFullYear(utc.getUTCFullYear(), utc.getUTCMonth(), utc.getUTCDate());
  return date;
}

const INWARD: Partial<Record<ValueType, Convert>> = { integer: wholeNumber, boolean: Boolean, date: utcMidnight };
const OUTWARD: Partial<Record<ValueType, Convert>> = { integer: wholeNumber, date: localNoon };

/** Converts arguments in place, and returns the index of the first NULL that may not be one, or else -1. */
export function argumentReader(types: readonly ArgumentType[]): (args: unknown[]) => number {
  const converters = types.map((type) => INWARD[valueTypeOf(type)]);
  const takesNull = types.map((type) => type.endsWith('?'));
  return (args) => {
    for (let i = 0; i < types.length; i++) {
      const [value, convert] = [args[i], converters[i]];
      if (value === undefined && !takesNull[i]) return i;
      if (value === undefined) args[i] = null;
      else if (convert) args[i] = convert(value as never);
    }
    return -1;
  };
}

export function resultWriter(type: ValueType): (result: unknown) => unknown {
  const convert = OUTWARD[type];
  return (result) => {
    if (result === null || result === undefined) return undefined;
    if (result instanceof globalThis.Promise) throw new TypeError('Only a procedure can be async.');
    return convert ? convert(result as never) : result;
  };
}
