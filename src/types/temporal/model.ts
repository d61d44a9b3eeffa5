/** Splits a format model, such as `YYYY-MM-DD"T"HH24`, into elements and literal text. */

import { unsupported } from '../../errors/sql-error.js';

/** An element comes before any other that it starts with. */
const ELEMENTS = [
  ...['YYYY', 'YY', 'Y', 'MMMM', 'MM', 'MON', 'MO', 'DD', 'DY', 'D'],
  ...['HH24', 'HH12', 'H24', 'H12', 'MI', 'ME', 'SS', 'S', 'AM', 'P', 'TZH:TZM', 'TZHTZM', 'TZH', 'TZM'],
] as const;

export type Element = (typeof ELEMENTS)[number];

export type Token =
  | { readonly kind: 'element'; readonly element: Element }
  | { readonly kind: 'fraction'; readonly digits: number }
  | { readonly kind: 'literal'; readonly text: string };

const SYNONYMS: Readonly<Record<string, Element>> = { UUUU: 'YYYY', PM: 'AM', HH: 'HH24', H: 'H24' };

const TOKEN = new RegExp(`"([^"]*)"?|FF(\\d?)|(TZD|PM|${ELEMENTS.join('|')}|UUUU|HH|H)|.`, 'gis');

const MAX_CACHED_MODELS = 1000;

function tokenOf([text, quoted, digits, element]: RegExpExecArray): Token {
  if (digits !== undefined) return { kind: 'fraction', digits: digits ? Number(digits) : 9 };
  if (element === undefined) return { kind: 'literal', text: quoted ?? text };
  const name = element.toUpperCase();
  if (name === 'TZD') throw unsupported('format element TZD');
  return { kind: 'element', element: SYNONYMS[name] ?? (name as Element) };
}

export const tokenize = (format: string): Token[] => [...format.matchAll(TOKEN)].map(tokenOf);

/** Remembers what `compile` makes of each format model. */
export function perModel<T>(compile: (tokens: readonly Token[]) => T): (format: string) => T {
  const compiled = new Map<string, T>();
  return (format) => {
    if (!compiled.has(format)) {
      if (compiled.size >= MAX_CACHED_MODELS) compiled.clear();
      compiled.set(format, compile(tokenize(format)));
    }
    return compiled.get(format) as T;
  };
}

export const isAuto = (format: string): boolean => format.toUpperCase() === 'AUTO';
