/** Functions that change the characters of a text: their case, their order or one for another. */

import { sql } from '../../../engine/sql.js';
import { resultTooLong } from '../../../errors/string.js';
import { MAX_TEXT_LENGTH } from '../../../types/data-type.js';
import { changeCase, commonCollation, parseCollation } from '../../values/collation.js';
import { computed, retyped } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { optional } from '../params.js';
import { characterCount, define, firstType, isAscii, lengthOf, resized, string, textAndBinary } from './define.js';

/** One letter can become up to three capitals. */
const CAPITALS_PER_LETTER = 3;

const caseChanges = (['upper', 'lower'] as const).map((to) =>
  scalar({
    names: [to.toUpperCase()],
    params: [string],
    bind([subject], site) {
      const type = resized(lengthOf(subject) * (to === 'upper' ? CAPITALS_PER_LETTER : 1), [subject], site);
      const { locale } = parseCollation(commonCollation([type], site) ?? '', site);
      if (!locale) return retyped(changeCase(subject, to, site), type);
      return computed(site, [subject], type, (text: string) =>
        to === 'upper' ? text.toLocaleUpperCase(locale) : text.toLocaleLowerCase(locale),
      );
    },
  }),
);

/** Matches each word, as its first character and the rest. */
function wordsBetween(delimiters: string): RegExp {
  const letter = `[^${delimiters.replace(/[\\\]^[-]/g, '\\$&')}]`;
  return new RegExp(`(${letter})(${letter}*)`, 'gu');
}

const WORDS = wordsBetween(' \t\n\r\f\v!?@"^#$&~_,.:;+-*%/|\\[](){}<>');

const initcap = define({
  names: ['INITCAP'],
  params: [string, optional(string)],
  returns: ([subject], site) => resized(lengthOf(subject) * CAPITALS_PER_LETTER, [subject], site),
  compute: (subject: string, delimiters?: string) =>
    subject.replace(
      delimiters === undefined ? WORDS : wordsBetween(delimiters),
      (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase(),
    ),
});

const reverse = textAndBinary({
  names: ['REVERSE'],
  params: [string],
  returns: firstType,
  compute: (subject: string) => [...subject].reverse().join(''),
  // DuckDB would keep a letter and its combining marks together.
  lower: ([subject], exact) => sql`CASE WHEN ${isAscii(subject)} THEN reverse(${subject}) ELSE ${exact()} END`,
});

const translate = define({
  names: ['TRANSLATE'],
  params: [string, string, string],
  returns: ([subject], site) => resized(MAX_TEXT_LENGTH, [subject], site),
  compute(subject: string, from: string, to: string) {
    if (characterCount(to) > characterCount(from)) throw resultTooLong('target alphabet');
    const [sources, targets] = [[...from], [...to]];
    const replace = (character: string): string =>
      sources.includes(character) ? (targets[sources.indexOf(character)] ?? '') : character;
    return [...subject].map(replace).join('');
  },
  lower: ([subject, from, to], exact) =>
    sql`CASE WHEN length(${to}) > length(${from}) THEN ${exact()} ELSE translate(${subject}, ${from}, ${to}) END`,
});

export const transformFunctions: readonly Entry[] = [...caseChanges, initcap, ...reverse, translate];
