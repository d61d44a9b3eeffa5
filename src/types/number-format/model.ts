/** Splits a numeric format model into its elements. */

import { badNumberFormat } from '../../errors/conversion.js';

export type ElementKind =
  'literal' | 'digit' | 'group' | 'point' | 'exponent' | 'minimal' | '$' | '%' | 'B' | 'S' | 'MI' | '_';

export interface Element {
  readonly kind: ElementKind;
  /** As written, or a literal's characters. */
  readonly text: string;
  /** After an odd number of FM: padding is left out. */
  readonly compact: boolean;
}

export interface Model {
  readonly elements: readonly Element[];
  /** Has FX: it reads only what it would print. */
  readonly exact: boolean;
  /** The first X, if the digits are hexadecimal. */
  readonly hex: Element | undefined;
  /** The digit elements before the point, and those after it. */
  readonly whole: readonly Element[];
  readonly fraction: readonly Element[];
}

const TOKEN = /"(?:[^"]|"")*"|TM9\((?:\d+|ALL)(?:,\d+)?\)|TM[9E]?|FM|FX|MI|E{2,7}|[09X$%BSDG_.,;:=/() -]/iy;

const REPEATABLE: readonly ElementKind[] = ['literal', 'digit', 'group', '_'];

function kindOf(word: string, afterDigit: boolean): ElementKind {
  if (/^[09X]$/.test(word)) return 'digit';
  if (word === 'D' || (word === '.' && afterDigit)) return 'point';
  if (word === 'G' || (word === ',' && afterDigit)) return 'group';
  if (word.startsWith('EE')) return 'exponent';
  if (word.startsWith('TM')) return 'minimal';
  return /^([$%BS_]|MI)$/.test(word) ? (word as ElementKind) : 'literal';
}

export const find = (model: Pick<Model, 'elements'>, kind: ElementKind): Element | undefined =>
  model.elements.find((element) => element.kind === kind);

function readModel(format: string): Model {
  const elements: Element[] = [];
  let [compact, exact] = [false, false];
  for (let position = 0; position < format.length; position = TOKEN.lastIndex) {
    TOKEN.lastIndex = position;
    const token = TOKEN.exec(format)?.[0];
    if (token === undefined)
      throw badNumberFormat(format, `invalid numeric format keyword: '${format.slice(position)}'`);
    const word = token.toUpperCase();
    if (word === 'FM') compact = !compact;
    else if (word === 'FX') exact = true;
    else {
      const kind = kindOf(word, elements.at(-1)?.kind === 'digit');
      if (!REPEATABLE.includes(kind) && find({ elements }, kind)) {
        throw badNumberFormat(format, `format element occurs more than once: '${token}'`);
      }
      elements.push({ kind, compact, text: token.startsWith('"') ? token.slice(1, -1).replaceAll('""', '"') : token });
    }
  }
  const point = elements.findIndex(({ kind }) => kind === 'point');
  const digits = (part: readonly Element[]): Element[] => part.filter(({ kind }) => kind === 'digit');
  const whole = digits(point < 0 ? elements : elements.slice(0, point));
  const fraction = point < 0 ? [] : digits(elements.slice(point));
  const hex = digits(elements).find(({ text }) => /x/i.test(text));
  const model = { elements, exact, hex, whole, fraction };
  if (hex && point >= 0) throw badNumberFormat(format, 'hexadecimal fractions are not supported');
  if (find(model, 'S') && find(model, 'MI')) throw badNumberFormat(format, 'more than one sign element');
  if (find(model, 'minimal') && (point >= 0 || whole.length > 0)) {
    throw badNumberFormat(format, 'cannot mix TM and digit-based numeric format elements');
  }
  return model;
}

const MAX_REMEMBERED = 256;

/** Remembers what `build` makes of each format, since a query applies one to every row. */
export function remembering<T>(build: (format: string) => T): (format: string) => T {
  const known = new Map<string, T>();
  return (format) => {
    if (!known.has(format)) {
      if (known.size >= MAX_REMEMBERED) known.clear();
      known.set(format, build(format));
    }
    return known.get(format) as T;
  };
}

export const modelOf = remembering(readModel);
