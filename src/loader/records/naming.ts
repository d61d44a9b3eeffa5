/** Turns keys into the names of tables and columns, by dlt's snake_case convention. */

import { digest } from './digest.js';

export const ID = '_dlt_id';
export const LOAD_ID = '_dlt_load_id';
export const ROOT_ID = '_dlt_root_id';
export const PARENT_ID = '_dlt_parent_id';
export const LIST_INDEX = '_dlt_list_idx';

export const SEPARATOR = '__';

const MAX_LENGTH = 255;
const TAG_BYTES = 4;
const SYMBOLS: Readonly<Record<string, string>> = { '+': 'x', '*': 'x', '@': 'a', '|': 'l' };

/** A long name keeps its ends, around a hash of the key that it came from. */
function shortened(name: string, key: string): string {
  if (name.length <= MAX_LENGTH) return name;
  const tag = digest(key, TAG_BYTES).replaceAll('/', 'a').replaceAll('+', 'b').toLowerCase();
  const half = (MAX_LENGTH - tag.length) / 2;
  return name.slice(0, Math.ceil(half)) + tag + name.slice(-Math.floor(half));
}

function snakeCase(word: string): string {
  const name = word
    .replace(/[+*@|]/g, (symbol) => SYMBOLS[symbol] ?? symbol)
    .replace(/[^\w]+/g, '_')
    .replace(/([^_])([A-Z][a-z]+)/g, '$1_$2')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/^\d/, '_$&')
    .replace(/(?<!_)_+$/, (ending) => 'x'.repeat(ending.length))
    .replace(/__+/g, '_');
  return shortened(name, word);
}

/** `createdAt` is `created_at`. A double underscore stays, since it marks a step into an object. */
export function nameOf(key: string): string {
  const words = key.split(SEPARATOR).map((word) => word.trim());
  return shortened(words.filter(Boolean).map(snakeCase).join(SEPARATOR), key) || '_empty';
}

/** Joins names that are already normal. */
export function pathName(names: readonly string[]): string {
  const name = names.join(SEPARATOR);
  return shortened(name, name);
}
