/** How alike two texts look or sound. */

import { levenshtein } from '../../../common/edit-distance.js';
import { sql } from '../../../engine/sql.js';
import { numberType, textType } from '../../../types/data-type.js';
import type { Entry } from '../entry.js';
import { integer, optional } from '../params.js';
import { clamped, define, isAscii, POSITION, string } from './define.js';

const editDistance = define({
  names: ['EDITDISTANCE'],
  params: [string, string, optional(integer)],
  returns: POSITION,
  compute: (first: string, second: string, most?: bigint) =>
    BigInt(Math.min(levenshtein([...first], [...second]), Math.max(Number(most ?? Number.POSITIVE_INFINITY), 0))),
  // DuckDB counts bytes.
  lower([first, second, most], exact) {
    const distance = sql`levenshtein(${first}, ${second})`;
    const capped = most
      ? sql`CASE WHEN ${most} IS NOT NULL THEN least(${distance}, ${clamped(most, 0)}) END`
      : distance;
    return sql`CASE WHEN ${isAscii(first)} AND ${isAscii(second)} THEN ${capped} ELSE ${exact()} END`;
  },
});

function jaro(first: readonly string[], second: readonly string[]): number {
  const reach = Math.max((Math.max(first.length, second.length) >> 1) - 1, 0);
  const taken = second.map(() => false);
  const shared = first.filter((character, i) => {
    for (let j = Math.max(i - reach, 0); j <= Math.min(i + reach, second.length - 1); j++) {
      if (taken[j] || second[j] !== character) continue;
      taken[j] = true;
      return true;
    }
    return false;
  });
  if (shared.length === 0) return 0;
  const misplaced = second.filter((_, j) => taken[j]).filter((character, i) => character !== shared[i]).length;
  const count = shared.length;
  return (count / first.length + count / second.length + (count - (misplaced >> 1)) / count) / 3;
}

/** Winkler's bonus: texts that are already alike gain a tenth of what is left for each shared first letter. */
const WINKLER = { threshold: 0.7, weight: 0.1, longestPrefix: 4 };

const jaroWinkler = define({
  names: ['JAROWINKLER_SIMILARITY'],
  params: [string, string],
  returns: numberType(4),
  compute(a: string, b: string) {
    const [first, second] = [[...a.toLowerCase()], [...b.toLowerCase()]];
    const similarity = jaro(first, second);
    let prefix = 0;
    while (prefix < WINKLER.longestPrefix && prefix < first.length && first[prefix] === second[prefix]) prefix++;
    const bonus = similarity > WINKLER.threshold ? prefix * WINKLER.weight * (1 - similarity) : 0;
    return BigInt(Math.floor(100 * (similarity + bonus)));
  },
  lower: ([a, b], exact) =>
    sql`CASE WHEN ${isAscii(a)} AND ${isAscii(b)} AND ${a} <> ''
      THEN floor(100 * jaro_winkler_similarity(lower(${a}), lower(${b}))) ELSE ${exact()} END`,
});

/** The letters of each digit. Those of 0 are not written, but they part two letters that share a digit. */
const SOUNDS = ['AEIOUY', 'BFPV', 'CGJKQSXZ', 'DT', 'L', 'MN', 'R'];

const SOUND_OF = new Map(
  SOUNDS.flatMap((letters, sound) => [...letters, ...letters.toLowerCase()].map((letter) => [letter, sound] as const)),
);

/** In the P123 variant, the second letter is written even if it has the digit of the first. */
const soundex = (name: string, mergesWithFirst: boolean): Entry =>
  define({
    names: [name],
    params: [string],
    returns: textType(7),
    compute(subject: string) {
      const [first = '0'] = subject;
      let previous = mergesWithFirst ? SOUND_OF.get(first) : undefined;
      let digits = '';
      for (let i = 1; i < subject.length && digits.length < 3; i++) {
        const sound = SOUND_OF.get(subject.charAt(i)) ?? previous;
        if (sound && sound !== previous) digits += sound;
        previous = sound;
      }
      return first + digits.padEnd(3, '0');
    },
  });

export const similarityFunctions: readonly Entry[] = [
  editDistance,
  jaroWinkler,
  soundex('SOUNDEX', true),
  soundex('SOUNDEX_P123', false),
];
