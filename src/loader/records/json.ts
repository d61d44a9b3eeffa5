/** Reads JSON without losing what a double cannot show: the digits of a long number, or the point of `10.0`. */

export type Fields = Record<string, unknown>;

/** Under this key an object or array keeps the text of such numbers. The members themselves stay plain numbers. */
const WRITTEN = Symbol('numbers as written');

type Holder = { [WRITTEN]?: Map<string, string> };

const SUSPECT = /[:,[]\s*-?(?:\d+\.0+[\s,\]}]|[\d.]{16}|[\d.]+[eE])/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const STAND_IN = '\0number';

export const isObject = (value: unknown): value is Fields =>
  Object.prototype.toString.call(value) === '[object Object]';

const standIn = (token: string): string =>
  token[0] === '"' || (token.length < 16 && String(Number(token)) === token)
    ? token
    : JSON.stringify({ [STAND_IN]: token });

function restoreNumbers(holder: Fields & Holder): void {
  for (const key of Object.keys(holder)) {
    const member = holder[key] as Fields | null;
    if (typeof member !== 'object' || member === null) continue;
    const text = member[STAND_IN];
    if (typeof text !== 'string') restoreNumbers(member);
    else if (/^-?\d+$/.test(text)) holder[key] = Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
    else {
      holder[key] = Number(text);
      holder[WRITTEN] = (holder[WRITTEN] ?? new Map()).set(key, text);
    }
  }
}

/** A whole number that no double holds becomes a bigint. */
export function parseJson(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  if (!SUSPECT.test(typeof plain === 'number' ? `[${text}]` : text)) return plain;
  const root = { value: JSON.parse(text.replace(STRING_OR_NUMBER, standIn)) as unknown };
  restoreNumbers(root);
  return root.value;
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
