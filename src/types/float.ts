/** FLOAT values as text and as exact decimals. */

import { type Decimal, digitCount, formatDecimal, magnitude, rescale, trimDecimal } from './decimal.js';

/** The exact value of a finite FLOAT. */
export function floatToDecimal(value: number): Decimal {
  let whole = value;
  let doublings = 0;
  for (; !Number.isInteger(whole); doublings++) whole *= 2;
  return { unscaled: BigInt(whole) * 5n ** BigInt(doublings), scale: doublings };
}

/** The FLOAT nearest to a decimal. */
export const decimalToFloat = ({ unscaled, scale }: Decimal): number => Number(`${unscaled}e${-scale}`);

/** The power of ten of the first digit. */
export const decimalExponent = ({ unscaled, scale }: Decimal): number =>
  unscaled === 0n ? 0 : digitCount(unscaled) - 1 - scale;

export const MIN_FLOAT_DIGITS = 10;
export const MAX_FLOAT_DIGITS = 15;

const significantDigits = (exact: Decimal): number =>
  Math.max(MIN_FLOAT_DIGITS, Math.min(MIN_FLOAT_DIGITS + decimalExponent(exact), MAX_FLOAT_DIGITS));

/** A finite FLOAT rounded as Snowflake shows it: to nine decimals, but to between 10 and 15 digits. */
export function shownDecimal(value: number): Decimal {
  const exact = floatToDecimal(value);
  const scale = significantDigits(exact) - 1 - decimalExponent(exact);
  return { unscaled: rescale(exact.unscaled, exact.scale, scale, 'halfEven'), scale };
}

const trimmedText = (decimal: Decimal): string => {
  const { unscaled, scale } = trimDecimal(decimal);
  return formatDecimal(unscaled, scale);
};

/** A FLOAT cast to VARCHAR. */
export function formatFloat(value: number): string {
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const shown = shownDecimal(value);
  const exponent = decimalExponent(shown);
  if (exponent >= -4 && exponent < MAX_FLOAT_DIGITS) return trimmedText(shown);
  const mantissa = trimmedText({ unscaled: shown.unscaled, scale: digitCount(magnitude(shown.unscaled)) - 1 });
  return `${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

const FINITE_TEXT = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const SPECIAL_TEXT = /^([+-]?)(?:(nan)|inf|infinity)$/i;

/** Reads a FLOAT, NaN and the infinities included, or gives undefined. */
export function parseFloatText(text: string): number | undefined {
  const trimmed = text.trim();
  if (FINITE_TEXT.test(trimmed)) return Number(trimmed);
  const special = SPECIAL_TEXT.exec(trimmed);
  if (!special) return undefined;
  if (special[2]) return Number.NaN;
  return special[1] === '-' ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
}
