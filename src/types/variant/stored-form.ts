/** Recognises JSON that is already in the stored form, and so need not be parsed and written again. */

import { PLAIN_DECIMAL_LENGTH } from './encoding.js';

const [QUOTE, BACKSLASH, COMMA, COLON, MINUS, POINT, ZERO, NINE] = [34, 92, 44, 58, 45, 46, 48, 57];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, SPACE, DELETE] = [91, 93, 123, 125, 32, 127];
const WORDS = ['true', 'false', 'null'].map((word) => Buffer.from(word));
const MAX_DIGITS = 38;
const MAX_DEPTH = 32;

/** Each of these functions returns where the value that starts at `at` ends, or else this. */
const UNSURE = -1;

const isDigit = (byte: number | undefined): boolean => byte !== undefined && byte >= ZERO && byte <= NINE;

function skipString(bytes: Uint8Array, at: number, end: number): number {
  if (bytes[at] !== QUOTE) return UNSURE;
  for (let i = at + 1; i < end; i++) {
    const byte = bytes[i] as number;
    if (byte === QUOTE) return i + 1;
    if (byte < SPACE || byte === BACKSLASH || byte === DELETE) break;
  }
  return UNSURE;
}

function skipNumber(bytes: Uint8Array, at: number, end: number): number {
  const first = bytes[at] === MINUS ? at + 1 : at;
  let i = first;
  while (i < end && isDigit(bytes[i])) i++;
  const isSmall = bytes[first] === ZERO;
  if (i === first || i - first > MAX_DIGITS || (isSmall && i - first > 1)) return UNSURE;
  if (i === end || bytes[i] !== POINT) return isSmall && first > at ? UNSURE : i;
  const fraction = ++i;
  while (i < end && isDigit(bytes[i])) i++;
  const mayBeTiny = isSmall && bytes[fraction] === ZERO && bytes[fraction + 1] === ZERO;
  return i === fraction || bytes[i - 1] === ZERO || mayBeTiny || i - first > PLAIN_DECIMAL_LENGTH ? UNSURE : i;
}

/** Compares two keys by where their quotes open. The order of UTF-8 bytes is that of code points. */
function isBefore(bytes: Uint8Array, left: number, right: number): boolean {
  for (let i = 1; bytes[right + i] !== QUOTE; i++) {
    const [a, b] = [bytes[left + i] as number, bytes[right + i] as number];
    if (a !== b) return a === QUOTE || a < b;
  }
  return false;
}

function skipMembers(bytes: Uint8Array, at: number, end: number, depth: number): number {
  const isObject = bytes[at] === OPEN_OBJECT;
  const closer = isObject ? CLOSE_OBJECT : CLOSE_ARRAY;
  if (bytes[at + 1] === closer) return at + 2;
  for (let i = at + 1, lastKey = UNSURE; ; i++) {
    if (isObject) {
      const key = i;
      i = skipString(bytes, key, end);
      if (i === UNSURE || bytes[i++] !== COLON || (lastKey !== UNSURE && !isBefore(bytes, lastKey, key))) return UNSURE;
      lastKey = key;
    }
    i = skipValue(bytes, i, end, depth + 1);
    if (i === UNSURE || bytes[i] !== COMMA) return bytes[i] === closer ? i + 1 : UNSURE;
  }
}

function skipValue(bytes: Uint8Array, at: number, end: number, depth: number): number {
  const byte = bytes[at];
  if (at >= end || depth > MAX_DEPTH) return UNSURE;
  if (byte === QUOTE) return skipString(bytes, at, end);
  if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) return skipMembers(bytes, at, end, depth);
  if (byte === MINUS || isDigit(byte)) return skipNumber(bytes, at, end);
  const word = WORDS.find((each) => each.every((letter, i) => bytes[at + i] === letter));
  return word ? at + word.length : UNSURE;
}

/** The bytes must be UTF-8. Escapes, tags and deep nesting are left to the parser, so they give false. */
export const isStoredForm = (bytes: Uint8Array, start: number, end: number): boolean =>
  skipValue(bytes, start, end, 0) === end;
