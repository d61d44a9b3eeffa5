/** The hashes that dlt uses for row ids and shortened names, so that tables it filled can be carried on. */

import { shake128 } from '@noble/hashes/sha3.js';
import { base64nopad } from '@scure/base';
import { type Input, toJson } from '../../dataframe/values/literals.js';
import { isObject } from './json.js';

const ID_BYTES = 10;

/** A procedure has no TextEncoder. */
export function utf8(text: string): Uint8Array {
  const binary = /[^ -~]/.test(text) ? unescape(encodeURIComponent(text.toWellFormed())) : text;
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export const digest = (text: string, bytes = ID_BYTES): string =>
  base64nopad.encode(shake128(utf8(text), { dkLen: bytes }));

function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join(',')}]`;
  if (!isObject(value)) return toJson(value as Input);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys
    .sort()
    .map((key) => `${JSON.stringify(key)}:${sortedJson(value[key])}`)
    .join(',')}}`;
}

/** Equal for equal documents, whatever the order of their keys. */
export const documentDigest = (value: unknown): string => digest(sortedJson(value));
