/** Collations: what a specification means, which one an operation uses, and the key that text compares by. */

import { quote, type Sql, sql } from '../../engine/sql.js';
import { incompatibleCollations, invalidCollation } from '../../errors/collation.js';
import { type DataType, type TextType, textType, VARCHAR } from '../../types/data-type.js';
import { once } from './once.js';
import { computed, type Site, type Typed, typed } from './typed.js';

/** Each group of specifiers, of which a specification names at most one. */
const SPECIFIERS = {
  letterCase: ['cs', 'ci'],
  accents: ['as', 'ai'],
  punctuation: ['ps', 'pi'],
  firstLetter: ['fl', 'fu'],
  conversion: ['upper', 'lower'],
  trim: ['trim', 'ltrim', 'rtrim'],
} as const;

type Group = keyof typeof SPECIFIERS;

/** Without a locale, text compares by code point. */
export type Collation = { readonly [G in Group]?: (typeof SPECIFIERS)[G][number] } & { readonly locale?: string };

const groupOf = (word: string): Group | undefined =>
  (Object.keys(SPECIFIERS) as Group[]).find((group) => (SPECIFIERS[group] as readonly string[]).includes(word));

/** The groups that need a locale, as errors name them. */
const LINGUISTIC: Partial<Record<Group, string>> = {
  letterCase: 'Case sensitivity',
  accents: 'Accent sensitivity',
  punctuation: 'Punctuation sensitivity',
  firstLetter: 'First letter preference',
};

/** Reads a specification such as `en_US-ci-trim`, and fails if it is not one. The last specifier of a group wins. */
export function parseCollation(specification: string, site: Site): Collation {
  const invalid = (reason: string): Error => invalidCollation(specification, reason, site.span);
  const collation: Record<string, string> = {};
  for (const [position, word] of specification.toLowerCase().split('-').entries()) {
    const group = groupOf(word);
    if (group) collation[group] = word;
    else if (position > 0) throw invalid(`Unknown option: ${word}`);
    else if (!['', 'utf8', 'bin'].includes(word)) collation.locale = languageTag(word);
  }
  const linguistic = Object.entries(LINGUISTIC).find(([group]) => group in collation);
  if (linguistic && !collation.locale) throw invalid(`${linguistic[1]} option not allowed for the UTF8 collation`);
  return collation;
}

/** The locale as `Intl` spells it. Any word passes for a locale; an unknown one has the rules that English uses. */
const languageTag = (locale: string): string =>
  /^[a-z]{2,3}(_[a-z]{4})?(_([a-z]{2}|\d{3}))?$/.test(locale) ? locale.replaceAll('_', '-') : 'en';

/** A collation given by COLLATE in an expression outranks a column's. A stored column keeps only the specification. */
interface RankedText extends TextType {
  readonly explicitCollation?: true;
}

export const explicitlyCollated = (length: number, specification: string): RankedText =>
  specification ? { ...textType(length, specification), explicitCollation: true } : textType(length);

/** Text of the length, with the collation that an operation on the types uses and passes on. */
export function collatedText(length: number, types: readonly DataType[], site: Site): TextType {
  const collated = types.filter((type): type is RankedText => type.kind === 'text' && type.collation !== undefined);
  const explicit = collated.filter((type) => type.explicitCollation);
  const [first, ...others] = explicit.length > 0 ? explicit : collated;
  if (!first) return textType(length);
  const rival = others.find((type) => type.collation !== first.collation);
  if (rival) throw incompatibleCollations(`${first.collation}`, `${rival.collation}`, site.span);
  return { ...first, ...textType(length) };
}

/** The specification that an operation on the types uses, if any has one. */
export const commonCollation = (types: readonly DataType[], site: Site): string | undefined =>
  collatedText(0, types, site).collation;

/** A level of ICU's sort key in hexadecimal, which ends at a 01 byte. They are for letters, accents, then case. */
const LEVEL = '(?:..)*?01';

/** The punctuation and white space that ICU can be told to ignore. Symbols such as `$` and `+` still count. */
const PUNCTUATION = quote('[\\pP\\pZ\\t-\\r]');

const swapCase = (text: string): string =>
  text.replace(/\p{L}/gu, (letter) => (letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase()));

/** DuckDB's ICU takes a locale but no options, so the key is put together from the levels that count. */
function localeKey(text: Typed, locale: string, collation: Collation, site: Site): Sql {
  const sortKey = (of: Typed | Sql): Sql => sql`icu_sort_key(${of}, ${quote(locale)})`;
  const { letterCase, accents, firstLetter } = collation;
  const letters = sql`regexp_extract(${sortKey(text)}, ${quote(`^${accents === 'ai' ? LEVEL : LEVEL + LEVEL}`)})`;
  if (letterCase === 'ci') return letters;
  const usualFirst = new Intl.Collator(locale).resolvedOptions().caseFirst === 'upper' ? 'fu' : 'fl';
  const reversed = firstLetter !== undefined && firstLetter !== usualFirst;
  if (accents !== 'ai' && !reversed) return sortKey(text);
  const cased = reversed ? computed(site, [text], VARCHAR, swapCase) : text;
  const casedKey = sortKey(accents === 'ai' ? sql`strip_accents(${cased})` : cased);
  return sql`(${letters} || regexp_replace(${casedKey}, ${quote(`^${LEVEL}${LEVEL}`)}, ''))`;
}

const TRIM_PATTERNS = { trim: '^ +| +$', ltrim: '^ +', rtrim: ' +$' };

/** Text that compares by code point as the value does under its collation. */
export function collationKey(value: Typed, site: Site): Sql {
  if (value.type.kind !== 'text' || !value.type.collation) return value.sql;
  const collation = parseCollation(value.type.collation, site);
  const { locale, trim, conversion, punctuation } = collation;
  let text = value.sql;
  if (trim) text = sql`regexp_replace(${text}, ${quote(TRIM_PATTERNS[trim])}, '', 'g')`;
  if (conversion === 'upper') text = changeCase(typed(text, VARCHAR), 'upper', site).sql;
  if (conversion === 'lower') text = changeCase(typed(text, VARCHAR), 'lower', site).sql;
  if (punctuation === 'pi') text = sql`regexp_replace(${text}, ${PUNCTUATION}, '', 'g')`;
  if (!locale) return text;
  const prepared = text === value.sql ? value : typed(text, VARCHAR);
  return once([prepared], ([subject]) => typed(localeKey(subject, locale, collation, site), VARCHAR)).sql;
}

/**
 * Unicode's full case mapping. DuckDB maps letter to letter, which is wrong only for a few such as ß and final
 * sigma, so just the text that holds one of those goes through JavaScript.
 */
export function changeCase(text: Typed, to: 'upper' | 'lower', site: Site): Typed {
  const convert = (value: string): string => (to === 'upper' ? value.toUpperCase() : value.toLowerCase());
  if (text.constant !== undefined) return computed(site, [text], text.type, convert);
  return once([text], ([subject]) => {
    const special = quote(to === 'upper' ? '[ßŉǰΐΰևẖ-ẚὐ-ῼﬀ-ﬗ]' : '[İΣ]');
    const simple = to === 'upper' ? sql`upper(${subject})` : sql`lower(${subject})`;
    const exact = computed(site, [subject], text.type, convert);
    const needsExact = sql`strlen(${subject}) > length(${subject}) AND regexp_matches(${subject}, ${special})`;
    return typed(sql`CASE WHEN ${needsExact} THEN ${exact} ELSE ${simple} END`, text.type, text.nullable);
  });
}
