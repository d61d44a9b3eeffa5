/** Splits a numeric format model into its elements. */

import { badNumberFormat, type FormatUse } from '../../errors/conversion.js';
import { fail } from '../../errors/sql-error.js';

type ElementKind =
  'literal' | 'digit' | 'group' | 'point' | 'exponent' | 'minimal' | '$' | '%' | 'B' | 'S' | 'MI' | 'FM' | 'FX' | '_';

export interface Element {
  readonly kind: ElementKind;
  /** As written, or a literal's characters. */
  readonly text: string;
  /** After an odd number of FM: padding is left out. */
  readonly compact: boolean;
}

export interface Model {
  readonly elements: readonly Element[];
  /** The first X, if the digits are hexadecimal. */
  readonly hex: Element | undefined;
  /** The digit elements before the point, and those after it. */
  readonly whole: readonly Element[];
  readonly fraction: readonly Element[];
}

const TOKEN = /"(?:[^"]|"")*"|TM9\((?:\d+|ALL)(?:,\d+)?\)|TM[9E]?|FM|FX|MI|E{2,7}|[09X$%BSDG_.,;:=/() -]/iy;

const REPEATABLE: readonly ElementKind[] = ['literal', 'digit', 'group', 'FM', 'FX', '_'];

function kindOf(word: string, afterDigit: boolean): ElementKind {
  if (/^[09X]$/.test(word)) return 'digit';
  if (word === 'D' || (word === '.' && afterDigit)) return 'point';
  if (word === 'G' || (word === ',' && afterDigit)) return 'group';
  if (word.startsWith('EE')) return 'exponent';
  if (word.startsWith('TM')) return 'minimal';
  return /^([$%BS_]|MI|FM|FX)$/.test(word) ? (word as ElementKind) : 'literal';
}

export const find = (model: Pick<Model, 'elements'>, kind: ElementKind): Element | undefined =>
  model.elements.find((element) => element.kind === kind);

export const hasSign = (model: Pick<Model, 'elements'>): boolean => Boolean(find(model, 'S') ?? find(model, 'MI'));

/** Whether the element shows part of the number itself. */
export const isNumberElement = ({ kind }: Element): boolean =>
  kind === 'digit' || kind === 'group' || kind === 'point' || kind === 'minimal';

/** The element of the kind, if it stands before the digits. A sign or dollar there goes next to the first digit. */
export const leading = ({ elements }: Model, kind: ElementKind): Element | undefined =>
  find({ elements: elements.slice(0, elements.findIndex(isNumberElement)) }, kind);

function readElements(format: string, refuse: (reason: string, part: string) => never): Element[] {
  const elements: Element[] = [];
  let compact = false;
  for (let position = 0; position < format.length; position = TOKEN.lastIndex) {
    TOKEN.lastIndex = position;
    const token = TOKEN.exec(format)?.[0];
    if (token === undefined) {
      const keyword = /^[\w$%]+/.exec(format.slice(position))?.[0];
      if (keyword) refuse('invalid numeric format keyword', keyword);
      return refuse('invalid character in the format string', format.charAt(position));
    }
    const word = token.toUpperCase();
    if (word === 'FM') compact = !compact;
    const kind = kindOf(word, elements.at(-1)?.kind === 'digit');
    if (!REPEATABLE.includes(kind) && find({ elements }, kind)) refuse('format element occurs more than once', token);
    if ((kind === 'S' || kind === 'MI') && hasSign({ elements })) {
      refuse('format element conflicts with preceding element(s)', token);
    }
    elements.push({ kind, compact, text: token.startsWith('"') ? token.slice(1, -1).replaceAll('""', '"') : token });
  }
  return elements;
}

const NOT_HEXADECIMAL = [
  ['point', 'fractions'],
  ['exponent', 'exponents'],
  ['group', 'digit group separators'],
] as const;

export function readModel(format: string, use: FormatUse): Model {
  const refuse = (reason: string, part = format): never => fail(badNumberFormat(use, format, `${reason}: '${part}'`));
  const elements = readElements(format, refuse);
  const point = elements.findIndex(({ kind }) => kind === 'point');
  const digitsOf = (part: readonly Element[]): Element[] => part.filter(({ kind }) => kind === 'digit');
  const digits = digitsOf(elements);
  const hex = digits.find(({ text }) => /x/i.test(text));
  if (hex && digits.some(({ text }) => text === '9')) refuse('cannot mix hexadecimal and decimal format elements');
  for (const [kind, feature] of NOT_HEXADECIMAL) {
    if (hex && find({ elements }, kind)) refuse(`hexadecimal ${feature} are not supported`);
  }
  const exponent = elements.findIndex(({ kind }) => kind === 'exponent');
  if (exponent >= 0 && digitsOf(elements.slice(exponent)).length > 0)
    refuse('digit position after an exponent format element');
  if (find({ elements }, 'minimal')) {
    if (point >= 0 || digits.length > 0) refuse('cannot mix TM and digit-based numeric format elements');
  } else if (digits.length === 0 && elements.some(({ kind }) => kind !== 'literal')) {
    refuse('no digit format elements in a numeric format');
  }
  const fraction = point < 0 ? [] : digitsOf(elements.slice(point));
  return { elements, hex, whole: digits.slice(0, digits.length - fraction.length), fraction };
}

/** How many compiled formats to keep. A query applies one to every row. */
export const KEPT_FORMATS = 256;
