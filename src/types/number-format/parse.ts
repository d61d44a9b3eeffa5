/** Reads a number by a format model, which is first turned into a regular expression. */

import { remembering } from '../../common/remembering.js';
import { badNumberFormat, type FormatUse } from '../../errors/conversion.js';
import { type Decimal, parseDecimal } from '../decimal.js';
import { type Element, find, hasSign, isNumberElement, KEPT_FORMATS, leading, type Model, readModel } from './model.js';
import { printByModel } from './print.js';

const literalPattern = (text: string): string => text.replace(/[^\w ]/g, '\\$&').replace(/ +/g, ' +');

/** Each place may be left out, with all those before it, up to the first 0 or the last place. */
function wholePattern(part: readonly Element[], model: Model): string {
  const digit = model.hex ? '[\\da-fA-F]' : '\\d';
  let [pattern, required] = ['', false];
  for (const { kind, text } of part) {
    if (kind === 'digit') {
      pattern = required || pattern === '' ? `${pattern}${digit}` : `(?:${pattern})?${digit}`;
      required ||= text === '0';
    } else if (kind === 'group') pattern += ',?';
    else if (kind === 'literal') pattern += literalPattern(text);
    else if (kind === '_') pattern += ' *';
  }
  return !required && find(model, 'B') ? `(?:${pattern})?` : pattern;
}

function fractionPattern({ fraction }: Model): string {
  const least = fraction.findLastIndex(({ text }) => text === '0') + 1;
  return `(?:\\.\\d{${least},${fraction.length}})${least > 0 ? '' : '?'}`;
}

const POSITIONAL = '(?:\\d+(?:\\.\\d*)?|\\.\\d+)';
const EXPONENT = '(?<exponent>[eE][+-]?\\d{1,3})';

function numberPattern(part: readonly Element[], model: Model): string {
  const minimal = find(model, 'minimal')?.text.toUpperCase();
  if (minimal === 'TME') return `(?<digits>${POSITIONAL})${EXPONENT}`;
  if (minimal === 'TM') return `(?<digits>${POSITIONAL})${EXPONENT}?`;
  if (minimal) return `(?<digits>${minimal.includes(',') ? '\\d[\\d,]*(?:\\.\\d*)?' : POSITIONAL})`;
  const point = part.findIndex(({ kind }) => kind === 'point');
  if (point < 0) return `(?<digits>${wholePattern(part, model)})`;
  return `(?<digits>${wholePattern(part.slice(0, point), model)}${fractionPattern(model)})`;
}

/** The elements around the number itself. */
function affixPattern({ kind, text }: Element): string {
  if (kind === 'literal' || kind === '%' || kind === '$') return literalPattern(text);
  if (kind === 'S') return ' *(?<sign>[+-])';
  if (kind === 'MI') return ' *(?<sign>[+-])?';
  if (kind === 'exponent') return ` *${EXPONENT}`;
  return kind === '_' ? ' *' : '';
}

function patternOf(model: Model): RegExp {
  const { elements } = model;
  const [first, last] = [elements.findIndex(isNumberElement), elements.findLastIndex(isNumberElement)];
  const floatingDollar = leading(model, '$');
  const affixes = (part: readonly Element[]): string =>
    part
      .filter((element) => element !== floatingDollar)
      .map(affixPattern)
      .join('');
  const sign = hasSign(model) || model.hex ? '' : ' *(?<sign>[+-])?';
  const dollar = floatingDollar ? ' *\\$' : '';
  const number = numberPattern(elements.slice(first, last + 1), model);
  return new RegExp(
    `^${affixes(elements.slice(0, first))}${sign}${dollar} *${number}${affixes(elements.slice(last + 1))}$`,
  );
}

type Reader = (text: string) => Decimal | undefined;

function readerOf(format: string, use: FormatUse): Reader {
  if (format.trim().toUpperCase() === 'AUTO') return parseDecimal;
  const model = readModel(format, use);
  if (!model.elements.some(isNumberElement))
    throw badNumberFormat(use, format, 'missing required input format element(s)');
  const pattern = patternOf(model);
  return (text) => {
    const { sign = '', digits = '', exponent = '' } = pattern.exec(text.trim())?.groups ?? {};
    const bare = digits.replace(model.hex ? /[^\da-f]/gi : /[^\d.]/g, '');
    if (bare === '') return undefined;
    const read = parseDecimal(`${sign}${model.hex ? BigInt(`0x${bare}`) : bare}${exponent}`);
    const number = read && find(model, '%') ? { ...read, scale: read.scale + 2 } : read;
    // With FX, a model reads only what it would print.
    return number && find(model, 'FX') && printByModel(number, model).toLowerCase() !== text.toLowerCase()
      ? undefined
      : number;
  };
}

/** Gives the number that text spells in a format, or undefined. A bar outside quotes separates alternatives. */
export function numberParser(target: FormatUse['target']): (text: string, format: string) => Decimal | undefined {
  const readersOf = remembering(KEPT_FORMATS, (format: string) =>
    (format.match(/(?:"[^"]*"|[^|])+/g) ?? ['']).map((choice) => readerOf(choice, { direction: 'input', target })),
  );
  return (text, format) => {
    for (const read of readersOf(format)) {
      const number = read(text);
      if (number) return number;
    }
    return undefined;
  };
}
