/** Prints a number by a format model. */

import { remembering } from '../../common/remembering.js';
import type { FormatUse } from '../../errors/conversion.js';
import { type Decimal, digitCount, formatDecimal, magnitude, rescale, trimDecimal } from '../decimal.js';
import { decimalExponent, floatToDecimal, formatFloat, MAX_FLOAT_DIGITS, shownDecimal } from '../float.js';
import { type Element, find, hasSign, isNumberElement, KEPT_FORMATS, leading, type Model, readModel } from './model.js';

/** What a fixed-position model shows in each digit's place; a space where the digit is left out. */
interface Digits {
  readonly whole: string;
  readonly fraction: string;
  readonly exponent: number;
}

const OVERFLOW = '#';

const overflowed = ({ whole, fraction }: Model): Digits => ({
  whole: OVERFLOW.repeat(whole.length),
  fraction: OVERFLOW.repeat(fraction.length),
  exponent: 0,
});

/** Pads the digits to the model's places: with zeros from its first 0 on, and with spaces before that. */
function padWhole(digits: string, { whole }: Model): string {
  const zero = whole.findIndex(({ text }) => text === '0');
  return digits.padStart(zero < 0 ? 0 : whole.length - zero, '0').padStart(whole.length);
}

function hexDigits(number: Decimal, model: Model, hex: Element): Digits {
  const value = rescale(number.unscaled, number.scale, 0);
  const bits = 4 * model.whole.length;
  if (magnitude(value) >> BigInt(bits) > 0n) return overflowed(model);
  const digits = (hasSign(model) ? magnitude(value) : BigInt.asUintN(bits, value)).toString(16);
  return { whole: padWhole(hex.text === 'X' ? digits.toUpperCase() : digits, model), fraction: '', exponent: 0 };
}

function decimalDigits(number: Decimal, model: Model): Digits {
  const places = model.fraction.length;
  const rounded = (exponent: number): bigint => magnitude(rescale(number.unscaled, number.scale + exponent, places));
  let exponent = 0;
  if (find(model, 'exponent') && number.unscaled !== 0n) {
    exponent = decimalExponent(number) - model.whole.length + 1;
    if (digitCount(rounded(exponent)) > model.whole.length + places) exponent++;
  }
  const [whole = '', fraction = ''] = formatDecimal(rounded(exponent), places).split('.');
  const shown = whole === '0' && (find(model, 'B') || model.whole.length === 0) ? '' : whole;
  if (shown.length > model.whole.length) return overflowed(model);
  const kept = model.fraction.findLastIndex(({ text }) => text === '0') + 1;
  return {
    whole: padWhole(shown, model),
    fraction: fraction.replace(/0+$/, '').padEnd(kept, '0').padEnd(places),
    exponent,
  };
}

/** The widest that EE prints. */
const VARIABLE_EXPONENT_WIDTH = 5;

function exponentText({ text }: Element, exponent: number): string {
  if (text.length === 2) return `${text[0]}${exponent}`.padEnd(VARIABLE_EXPONENT_WIDTH);
  const width = text.length - 2;
  const digits = String(Math.abs(exponent)).padStart(width, '0');
  return `${text[0]}${exponent < 0 ? '-' : '+'}${digits.length > width ? OVERFLOW.repeat(width) : digits}`;
}

/** A FLOAT too large for its digits to show is scientific even under TM9, and under TM a tiny one is too. */
function minimalText(number: Decimal, { text, compact }: Element, floating: boolean): string {
  const absolute = { ...number, unscaled: magnitude(number.unscaled) };
  const plain = ({ unscaled, scale }: Decimal): string =>
    formatDecimal(rescale(unscaled, scale, Math.max(scale, 0)), Math.max(scale, 0));
  const exponent = decimalExponent(number);
  const mantissa = plain(trimDecimal({ ...absolute, scale: absolute.scale + exponent }));
  const scientific = `${mantissa}${text.startsWith('T') ? 'E' : 'e'}${exponent}`;
  const word = text.toUpperCase();
  const extreme = exponent >= MAX_FLOAT_DIGITS || (word === 'TM' && exponent < -4);
  if (word === 'TME' || (floating && extreme)) return scientific;
  const positional = plain(compact ? trimDecimal(absolute) : absolute);
  const [, decimals, groupSize] = /\((\w+),?(\d*)\)/.exec(word) ?? [];
  if (decimals === undefined) return positional;
  const scale = decimals === 'ALL' ? absolute.scale : Math.min(Number(decimals), absolute.scale);
  const limited = plain({ unscaled: rescale(absolute.unscaled, absolute.scale, scale), scale });
  if (!Number(groupSize)) return limited;
  return limited.replace(/^\d+/, (whole) => whole.replace(new RegExp(`\\B(?=(\\d{${groupSize}})+$)`, 'g'), ','));
}

/** `body` gives the text of each element that shows part of the number itself. */
function assemble(model: Model, negative: boolean, body: (element: Element) => string): string {
  const { elements } = model;
  const [first, last] = [elements.findIndex(isNumberElement), elements.findLastIndex(isNumberElement)];
  const sign = negative ? '-' : '+';
  const reserved = find(model, 'minimal') || elements[first]?.compact ? '' : ' ';
  const [floatingSign, floatingDollar] = [leading(model, 'S'), leading(model, '$')];
  const implied = hasSign(model) || model.hex ? '' : negative ? '-' : reserved;
  let prefix = `${floatingSign ? sign : implied}${floatingDollar ? '$' : ''}`;
  const cell = (element: Element): string => {
    const { kind, text } = element;
    if (isNumberElement(element) || kind === 'exponent') return body(element);
    if (kind === 'MI') return negative ? '-' : ' ';
    if (kind === 'S') return floatingSign ? '' : sign;
    return kind === 'literal' || kind === '%' || (kind === '$' && !floatingDollar) ? text : '';
  };
  let output = '';
  for (const [i, element] of elements.entries()) {
    const text = cell(element);
    if (isNumberElement(element) && text !== ' ') [output, prefix] = [output + prefix, ''];
    output += element.compact && element.kind !== 'literal' ? text.trim() : text;
    if (i === last) output += prefix;
  }
  return output;
}

function fixedBody({ whole, fraction, exponent }: Digits): (element: Element) => string {
  const places = whole + fraction;
  let next = 0;
  return (element) => {
    if (element.kind === 'digit') return places.charAt(next++);
    if (element.kind === 'point') return '.';
    if (element.kind === 'exponent') return exponentText(element, exponent);
    return places.charAt(next - 1).trim() && places.charAt(next).trim() ? ',' : ' ';
  };
}

export function printByModel(value: Decimal | number, model: Model): string {
  const minimal = find(model, 'minimal');
  if (typeof value === 'number' && !Number.isFinite(value)) {
    return assemble(model, value < 0, minimal ? () => formatFloat(Math.abs(value)) : fixedBody(overflowed(model)));
  }
  const exact = typeof value !== 'number' ? value : minimal ? trimDecimal(shownDecimal(value)) : floatToDecimal(value);
  const number = find(model, '%') ? { ...exact, scale: exact.scale - 2 } : exact;
  const negative = number.unscaled < 0n;
  if (minimal) return assemble(model, negative, () => minimalText(number, minimal, typeof value === 'number'));
  const digits = model.hex ? hexDigits(number, model, model.hex) : decimalDigits(number, model);
  return assemble(model, negative, fixedBody(digits));
}

/** Prints a NUMBER, given as a Decimal, or a FLOAT. */
export function numberPrinter(target: FormatUse['target']): (value: Decimal | number, format: string) => string {
  const modelOf = remembering(KEPT_FORMATS, (format: string) => readModel(format, { direction: 'output', target }));
  return (value, format) => printByModel(value, modelOf(format));
}
