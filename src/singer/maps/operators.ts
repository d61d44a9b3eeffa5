/** Python's operators and the few functions and methods that a stream map may call. */

import { createHash } from 'node:crypto';
import {
  type Decimal,
  digitCount,
  divideRounded,
  parseDecimal,
  powerOfTen,
  rescale,
  trimDecimal,
} from '../../types/decimal.js';
import { doublePayload } from '../../types/variant/encoding.js';
import { type Datum, isDecimal, jsonOf } from '../datum.js';
import { TapError } from '../errors.js';

type Numeric = bigint | number | Decimal;

/** The precision of Python's decimal division. */
const QUOTIENT_DIGITS = 28;

function refuse(what: string, ...operands: Datum[]): never {
  const kinds = operands.map((datum) =>
    datum === null ? 'None' : isNumeric(datum) ? 'a number' : Array.isArray(datum) ? 'a list' : `a ${typeof datum}`,
  );
  throw new TapError(`${what} does not take ${kinds.join(' and ')}`);
}

const isNumeric = (datum: Datum): datum is Numeric =>
  typeof datum === 'bigint' || typeof datum === 'number' || isDecimal(datum);
const floatOf = (value: Numeric): number => (typeof value === 'number' ? value : Number(jsonOf(value)));
const decimalOf = (value: bigint | Decimal): Decimal =>
  typeof value === 'bigint' ? { unscaled: value, scale: 0 } : value;
const text = (what: string, datum: Datum = null): string => (typeof datum === 'string' ? datum : refuse(what, datum));

export function isTrue(datum: Datum): boolean {
  if (isNumeric(datum)) return floatOf(datum) !== 0;
  return datum instanceof Map ? datum.size > 0 : Array.isArray(datum) ? datum.length > 0 : Boolean(datum);
}

function aligned(a: Decimal, b: Decimal): [bigint, bigint, number] {
  const scale = Math.max(a.scale, b.scale);
  return [rescale(a.unscaled, a.scale, scale), rescale(b.unscaled, b.scale, scale), scale];
}

function quotient(a: Decimal, b: Decimal): Decimal {
  const [x, y] = aligned(a, b);
  const scale = Math.max(QUOTIENT_DIGITS - digitCount((x * powerOfTen(80)) / y) + 80, 0);
  const exact = trimDecimal({ unscaled: divideRounded(x * powerOfTen(scale), y, 'halfEven'), scale });
  const shown = Math.max(exact.scale, a.scale - b.scale, 0);
  return { unscaled: rescale(exact.unscaled, exact.scale, shown), scale: shown };
}

export function arithmetic(operator: string, a: Datum, b: Datum): Datum {
  if (operator === '+' && typeof a === 'string' && typeof b === 'string') return a + b;
  if (operator === '*' && typeof a === 'string' && typeof b === 'bigint') return a.repeat(Math.max(Number(b), 0));
  if (!isNumeric(a) || !isNumeric(b)) return refuse(operator, a, b);
  if ('//%'.includes(operator) && !isTrue(b)) throw new TapError('division by zero');
  const isWhole = typeof a === 'bigint' && typeof b === 'bigint';
  if (typeof a === 'number' || typeof b === 'number' || (isWhole && operator === '/')) {
    const [x, y] = [floatOf(a), floatOf(b)];
    const rest = x % y && x % y < 0 !== y < 0 ? (x % y) + y : x % y;
    return (
      { '+': x + y, '-': x - y, '*': x * y, '/': x / y, '//': Math.round((x - rest) / y), '%': rest }[operator] ?? null
    );
  }
  const [first, second] = [decimalOf(a), decimalOf(b)];
  const [x, y, scale] = aligned(first, second);
  const whole = (): bigint => divideRounded(x, y, isWhole ? 'floor' : 'trunc');
  const results: Record<string, () => Decimal> = {
    '+': () => ({ unscaled: x + y, scale }),
    '-': () => ({ unscaled: x - y, scale }),
    '*': () => ({ unscaled: first.unscaled * second.unscaled, scale: first.scale + second.scale }),
    '/': () => quotient(first, second),
    '//': () => ({ unscaled: whole(), scale: 0 }),
    '%': () => ({ unscaled: x - whole() * y, scale }),
  };
  const result = results[operator]?.() ?? refuse(operator, a, b);
  return isWhole ? result.unscaled : result;
}

function order(operator: string, a: Datum, b: Datum): number {
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : Number(a > b);
  return isNumeric(a) && isNumeric(b) ? floatOf(arithmetic('-', a, b) as Numeric) : refuse(operator, a, b);
}

function isEqual(...pair: [Datum, Datum]): boolean {
  const [a = null, b = null] = pair.map((datum) => (typeof datum === 'boolean' ? BigInt(datum) : datum));
  return isNumeric(a) && isNumeric(b) ? order('==', a, b) === 0 : jsonOf(a) === jsonOf(b);
}

function contains(container: Datum, item: Datum): boolean {
  if (Array.isArray(container)) return container.some((element) => isEqual(element, item));
  return container instanceof Map ? container.has(text('in', item)) : text('in', container).includes(text('in', item));
}

export const COMPARISONS: Readonly<Record<string, (a: Datum, b: Datum) => boolean>> = {
  '==': isEqual,
  '!=': (a, b) => !isEqual(a, b),
  '<': (a, b) => order('<', a, b) < 0,
  '<=': (a, b) => order('<=', a, b) <= 0,
  '>': (a, b) => order('>', a, b) > 0,
  '>=': (a, b) => order('>=', a, b) >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
  is: (a, b) => a === b,
  'is not': (a, b) => a !== b,
};

const itemsOf = (datum: Datum): Datum[] => (Array.isArray(datum) ? datum : [...text('an index', datum)]);

export function itemAt(container: Datum, key: Datum): Datum {
  const item =
    container instanceof Map
      ? container.get(text('a key', key))
      : itemsOf(container).at(typeof key === 'bigint' ? Number(key) : refuse('an index', key));
  if (item === undefined) throw new TapError(`there is no item ${jsonOf(key)}`);
  return item;
}

export function slice(container: Datum, start: Datum, end: Datum): Datum {
  const items = itemsOf(container).slice(Number(start ?? 0), end === null ? undefined : Number(end));
  return typeof container === 'string' ? items.join('') : items;
}

function toText(datum: Datum): string {
  if (datum === null) return 'None';
  if (typeof datum === 'boolean') return datum ? 'True' : 'False';
  if (typeof datum === 'number') return doublePayload(datum);
  return isNumeric(datum) ? jsonOf(datum) : text('str', datum);
}

function toDecimal(what: string, datum: Datum): Decimal {
  const decimal = typeof datum === 'boolean' ? decimalOf(BigInt(datum)) : datum !== null && parseDecimal(toText(datum));
  return decimal && !(what === 'int' && typeof datum === 'string' && decimal.scale !== 0)
    ? decimal
    : refuse(what, datum);
}

const hashed =
  (algorithm: string) =>
  (datum: Datum = null) =>
    createHash(algorithm).update(text(algorithm, datum)).digest('hex');

function stripped(subject: Datum, characters: Datum | undefined, sides: string): string {
  const letters = [...text('strip', subject)];
  const isKept = (letter: string): boolean =>
    characters ? !text('strip', characters).includes(letter) : letter.trim() !== '';
  const [first, last] = [letters.findIndex(isKept), letters.findLastIndex(isKept)];
  return first < 0
    ? ''
    : letters.slice(sides.includes('l') ? first : 0, sides.includes('r') ? last + 1 : undefined).join('');
}

export interface Callable {
  /** The most arguments that it takes. A method's subject counts. */
  readonly arity: number;
  call(...args: Datum[]): Datum;
}

const callables = (table: Record<string, (...args: Datum[]) => Datum>): ReadonlyMap<string, Callable> =>
  new Map(Object.entries(table).map(([name, call]) => [name, { arity: Math.max(call.length, 1), call }]));

export const FUNCTIONS = callables({
  md5: hashed('md5'),
  sha256: hashed('sha256'),
  str: toText,
  bool: isTrue,
  len: (datum) => BigInt(itemsOf(datum).length),
  int(datum) {
    const { unscaled, scale } = toDecimal('int', datum);
    return rescale(unscaled, scale, 0, 'trunc');
  },
  float(datum) {
    const { unscaled, scale } = toDecimal('float', datum);
    return Number(`${unscaled}e${-scale}`);
  },
});

export const METHODS = callables({
  lower: (subject) => text('lower', subject).toLowerCase(),
  upper: (subject) => text('upper', subject).toUpperCase(),
  strip: (subject, characters) => stripped(subject, characters, 'lr'),
  lstrip: (subject, characters) => stripped(subject, characters, 'l'),
  rstrip: (subject, characters) => stripped(subject, characters, 'r'),
  startswith: (subject, start) => text('startswith', subject).startsWith(text('startswith', start)),
  endswith: (subject, end) => text('endswith', subject).endsWith(text('endswith', end)),
  replace: (subject, old, fresh) =>
    text('replace', subject).replaceAll(text('replace', old), () => text('replace', fresh)),
  split: (subject, mark) =>
    mark ? text('split', subject).split(text('split', mark)) : text('split', subject).split(/\s+/).filter(Boolean),
  join: (mark, items) =>
    itemsOf(items)
      .map((item) => text('join', item))
      .join(text('join', mark)),
  get(members, key, otherwise) {
    if (!(members instanceof Map)) return refuse('get', members);
    return members.has(text('get', key)) ? itemAt(members, key) : (otherwise ?? null);
  },
});
