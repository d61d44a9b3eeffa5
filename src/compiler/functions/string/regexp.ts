/** The regular expression functions. DuckDB runs the usual calls, whose pattern and options are constants. */

import type { Matcher } from 're2js';
import { quote, type Sql, sql } from '../../../engine/sql.js';
import { SqlError } from '../../../errors/sql-error.js';
import { invalidArgumentValue } from '../../../errors/string.js';
import { ARRAY, BOOLEAN, MAX_TEXT_LENGTH } from '../../../types/data-type.js';
import { encodeVariant } from '../../../types/variant/index.js';
import type { Typed } from '../../values/typed.js';
import { textListToArray } from '../../values/variant/index.js';
import type { Entry } from '../entry.js';
import { integer, optional } from '../params.js';
import { COUNT, characterCount, define, lengthOf, resized, sliceCharacters, string } from './define.js';
import { chosenGroup, matchesOf, type Pattern, readPattern } from './pattern.js';

const NUMBER = optional(integer);
const TEXT = optional(string);

function atLeast(least: bigint, value: bigint, what: string): number {
  if (value < least) throw invalidArgumentValue(value, `${what} must be ${least ? 'positive' : 'non-negative'}`);
  return Math.min(Number(value), MAX_TEXT_LENGTH + 1);
}

const positionOf = (position: bigint): number => atLeast(1n, position, 'Position');
const occurrenceOf = (occurrence: bigint): number => atLeast(1n, occurrence, 'Occurrence');

const textFrom = (subject: string, position: bigint): string => sliceCharacters(subject, positionOf(position) - 1);

const sqlFrom = (subject: Typed, position: bigint): Sql =>
  position === 1n ? subject.sql : sql`substring(${subject}, ${positionOf(position)})`;

function nthMatch(pattern: Pattern, text: string, occurrence: bigint): Matcher | undefined {
  let remaining = occurrenceOf(occurrence);
  for (const match of matchesOf(pattern, text)) if (--remaining === 0) return match;
  return undefined;
}

const groupText = (match: Matcher | undefined, group: number): string | null =>
  match && group <= match.groupCount() ? match.group(group) : null;

/**
 * A lowering for when every argument but the subject is a constant. Invalid ones are left to the JavaScript
 * definition, which fails only if a row reaches it.
 */
const withConstants =
  (lower: (subject: Typed, ...constants: never[]) => Sql | undefined) =>
  ([subject, ...others]: readonly [Typed, ...(Typed | undefined)[]]): Sql | undefined => {
    const constants = others.filter((arg) => arg !== undefined).map((arg) => arg.constant);
    if (constants.some((value) => value === undefined || value === null)) return undefined;
    // To DuckDB an empty pattern matches everywhere, and \B between the bytes of a character.
    if (constants[0] === '' || String(constants[0]).includes('\\B')) return undefined;
    try {
      return lower(subject, ...(constants as never[]));
    } catch (error) {
      if (error instanceof SqlError) return undefined;
      throw error;
    }
  };

/** The group of every match, as a DuckDB list. */
function allMatches(text: Sql, pattern: Pattern, group = 0): Sql | undefined {
  if (group > pattern.regex.groupCount()) return undefined;
  return sql`regexp_extract_all(${text}, ${quote(pattern.source)}, ${group})`;
}

const like = define({
  names: ['REGEXP_LIKE', 'RLIKE', 'REGEXP'],
  params: [string, string, TEXT],
  returns: BOOLEAN,
  compute: (subject: string, pattern: string, parameters?: string) =>
    readPattern(pattern, parameters).regex.matches(subject),
  lower: withConstants(
    (subject, pattern: string, parameters?: string) =>
      sql`regexp_full_match(${subject}, ${quote(readPattern(pattern, parameters).source)})`,
  ),
});

const count = define({
  names: ['REGEXP_COUNT'],
  params: [string, string, NUMBER, TEXT],
  returns: COUNT,
  compute: (subject: string, pattern: string, position = 1n, parameters = '') =>
    BigInt([...matchesOf(readPattern(pattern, parameters), textFrom(subject, position))].length),
  lower: withConstants((subject, pattern: string, position = 1n, parameters = '') => {
    const matches = allMatches(sqlFrom(subject, position), readPattern(pattern, parameters));
    return matches && sql`len(${matches})`;
  }),
});

const substring = define({
  names: ['REGEXP_SUBSTR'],
  params: [string, string, NUMBER, NUMBER, TEXT, NUMBER],
  returns: ([subject, pattern], site) => resized(Math.max(lengthOf(subject), lengthOf(pattern)), [subject], site),
  nullable: true,
  compute(subject: string, source: string, position = 1n, occurrence = 1n, parameters = '', group?: bigint) {
    const pattern = readPattern(source, parameters);
    return groupText(nthMatch(pattern, textFrom(subject, position), occurrence), chosenGroup(pattern, group));
  },
  lower: withConstants((subject, source: string, position = 1n, occurrence = 1n, parameters = '', group?: bigint) => {
    const pattern = readPattern(source, parameters);
    const [text, chosen] = [sqlFrom(subject, position), chosenGroup(pattern, group)];
    if (occurrence === 1n && chosen === 0) {
      const first = sql`regexp_extract(${text}, ${quote(pattern.source)})`;
      return sql`CASE WHEN regexp_matches(${text}, ${quote(pattern.source)}) THEN ${first} END`;
    }
    const matches = allMatches(text, pattern, chosen);
    return matches && sql`${matches}[${occurrenceOf(occurrence)}]`;
  }),
});

const substrings = define({
  names: ['REGEXP_SUBSTR_ALL', 'REGEXP_EXTRACT_ALL'],
  params: [string, string, NUMBER, NUMBER, TEXT, NUMBER],
  returns: ARRAY,
  compute(subject: string, source: string, position = 1n, occurrence = 1n, parameters = '', group?: bigint) {
    const pattern = readPattern(source, parameters);
    const chosen = chosenGroup(pattern, group);
    const found = Array.from(
      matchesOf(pattern, textFrom(subject, position)),
      (match) => groupText(match, chosen) ?? '',
    );
    return encodeVariant(found.slice(occurrenceOf(occurrence) - 1));
  },
  lower: withConstants((subject, source: string, position = 1n, occurrence = 1n, parameters = '', group?: bigint) => {
    const pattern = readPattern(source, parameters);
    const matches = allMatches(sqlFrom(subject, position), pattern, chosenGroup(pattern, group));
    return (
      matches && textListToArray(sql`list_transform(${matches}[${occurrenceOf(occurrence)}:], lambda m: concat(m))`)
    );
  }),
});

const instr = define({
  names: ['REGEXP_INSTR'],
  params: [string, string, NUMBER, NUMBER, NUMBER, TEXT, NUMBER],
  returns: COUNT,
  compute(subject: string, source: string, position = 1n, occurrence = 1n, end = 0n, parameters = '', group?: bigint) {
    if (end !== 0n && end !== 1n) throw invalidArgumentValue(end, 'Option must be 0 or 1');
    const [pattern, text] = [readPattern(source, parameters), textFrom(subject, position)];
    const [match, chosen] = [nthMatch(pattern, text, occurrence), chosenGroup(pattern, group)];
    if (!match || groupText(match, chosen) === null) return 0n;
    return position + BigInt(characterCount(text.slice(0, end ? match.end(chosen) : match.start(chosen))));
  },
  // DuckDB reports no positions, but the first match starts where the text before it ends.
  lower: withConstants((subject, source: string, ...options: unknown[]) => {
    if (options.length > 0 || readPattern(source).hasEmptyMatches) return undefined;
    const before = sql`length(regexp_replace(${subject}, ${quote(`(?:${source})(?s:.*)`)}, ''))`;
    return sql`CASE regexp_matches(${subject}, ${quote(source)}) WHEN true THEN ${before} + 1 WHEN false THEN 0 END`;
  }),
});

/** In a replacement, a backslash and a digit stand for a group, and a backslash keeps any other character as it is. */
const ESCAPE = /\\(?:(\d)|(.)|$)/gsu;

const expand = (replacement: string, match: Matcher): string =>
  replacement.replace(ESCAPE, (_, group?: string, kept = '\\') =>
    group ? (groupText(match, Number(group)) ?? '') : kept,
  );

/** The replacement for DuckDB, which would leave the text alone for any escape that it does not know. */
const rewrite = (replacement: string, { regex }: Pattern): string =>
  replacement.replace(ESCAPE, (escaped, group?: string, kept = '\\') => {
    if (group) return Number(group) <= regex.groupCount() ? escaped : '';
    return kept === '\\' ? '\\\\' : kept;
  });

const replace = define({
  names: ['REGEXP_REPLACE'],
  params: [string, string, TEXT, NUMBER, NUMBER, TEXT],
  returns: ([subject], site) => resized(MAX_TEXT_LENGTH, [subject], site),
  compute(subject: string, source: string, replacement = '', position = 1n, occurrence = 0n, parameters = '') {
    const [pattern, text] = [readPattern(source, parameters), textFrom(subject, position)];
    const replacesAll = atLeast(0n, occurrence, 'Occurrence') === 0;
    let result = subject.slice(0, subject.length - text.length);
    let copied = 0;
    for (const match of replacesAll ? matchesOf(pattern, text) : [nthMatch(pattern, text, occurrence)]) {
      if (!match) break;
      result += text.slice(copied, match.start()) + expand(replacement, match);
      copied = match.end();
    }
    return result + text.slice(copied);
  },
  lower: withConstants((subject, source: string, replacement = '', position = 1n, occurrence = 0n, parameters = '') => {
    const pattern = readPattern(source, parameters);
    const args = [subject, quote(pattern.source), quote(rewrite(replacement, pattern))];
    if (position !== 1n) return undefined;
    if (occurrence === 1n) return sql`regexp_replace(${args})`;
    const agrees = occurrence === 0n && (replacement === '' || !pattern.hasEmptyMatches);
    return agrees ? sql`regexp_replace(${args}, 'g')` : undefined;
  }),
});

export const regexpFunctions: readonly Entry[] = [like, count, substring, substrings, instr, replace];
