/** Full-text search: SEARCH and SEARCH_IP. */

import { sql } from '../../../engine/sql.js';
import { argumentNotConstant, tooManyArguments } from '../../../errors/binding.js';
import { fail } from '../../../errors/sql-error.js';
import { nothingToSearch, searchStringNotText } from '../../../errors/string.js';
import { invalidOption } from '../../../errors/variant.js';
import { BOOLEAN, type DataType, isSemiStructured, VARCHAR } from '../../../types/data-type.js';
import { decodeVariant } from '../../../types/variant/index.js';
import { cast } from '../../values/cast.js';
import { computed, isConstant, type Typed, typed } from '../../values/typed.js';
import { textListToArray } from '../../values/variant/index.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { any, fixed, named, optional } from '../params.js';
import { readNetwork } from './addresses.js';
import { string } from './define.js';

type Test = (text: string) => boolean;

/** Several columns, of which each is searched by itself. */
const COLUMNS: DataType = { kind: 'array', element: VARCHAR };

const isSearchable = ({ type }: Typed): boolean =>
  type.kind === 'text' || type.kind === 'null' || isSemiStructured(type);

/** Gathers the columns that can be searched. The others are passed over. */
function searchColumns(values: readonly Typed[], site: CallSite): Typed {
  const texts = values.filter(isSearchable).map((value) => cast(value, VARCHAR, site));
  if (texts.length === 0) throw nothingToSearch(site.span);
  const present = textListToArray(sql`list_filter([${texts}], lambda text: text IS NOT NULL)`);
  return typed(sql`nullif(${present}, '[]')`, COLUMNS);
}

function search(data: Typed, query: Typed, site: CallSite, testFor: (query: string) => Test): Typed {
  if (!['text', 'null'].includes(query.type.kind)) throw searchStringNotText(site.span);
  if (!isConstant(query)) throw argumentNotConstant(1, site.name, site.span, 1);
  const columns = data.type === COLUMNS ? data : searchColumns([data], site);
  const test = query.constant === null ? () => false : testFor(String(query.constant));
  return computed(site, [columns, query], BOOLEAN, (texts: string) => (decodeVariant(texts) as string[]).some(test));
}

const DELIMITER = /[ [\];<>(){}|!,'"*&?+/:=@.\-$%\\_\n\r\t]/;

const ANALYZERS: Readonly<Record<string, (text: string) => string[]>> = {
  DEFAULT_ANALYZER: (text) =>
    text
      .toLowerCase()
      .split(DELIMITER)
      .filter((token) => token !== ''),
  UNICODE_ANALYZER: (text) =>
    [...new Intl.Segmenter('en', { granularity: 'word' }).segment(text.toLowerCase())]
      .filter((segment) => segment.isWordLike)
      .map(({ segment }) => segment),
  NO_OP_ANALYZER: (text) => [text],
};

/** Whether the tokens of a text satisfy those of the query. */
const MODES: Readonly<Record<string, (tokens: string[], wanted: string[]) => boolean>> = {
  OR: (tokens, wanted) => wanted.some((token) => tokens.includes(token)),
  AND: (tokens, wanted) => wanted.every((token) => tokens.includes(token)),
  PHRASE: (tokens, wanted) => tokens.some((_, start) => wanted.every((token, i) => tokens[start + i] === token)),
};

/** The query with its delimiters, and on each side a delimiter or the end of the text. */
function exactTest(query: string): Test {
  const sought = query.toLowerCase();
  const isEdge = (character: string): boolean => character === '' || DELIMITER.test(character);
  return (original) => {
    const text = original.toLowerCase();
    for (let at = text.indexOf(sought); at >= 0 && at < text.length; at = text.indexOf(sought, at + 1)) {
      if (isEdge(text.charAt(at - 1)) && isEdge(text.charAt(at + sought.length))) return true;
    }
    return false;
  };
}

const setting = (name: string) => named(name, optional(fixed(string)));

const searchText = scalar({
  names: ['SEARCH'],
  // The settings can be given only by name, so a third argument by position is caught here.
  params: [any, any, optional(any), setting('ANALYZER'), setting('SEARCH_MODE')],
  bind([data, query, stray, analyzer, mode], site) {
    if (stray && isConstant(query)) throw tooManyArguments(site.name, 2, 3, site.span);
    const analyzerName = String(analyzer?.constant ?? 'DEFAULT_ANALYZER').toUpperCase();
    const modeName = analyzerName === 'NO_OP_ANALYZER' ? 'OR' : String(mode?.constant ?? 'OR').toUpperCase();
    const tokenize = ANALYZERS[analyzerName] ?? fail(invalidOption(analyzerName, 'ANALYZER', site.span));
    if (modeName === 'EXACT' && analyzerName === 'DEFAULT_ANALYZER') return search(data, query, site, exactTest);
    const satisfies = MODES[modeName] ?? fail(invalidOption(modeName, 'SEARCH_MODE', site.span));
    return search(data, query, site, (sought) => {
      const wanted = tokenize(sought);
      return (text) => wanted.length > 0 && satisfies(tokenize(text), wanted);
    });
  },
});

const ADDRESSES = /\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?:(?:\.\d{1,3}){3})?/gi;

const searchIp = scalar({
  names: ['SEARCH_IP'],
  params: [any, any],
  bind: ([data, query], site) =>
    search(data, query, site, (sought) => {
      const { family, first, last } = readNetwork(sought) ?? fail(invalidOption(sought, 'SEARCH_IP', site.span));
      const isInside = (candidate: string): boolean => {
        const found = readNetwork(candidate);
        return found?.family === family && found.address >= first && found.address <= last;
      };
      return (text) => text.match(ADDRESSES)?.some(isInside) ?? false;
    }),
});

/** The parenthesised list of columns that may stand first in either call. */
const searchData = scalar({ names: ['SEARCH DATA'], params: [], rest: any, bind: searchColumns });

export const searchFunctions: readonly Entry[] = [searchData, searchText, searchIp];
