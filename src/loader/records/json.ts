/** Reads JSON without losing what a double cannot show: the digits of a long number, or the point of `10.0`. */

export type Fields = Record<string, unknown>;

/** Under this key an object or array keeps the text of such numbers. The members themselves stay plain numbers. */
const WRITTEN = Symbol('numbers as written');

type Holder = { [WRITTEN]?: Map<string, string> };

const SUSPECT = /\.0+[\s,\]}]|[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE])/;
const NUMBER = /[-+.\deE]+/y;
const SPECIAL_NUMBER = /\.0+$|[eE]|.{16}/;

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
  let [holder, key] = [root as unknown as Fields & Holder, '0'];
  for (const step of steps.slice(1)) {
    holder = holder[key] as Fields;
    // The later of two equal keys has replaced what the path led through.
    if (typeof holder !== 'object' || holder === null) return;
    key = step >= 0 ? String(step) : text.slice(1 - step, endOfString(text, -step) - 1);
    if (key.includes('\\')) key = JSON.parse(`"${key}"`);
  }
  if (holder[key] !== Number(digits)) return;
  if (/[.eE]/.test(digits)) holder[WRITTEN] = (holder[WRITTEN] ?? new Map()).set(key, digits);
  else if (!Number.isSafeInteger(holder[key])) holder[key] = BigInt(digits);
}

/** Walks valid JSON to the numbers that JSON.parse has blurred. */
function restoreNumbers(root: unknown[], text: string): void {
  const steps = [0];
  let lastString = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string;
    const top = steps.length - 1;
    if (char === '"') {
      lastString = at;
      at = endOfString(text, at) - 1;
    } else if (char === ':') steps[top] = -lastString;
    else if (char === ',') steps[top] = (steps[top] ?? 0) + 1;
    else if (char === '{' || char === '[') steps.push(0);
    else if (char === '}' || char === ']') steps.pop();
    else if (char === '-' || (char >= '0' && char <= '9')) {
      NUMBER.lastIndex = at;
      NUMBER.test(text);
      const digits = text.slice(at, NUMBER.lastIndex);
      at += digits.length - 1;
      if (digits.length > 2 && SPECIAL_NUMBER.test(digits)) restoreNumber(root, text, steps, digits);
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
  const text = (holder as Holder)[WRITTEN]?.get(String(key));
  return text !== undefined && Number(text) === value ? new WrittenNumber(text) : value;
}

/** Follows a path such as `fields.updated`. A key that itself holds the dots comes first. */
export function valueAt(document: unknown, path: string): unknown {
  const member = (holder: unknown, key: string): unknown =>
    typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key) ? (holder as Fields)[key] : undefined;
  return member(document, path) ?? path.split('.').reduce(member, document);
}
