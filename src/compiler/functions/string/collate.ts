/** COLLATE and COLLATION, and what a collation means to the functions that look for one text in another. */

import { collationNotSupported } from '../../../errors/collation.js';
import { type Collation, commonCollation, explicitlyCollated, parseCollation } from '../../values/collation.js';
import { computed, constant, retyped, type Typed } from '../../values/typed.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { any, fixed } from '../params.js';
import { lengthOf, string, UNBOUNDED_TEXT } from './define.js';

/** Replaces each character by one that stands for all that equal it, so positions stay as they are. */
export type Fold = (text: string) => string;

const ASCII_LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

/** Every letter but those, which stand for themselves. */
const OTHER_LETTERS = /[^\P{L}a-z]/gu;

function folding({ locale, letterCase, accents, conversion }: Collation): Fold {
  const sensitivity = accents === 'ai' ? 'base' : 'accent';
  const collator = letterCase === 'ci' ? new Intl.Collator(locale, { sensitivity }) : undefined;
  const standIn = (letter: string): string => {
    if (!collator) return (conversion === 'upper' ? letter.toUpperCase() : letter).toLowerCase();
    const lower = letter.toLocaleLowerCase(locale);
    const candidates = [...ASCII_LETTERS, lower.normalize('NFKD').charAt(0), lower.normalize('NFKC'), lower];
    return candidates.find((candidate) => collator.compare(candidate, letter) === 0) ?? letter;
  };
  const known = new Map<string, string>();
  return (text) =>
    text.replace(OTHER_LETTERS, (letter) => {
      const found = known.get(letter) ?? standIn(letter);
      known.set(letter, found);
      return found.length === letter.length ? found : letter;
    });
}

/** How the collation of the texts bears on a search. Snowflake refuses those that characters alone cannot decide. */
export function searchRules(texts: readonly Typed[], site: CallSite): { fold?: Fold; trim?: Collation['trim'] } {
  const specification = commonCollation(
    texts.map((text) => text.type),
    site,
  );
  if (!specification) return {};
  const collation = parseCollation(specification, site);
  const { letterCase, accents, punctuation, conversion, trim } = collation;
  if (punctuation === 'pi' || (accents === 'ai' && letterCase !== 'ci')) {
    throw collationNotSupported(site.name, specification, site.span);
  }
  return letterCase === 'ci' || conversion ? { fold: folding(collation), trim } : { trim };
}

/** The arguments, with each text changed so that a search by code point obeys their collation. */
export function searchable<Args extends readonly (Typed | undefined)[]>(
  args: Args,
  site: CallSite,
  { trims }: { readonly trims: boolean },
): Args {
  const isText = (arg: Typed | undefined): arg is Typed => arg?.type.kind === 'text';
  const { fold, trim } = searchRules(args.filter(isText), site);
  const prepare = (text: Typed): Typed => {
    const trimmed = trim && trims ? site.call(trim.toUpperCase(), text) : text;
    return fold ? computed(site, [trimmed], UNBOUNDED_TEXT, fold) : trimmed;
  };
  return args.map((arg) => (isText(arg) ? prepare(arg) : arg)) as readonly (Typed | undefined)[] as Args;
}

const collate = scalar({
  names: ['COLLATE'],
  params: [{ ...string, coerces: ['variant'] }, fixed(string)],
  lazy: true,
  bind([subject, given], site) {
    const specification = String(given.constant ?? '');
    parseCollation(specification, site);
    return retyped(subject, explicitlyCollated(lengthOf(subject), specification.toLowerCase()));
  },
});

const collation = scalar({
  names: ['COLLATION'],
  params: [any],
  bind: ([{ type }]) => constant((type.kind === 'text' && type.collation) || null, UNBOUNDED_TEXT),
});

export const collationFunctions: readonly Entry[] = [collate, collation];
