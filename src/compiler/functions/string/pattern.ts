/** Snowflake's regular expressions: RE2 with POSIX syntax, plus Perl's classes and word boundaries. */

import type { Matcher, RE2JS } from 're2js';
import { remembering } from '../../../common/remembering.js';
import { invalidArgumentValue, invalidRegularExpression } from '../../../errors/string.js';
import { re2 } from '../../../types/re2.js';

export interface Pattern {
  /** The pattern with its flags, as DuckDB's RE2 reads it. */
  readonly source: string;
  readonly regex: RE2JS;
  /** The `e` parameter: a search yields the first group in place of the whole match. */
  readonly extracts: boolean;
  /** Empty matches may follow others. DuckDB finds those, but does not replace them. */
  readonly hasEmptyMatches: boolean;
}

/** Each escape, bracket expression and opening of a Perl-style group. */
const CONSTRUCTS = /\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\(\?/gsu;

/** Why Snowflake refuses a pattern that RE2's Perl syntax allows. */
function perlOnlySyntax(pattern: string): string | undefined {
  for (const [construct] of pattern.matchAll(CONSTRUCTS)) {
    if (construct === '(?') return 'no argument for repetition operator: ?';
    for (const [, letter = '', range] of construct.matchAll(/\\(.)(-[^\]])?/gsu)) {
      if ('pPAzQEC'.includes(letter)) return `invalid escape sequence: \\${letter}`;
      if (range && 'dDsSwW'.includes(letter)) return `invalid character class range: ${range}`;
    }
  }
  return undefined;
}

/** The faults that the JavaScript port words differently from RE2. */
const WORDING: Readonly<Record<string, string>> = {
  'missing closing )': 'missing )',
  'missing closing ]': 'missing ]',
  'missing argument to repetition operator': 'no argument for repetition operator',
  'invalid repeat count': 'invalid repetition size',
  'trailing backslash at end of expression': 'trailing \\',
};

function compile(flags: string, pattern: string): RE2JS {
  const library = re2();
  const refusal = perlOnlySyntax(pattern);
  if (refusal) throw invalidRegularExpression(pattern, refusal);
  try {
    return library.RE2JS.compile(flags + pattern);
  } catch (error) {
    if (!(error instanceof library.RE2JSSyntaxException)) throw error;
    const [fault, place] = [error.getDescription(), error.getPattern()?.replace(flags, '')];
    throw invalidRegularExpression(pattern, `${WORDING[fault] ?? fault}${place ? `: ${place}` : ''}`);
  }
}

function read(pattern: string, parameters: string): Pattern {
  const unknown = parameters.match(/[^cimes]/)?.[0];
  if (unknown) throw invalidArgumentValue(parameters, `Unknown regular expression parameter '${unknown}'`);
  const ignoresCase = parameters.lastIndexOf('i') > parameters.lastIndexOf('c');
  const letters = [...'ims'].filter((flag) => (flag === 'i' ? ignoresCase : parameters.includes(flag))).join('');
  const flags = letters && `(?${letters})`;
  const regex = compile(flags, pattern);
  const matchesOnce = /^\^[^|]*$/.test(pattern) && !letters.includes('m');
  const withoutBoundaries = pattern.replace(CONSTRUCTS, (construct) => (/^\\b$/i.test(construct) ? '()' : construct));
  return {
    source: flags + pattern,
    regex,
    extracts: parameters.includes('e'),
    hasEmptyMatches: !matchesOnce && compile('', withoutBoundaries).matches(''),
  };
}

const KEPT_PARAMETERS = 16;
const KEPT_PATTERNS = 256;

const readerFor = remembering(KEPT_PARAMETERS, (parameters: string) =>
  remembering(KEPT_PATTERNS, (pattern: string) => read(pattern, parameters)),
);

/** Reads a pattern and its parameters, and fails if either is invalid. */
export const readPattern = (pattern: string, parameters = ''): Pattern => readerFor(parameters)(pattern);

/** The matcher at each match in turn. An empty pattern matches nothing. */
export function* matchesOf({ regex, source }: Pattern, text: string): Generator<Matcher> {
  if (/^(\(\?\w+\))?$/.test(source)) return;
  const matcher = regex.matcher(text);
  while (matcher.find()) yield matcher;
}

/** The group that a search yields. Naming one implies `e`; without groups it is the whole match. */
export function chosenGroup({ regex, extracts }: Pattern, group: bigint | undefined): number {
  if (group !== undefined && group < 0n) throw invalidArgumentValue(group, 'Group number must be non-negative');
  return regex.groupCount() === 0 ? 0 : Number(group ?? extracts);
}
