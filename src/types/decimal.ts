/** Exact arithmetic on NUMBER values, which are integers beside a scale. */

import { MAX_PRECISION, type NumberType } from './data-type.js';

/** The number `unscaled / 10^scale`. The scale may be negative. */
export interface Decimal {
  readonly unscaled: bigint;
  readonly scale: number;
}

export type Rounding = 'halfAway' | 'halfEven' | 'floor' | 'ceil' | 'trunc';

const POWERS = Array.from({ length: 2 * MAX_PRECISION + 1 }, (_, exponent) => 10n ** BigInt(exponent));

export const powerOfTen = (exponent: number): bigint => POWERS[exponent] ?? 10n ** BigInt(exponent);

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

export const digitCount = (value: bigint): number => magnitude(value).toString().length;

export const fitsPrecision = (unscaled: bigint, precision: number): boolean =>
  magnitude(unscaled) < powerOfTen(precision);

/** How many digits the type has before the point. */
export const leadingDigits = (type: NumberType): number => type.precision - type.scale;

/** The digits of a NUMBER, with as many decimals as its scale. */
export function formatDecimal(unscaled: bigint, scale: number): string {
  if (scale === 0) return unscaled.toString();
  const digits = magnitude(unscaled)
    .toString()
    .padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function divideRounded(dividend: bigint, divisor: bigint, rounding: Rounding = 'halfAway'): bigint {
  const quotient = dividend / divisor;
  const remainder = dividend % divisor;
  if (remainder === 0n || rounding === 'trunc') return quotient;
  const negative = dividend < 0n !== divisor < 0n;
  const away = negative ? quotient - 1n : quotient + 1n;
  if (rounding === 'floor') return negative ? away : quotient;
  if (rounding === 'ceil') return negative ? quotient : away;
  const pastHalf = 2n * magnitude(remainder) - magnitude(divisor);
  if (pastHalf === 0n && rounding === 'halfEven') return quotient % 2n === 0n ? quotient : away;
  return pastHalf < 0n ? quotient : away;
}

/** The same number as an integer beside another scale. */
export function rescale(unscaled: bigint, from: number, to: number, rounding?: Rounding): bigint {
  if (to === from) return unscaled;
  return to > from ? unscaled * powerOfTen(to - from) : divideRounded(unscaled, powerOfTen(from - to), rounding);
}

/** The number as a value of the type, or undefined if it is too large. */
export function fitDecimal({ unscaled, scale }: Decimal, type: NumberType): bigint | undefined {
  const value = rescale(unscaled, scale, type.scale);
  return fitsPrecision(value, type.precision) ? value : undefined;
}

/** The same number without zeros at the end of its fraction. */
export function trimDecimal({ unscaled, scale }: Decimal): Decimal {
  let trimmed = { unscaled, scale };
  while (trimmed.scale > 0 && trimmed.unscaled % 10n === 0n) {
    trimmed = { unscaled: trimmed.unscaled / 10n, scale: trimmed.scale - 1 };
  }
  return trimmed;
}

const DECIMAL_TEXT = /^\s*([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?\s*$/i;

/** Far past what any type holds, yet small enough that a power of ten stays cheap. */
const MAX_EXPONENT = 10_000;

/** Reads digits with an optional sign, point and exponent, or gives undefined. */
export function parseDecimal(text: string): Decimal | undefined {
  const match = DECIMAL_TEXT.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const shift = Math.max(-MAX_EXPONENT, Math.min(Number(exponent), MAX_EXPONENT));
  return { unscaled: BigInt(`${sign}${whole}${fraction}`), scale: fraction.length - shift };
}
