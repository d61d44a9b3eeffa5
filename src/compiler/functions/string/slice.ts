/** Functions that measure text or take a piece of it. */

import { raw, type Sql, sql } from '../../../engine/sql.js';
import { numberType } from '../../../types/data-type.js';
import { type Typed, textConstant } from '../../values/typed.js';
import type { Entry } from '../entry.js';
import { integer, optional } from '../params.js';
import {
  COUNT,
  characterCount,
  clamped,
  define,
  firstType,
  sliceCharacters,
  smallConstant,
  string,
  textAndBinary,
  textOrBytes,
} from './define.js';

const BIT_COUNT = numberType(19);

const byteCount = (subject: Typed): Sql =>
  subject.type.kind === 'binary' ? sql`octet_length(${subject})` : sql`strlen(${subject})`;

const lengths = [
  define({
    names: ['LENGTH', 'LEN', 'CHAR_LENGTH', 'CHARACTER_LENGTH'],
    params: [textOrBytes],
    returns: COUNT,
    compute: (subject: string | Uint8Array) =>
      BigInt(typeof subject === 'string' ? characterCount(subject) : subject.length),
    lower: ([subject]) => (subject.type.kind === 'binary' ? byteCount(subject) : sql`length(${subject})`),
  }),
  define({
    names: ['OCTET_LENGTH'],
    params: [textOrBytes],
    returns: COUNT,
    compute: (subject: string | Uint8Array) => BigInt(Buffer.byteLength(subject)),
    lower: ([subject]) => byteCount(subject),
  }),
  define({
    names: ['BIT_LENGTH'],
    params: [textOrBytes],
    returns: BIT_COUNT,
    compute: (subject: string | Uint8Array) => BigInt(8 * Buffer.byteLength(subject)),
    lower: ([subject]) => sql`8 * ${byteCount(subject)}`,
  }),
  define({
    names: ['RTRIMMED_LENGTH'],
    params: [string],
    returns: COUNT,
    compute: (subject: string) => BigInt(characterCount(trim(subject, ' ', 'RTRIM'))),
    lower: ([subject]) => sql`length(rtrim(${subject}, ' '))`,
  }),
];

const firstCharacter = [
  define({
    names: ['ASCII'],
    params: [string],
    returns: numberType(4),
    // Beyond ASCII this is the first byte of the character's UTF-8.
    compute: (subject: string) => BigInt(Buffer.from(subject.slice(0, 2))[0] ?? 0),
    lower: ([subject], exact) => sql`CASE WHEN ascii(${subject}) > 127 THEN ${exact()} ELSE ascii(${subject}) END`,
  }),
  define({
    names: ['UNICODE'],
    params: [string],
    returns: COUNT,
    compute: (subject: string) => BigInt(subject.codePointAt(0) ?? 0),
    lower: ([subject]) => sql`ascii(${subject})`,
  }),
];

/** Where DuckDB must start: 0 means 1, and a start before the beginning yields nothing, as one past the end does. */
function startPosition(subject: Typed, start: Typed): Sql {
  const known = smallConstant(start);
  if (known !== undefined && known >= 0) return clamped(start, 1);
  const length = sql`length(${subject})`;
  return sql`CASE WHEN ${start} = 0 THEN 1 WHEN ${start} < -${length} THEN ${length} + 1 ELSE ${clamped(start)} END`;
}

const substring = textAndBinary({
  names: ['SUBSTR', 'SUBSTRING'],
  params: [string, integer, optional(integer)],
  returns: firstType,
  compute(subject: string, start: bigint, length?: bigint) {
    const from = start < 0n ? characterCount(subject) + Number(start) : Math.max(Number(start) - 1, 0);
    if (from < 0) return '';
    return sliceCharacters(subject, from, length === undefined ? undefined : from + Math.max(Number(length), 0));
  },
  lower: ([subject, start, length]) =>
    sql`substring(${[subject, startPosition(subject, start), ...(length ? [clamped(length, 0)] : [])]})`,
});

const left = textAndBinary({
  names: ['LEFT'],
  params: [string, integer],
  returns: firstType,
  compute: (subject: string, length: bigint) => sliceCharacters(subject, 0, Math.max(Number(length), 0)),
  lower: ([subject, length]) => sql`left(${subject}, ${clamped(length, 0)})`,
});

const right = textAndBinary({
  names: ['RIGHT'],
  params: [string, integer],
  returns: firstType,
  compute: (subject: string, length: bigint) => (length > 0n ? sliceCharacters(subject, -Number(length)) : ''),
  lower: ([subject, length]) => sql`right(${subject}, ${clamped(length, 0)})`,
});

type Trim = 'TRIM' | 'LTRIM' | 'RTRIM';

function trim(subject: string, characters: string, name: Trim): string {
  const unwanted = new Set(characters);
  const all = [...subject];
  const isKept = (character: string): boolean => !unwanted.has(character);
  if (!all.some(isKept)) return '';
  const from = name === 'RTRIM' ? 0 : all.findIndex(isKept);
  return all.slice(from, name === 'LTRIM' ? undefined : all.findLastIndex(isKept) + 1).join('');
}

/** By default only the space is trimmed. DuckDB's own default takes every kind of space. */
const trims = (['TRIM', 'LTRIM', 'RTRIM'] as const).map((name) =>
  define({
    names: [name],
    params: [string, optional(string)],
    returns: firstType,
    compute: (subject: string, characters = ' ') => trim(subject, characters, name),
    lower: ([subject, characters = textConstant(' ')]) => sql`${raw(name)}(${subject}, ${characters})`,
  }),
);

export const sliceFunctions: readonly Entry[] = [
  ...lengths,
  ...firstCharacter,
  ...substring,
  ...left,
  ...right,
  ...trims,
];
