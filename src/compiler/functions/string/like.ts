/** LIKE and ILIKE. As in DuckDB, no character escapes another unless ESCAPE names one. */

import { raw, sql } from '../../../engine/sql.js';
import { invalidOption } from '../../../errors/variant.js';
import { BOOLEAN } from '../../../types/data-type.js';
import { textConstant } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { fixed, optional } from '../params.js';
import { searchable } from './collate.js';
import { bindDefinition, characterCount, type Definition, string } from './define.js';

const ANY_TEXT = Symbol('%');
const ANY_CHARACTER = Symbol('_');
const WILDCARDS: Readonly<Record<string, symbol>> = { '%': ANY_TEXT, _: ANY_CHARACTER };

function readPattern(pattern: string, escaper: string): (string | symbol)[] {
  const characters = [...pattern];
  const steps: (string | symbol)[] = [];
  for (let i = 0; i < characters.length; i++) {
    const character = characters[i] as string;
    steps.push(character === escaper ? (characters[++i] ?? escaper) : (WILDCARDS[character] ?? character));
  }
  return steps;
}

/** Only the latest `%` ever needs to take more, so no pattern makes this slow. */
function matches(subject: readonly string[], steps: readonly (string | symbol)[]): boolean {
  let [position, step] = [0, 0];
  let retry: { position: number; readonly step: number } | undefined;
  while (position < subject.length) {
    if (steps[step] === ANY_TEXT) retry = { position, step: ++step };
    else if (steps[step] === ANY_CHARACTER || steps[step] === subject[position])
      [position, step] = [position + 1, step + 1];
    else if (retry) [position, step] = [++retry.position, retry.step];
    else return false;
  }
  return steps.slice(step).every((rest) => rest === ANY_TEXT);
}

const PARAMS = [string, string, optional(fixed(string))] as const;

function like(name: 'LIKE' | 'ILIKE'): Entry {
  const normalize = <T>(step: T): T | string =>
    name === 'ILIKE' && typeof step === 'string' ? step.toLowerCase() : step;
  const definition: Definition<typeof PARAMS> = {
    names: [name],
    params: PARAMS,
    returns: BOOLEAN,
    compute: (subject: string, pattern: string, escaper = '') =>
      matches([...subject].map(normalize), readPattern(pattern, escaper).map(normalize)),
    lower([subject, pattern, escaper], exact) {
      const plain = sql`${subject} ${raw(name)} ${pattern}`;
      if (!escaper) return plain;
      // DuckDB escapes only with one byte, fails if that ends the pattern, and lowers the pattern before reading it.
      if (!/^[ -@[-`{-~]$/.test(String(escaper.constant))) return undefined;
      return sql`CASE WHEN ends_with(${pattern}, ${escaper}) THEN ${exact()} ELSE ${plain} ESCAPE ${escaper} END`;
    },
  };
  return scalar({
    names: [name],
    params: PARAMS,
    bind([subject, pattern, given], site) {
      const escaper = String(given?.constant ?? '');
      if (characterCount(escaper) > 1) throw invalidOption(escaper, 'escape', site.span);
      const [text, sought] = searchable([subject, pattern] as const, site, { trims: true });
      return bindDefinition(definition, [text, sought, escaper ? textConstant(escaper) : undefined], site);
    },
  });
}

export const likeFunctions: readonly Entry[] = [like('LIKE'), like('ILIKE')];
