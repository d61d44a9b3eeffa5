/** Reads JSON without losing what a double cannot show: the digits of a long number, or the point of `10.0`. */

export type Fields = Record<string, unknown>;

/** Under this key an object or array keeps the text of such numbers. The members themselves stay plain numbers. */
const WRITTEN = Symbol('numbers as written');

type Holder = { [WRITTEN]?: Map<string | number, string> };

/** Few characters are digits that end a value, so looking back from those is the quickest search. */
const SUSPECT = /\d[\s,\]}](?<=(?:\.0+|[\d.]{16}|\d[eE][-+]?\d+).)/s;
/** Every double keeps a number that is written in fewer characters. */
const LONG_NUMBER = 16;

export const isObject = (value: unknown): value is Fields =>
  Object.prototype.toString.call(value) === '[object Object]';

/** The index after the string that opens at `start`. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); ; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text[before] === '\\') before--;
    if ((end - before) % 2 === 1) return end + 1;
  }
}

/** Each step is an index into an array, or the negated place in the text of an object's key. */
function restoreNumber(root: unknown[], text: string, steps: readonly number[], digits: string): void {
  let holder = root as unknown as Fields & Holder;
  let key: string | number = 0;
  for (let depth = 1; depth < steps.length; depth++) {
    const step = steps[depth] as number;
    holder = holder[key] as Fields;
    // The later of two equal keys has replaced what the path led through.
    if (typeof holder !== 'object' || holder === null) return;
    key = step >= 0 ? step : text.slice(1 - step, endOfString(text, -step) - 1);
    if (typeof key === 'string' && key.includes('\\')) key = JSON.parse(`"${key}"`) as string;
  }
  if (holder[key] !== Number(digits)) return;
  if (/[.eE]/.test(digits)) holder[WRITTEN] = (holder[WRITTEN] ?? new Map()).set(key, digits);
  else if (!Number.isSafeInteger(holder[key])) holder[key] = BigInt(digits);
}

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

/** Walks valid JSON to the numbers that JSON.parse has blurred. */
function restoreNumbers(root: unknown[], text: string): void {
  const steps = [0];
  let lastString = 0;
  for (let at = 0; at < text.length; at++) {
    switch (text.charCodeAt(at)) {
      case 0x22: // "
        lastString = at;
        at = endOfString(text, at) - 1;
        break;
      case 0x3a: // :
        steps[steps.length - 1] = -lastString;
        break;
      case 0x2c: // ,
        (steps[steps.length - 1] as number)++;
        break;
      case 0x5b: // [
      case 0x7b: // {
        steps.push(0);
        break;
      case 0x5d: // ]
      case 0x7d: // }
        steps.pop();
        break;
      default: {
        const start = at;
        if (text[at] !== '-' && !isDigit(text.charCodeAt(at))) break;
        let [isWhole, hasPoint, hasExponent] = [true, false, false];
        for (let code = text.charCodeAt(at + 1); ; code = text.charCodeAt(++at + 1)) {
          if (isDigit(code)) isWhole &&= !hasPoint || code === 0x30;
          else if (code === 0x2e) hasPoint = true;
          else if (code === 0x65 || code === 0x45 || code === 0x2b || code === 0x2d) hasExponent = true;
          else break;
        }
        if ((hasPoint && isWhole) || hasExponent || at - start + 1 >= LONG_NUMBER)
          restoreNumber(root, text, steps, text.slice(start, at + 1));
      }
    }
  }
}

/** A whole number that no double holds becomes a bigint. */
export function parseJson(text: string): unknown {
  const root: unknown[] = [JSON.parse(text)];
  if (typeof root[0] === 'number' || SUSPECT.test(text)) restoreNumbers(root, text);
  return root[0];
}

/** A number with a point or an exponent, as its source wrote it. */
export class WrittenNumber {
  constructor(readonly text: string) {}

  get [Symbol.toStringTag](): string {
    return 'WrittenNumber';
  }
}

export function asWritten(holder: object, key: string | number, value: number): number | WrittenNumber {
  const text = (holder as Holder)[WRITTEN]?.get(key);
  return text !== undefined && Number(text) === value ? new WrittenNumber(text) : value;
}

/** Follows a path such as `fields.updated`. A key that itself holds the dots comes first. */
export function valueAt(document: unknown, path: string): unknown {
  const member = (holder: unknown, key: string): unknown =>
    typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key) ? (holder as Fields)[key] : undefined;
  return member(document, path) ?? path.split('.').reduce(member, document);
}
