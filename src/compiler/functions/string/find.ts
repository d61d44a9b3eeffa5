/** Functions that look for one text in another, and those that cut or replace at each place where it is found. */

import { raw, sql } from '../../../engine/sql.js';
import { invalidArgumentValue } from '../../../errors/string.js';
import { BOOLEAN, MAX_TEXT_LENGTH } from '../../../types/data-type.js';
import { integerConstant, textConstant } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { integer, optional, type Param } from '../params.js';
import { searchable, searchRules } from './collate.js';
import {
  bindDefinition,
  characterCount,
  clamped,
  type Definition,
  define,
  firstType,
  overBytes,
  POSITION,
  resized,
  signatureOf,
  sliceCharacters,
  smallConstant,
  string,
} from './define.js';
import { pieces, tokenList, tokens } from './tokens.js';

/** The function on text, under its collation, and on BINARY. */
const searching = <const P extends readonly Param[]>(entry: Definition<P>): Entry[] => [
  scalar({
    ...signatureOf(entry),
    bind: (args, site) => bindDefinition(entry, searchable(args, site, { trims: entry.returns === BOOLEAN }), site),
  }),
  overBytes(entry),
];

const predicate = (name: string, engineName: string, compute: (subject: string, sought: string) => boolean): Entry[] =>
  searching({
    names: [name],
    params: [string, string],
    returns: BOOLEAN,
    compute,
    lower: ([subject, sought]) => sql`${raw(engineName)}(${subject}, ${sought})`,
  });

const position = searching({
  names: ['POSITION', 'CHARINDEX'],
  params: [string, string, optional(integer)],
  returns: POSITION,
  compute(sought: string, subject: string, start = 1n) {
    const skipped = Math.max(Number(start) - 1, 0);
    const rest = sliceCharacters(subject, skipped);
    const found = skipped > characterCount(subject) ? -1 : rest.indexOf(sought);
    return BigInt(found < 0 ? 0 : skipped + characterCount(rest.slice(0, found)) + 1);
  },
  lower([sought, subject, start]) {
    if (!start) return sql`instr(${subject}, ${sought})`;
    const from = clamped(start, 1);
    const found = sql`instr(substring(${subject}, ${from}), ${sought})`;
    const missed = sql`${found} = 0 OR ${found} + ${from} > length(${subject}) + 2`;
    return sql`CASE WHEN ${missed} THEN 0 ELSE ${found} + ${from} - 1 END`;
  },
});

const REPLACE = { names: ['REPLACE'], params: [string, string, optional(string)] } as const;

const replace = scalar({
  ...REPLACE,
  bind(args, site) {
    const [subject, sought, replacement = textConstant('')] = args;
    const { fold } = searchRules([subject, sought], site);
    const definition: Definition<typeof REPLACE.params> = {
      ...REPLACE,
      returns: resized(MAX_TEXT_LENGTH, [subject, sought, replacement], site),
      compute: (text: string, separator: string, joiner = '') => pieces(text, separator, fold).join(joiner),
      lower: () => (fold ? undefined : sql`replace(${subject}, ${sought}, ${replacement})`),
    };
    return bindDefinition(definition, args, site);
  },
});

const SPLIT_PART = { names: ['SPLIT_PART'], params: [string, string, integer] } as const;

const splitPart = scalar({
  ...SPLIT_PART,
  bind(args, site) {
    const [subject, separator, part] = args;
    const { fold } = searchRules([subject, separator], site);
    const definition: Definition<typeof SPLIT_PART.params> = {
      ...SPLIT_PART,
      returns: firstType,
      compute: (text: string, by: string, index: bigint) =>
        pieces(text, by, fold).at(Number(index > 0n ? index - 1n : index)) ?? '',
      lower(_, exact) {
        if (fold) return undefined;
        const known = smallConstant(part);
        if (separator.constant && known !== undefined) return sql`split_part(${subject}, ${separator}, ${known || 1})`;
        const piece = sql`split_part(${subject}, ${separator}, ${clamped(part)})`;
        return sql`CASE WHEN ${separator} = '' OR ${part} = 0 THEN ${exact()} ELSE ${piece} END`;
      },
    };
    return bindDefinition(definition, args, site);
  },
});

const token = define({
  names: ['STRTOK'],
  params: [string, optional(string), optional(integer)],
  returns: firstType,
  nullable: true,
  compute(subject: string, delimiters = ' ', part = 1n) {
    if (part < 1n) throw invalidArgumentValue(part, 'The token number must be positive');
    return tokens(subject, delimiters)[Number(part) - 1] ?? null;
  },
  lower: ([subject, delimiters = textConstant(' '), part = integerConstant(1)], exact) =>
    sql`CASE WHEN ${part} < 1 THEN ${exact()} ELSE ${tokenList(subject, delimiters)}[${clamped(part)}] END`,
});

export const findFunctions: readonly Entry[] = [
  ...predicate('CONTAINS', 'contains', (subject, sought) => subject.includes(sought)),
  ...predicate('STARTSWITH', 'starts_with', (subject, sought) => subject.startsWith(sought)),
  ...predicate('ENDSWITH', 'ends_with', (subject, sought) => subject.endsWith(sought)),
  ...position,
  replace,
  splitPart,
  token,
];
