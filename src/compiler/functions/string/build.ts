/** Functions that put text together: concatenation, padding, repetition and single characters. */

import { joinSql, raise, raw, type Sql, sql } from '../../../engine/sql.js';
import { invalidCharacterCode, resultTooLong } from '../../../errors/string.js';
import { type DataType, MAX_TEXT_LENGTH, textType } from '../../../types/data-type.js';
import { integerConstant, type Site, type Typed, textConstant } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { integer, optional } from '../params.js';
import {
  bytes,
  characterCount,
  clamped,
  define,
  lengthOf,
  resized,
  sliceCharacters,
  string,
  textAndBinary,
} from './define.js';

const totalLength = (parts: readonly Typed[]): number => parts.reduce((sum, part) => sum + lengthOf(part), 0);

const unbounded = ([subject]: readonly [Typed, ...unknown[]], site: Site): DataType =>
  resized(MAX_TEXT_LENGTH, [subject], site);

/** Refuses a result past Snowflake's limit before any memory is spent on it. */
function checkLength(length: number, name: string): void {
  if (length > MAX_TEXT_LENGTH) throw resultTooLong(`result of ${name}`);
}

const ifShortEnough = (length: Sql, name: string, result: Sql): Sql =>
  sql`CASE WHEN ${length} > ${MAX_TEXT_LENGTH} THEN ${raise(resultTooLong(`result of ${name}`))} ELSE ${result} END`;

/** Uses `+`, which does not copy: a loop that appends to a variable stays linear. */
const join = (parts: readonly string[], separator: string): string =>
  parts.reduce((text, part) => {
    checkLength(text.length + separator.length + part.length, 'CONCAT');
    return text + separator + part;
  });

const concat = textAndBinary({
  names: ['CONCAT', '||'],
  params: [string],
  rest: string,
  returns: (parts, site) => resized(totalLength(parts), parts, site),
  compute: (...parts: string[]) => join(parts, ''),
  lower: (parts) => joinSql(parts, ' || '),
});

/** Unlike DuckDB's, it is NULL if any argument is. */
const concatWithSeparator = textAndBinary({
  names: ['CONCAT_WS'],
  params: [string, string],
  rest: string,
  returns: ([separator, ...parts], site) =>
    resized(totalLength(parts) + lengthOf(separator) * (parts.length - 1), [separator, ...parts], site),
  compute: (separator: string, ...parts: string[]) => join(parts, separator),
  lower: ([separator, ...parts]) => (parts.length > 1 ? joinSql(parts, ` || ${separator.sql} || `) : undefined),
});

const pad = (name: 'LPAD' | 'RPAD'): Entry[] =>
  textAndBinary({
    names: [name],
    params: [string, integer, optional(string)],
    returns: unbounded,
    compute(subject: string, length: bigint, padding = ' ') {
      checkLength(Number(length), name);
      const missing = Number(length) - characterCount(subject);
      if (missing <= 0 || padding === '') return sliceCharacters(subject, 0, Math.max(Number(length), 0));
      const fill = sliceCharacters(padding.repeat(Math.ceil(missing / characterCount(padding))), 0, missing);
      return name === 'LPAD' ? fill + subject : subject + fill;
    },
    lower([subject, length, padding = textConstant(' ')], exact) {
      const padded = sql`${raw(name)}(${subject}, CAST(${clamped(length)} AS INTEGER), ${padding})`;
      if (padding.constant && lengthFits(length)) return padded;
      return sql`CASE WHEN ${padding} = '' OR ${length} > ${MAX_TEXT_LENGTH} THEN ${exact()} ELSE ${padded} END`;
    },
  });

const lengthFits = ({ constant }: Typed): boolean => typeof constant === 'bigint' && constant <= MAX_TEXT_LENGTH;

const repeat = define({
  names: ['REPEAT'],
  params: [string, integer],
  returns: unbounded,
  compute(subject: string, times: bigint) {
    checkLength(Buffer.byteLength(subject) * Number(times), 'REPEAT');
    return subject === '' || times < 0n ? '' : subject.repeat(Number(times));
  },
  lower: ([subject, times]) =>
    ifShortEnough(sql`strlen(${subject}) * ${clamped(times)}`, 'REPEAT', sql`repeat(${subject}, ${clamped(times)})`),
});

const space = scalar({
  names: ['SPACE'],
  params: [integer],
  bind: ([count], site) => site.call('REPEAT', textConstant(' '), count),
});

const insert = [string, bytes].map((kind) =>
  scalar({
    names: ['INSERT'],
    params: [kind, integer, integer, kind],
    bind([base, position, length, inserted], site) {
      const one = integerConstant(1);
      const before = site.call('SUBSTR', base, one, site.call('-', position, one));
      return site.call('CONCAT', before, inserted, site.call('SUBSTR', base, site.call('+', position, length)));
    },
  }),
);

const [FIRST_SURROGATE, LAST_SURROGATE, LAST_CODE_POINT] = [0xd800, 0xdfff, 0x10ffff];

const character = define({
  names: ['CHR', 'CHAR'],
  params: [integer],
  returns: textType(1),
  compute(code: bigint) {
    const isSurrogate = code >= FIRST_SURROGATE && code <= LAST_SURROGATE;
    if (code < 0n || code > LAST_CODE_POINT || isSurrogate) throw invalidCharacterCode(String(code));
    return String.fromCodePoint(Number(code));
  },
  lower: ([code], exact) =>
    sql`CASE WHEN ${code} < 0 OR ${code} >= ${FIRST_SURROGATE} THEN ${exact()} ELSE chr(CAST(${code} AS INTEGER)) END`,
});

export const buildFunctions: readonly Entry[] = [
  ...concat,
  ...concatWithSeparator,
  ...pad('LPAD'),
  ...pad('RPAD'),
  repeat,
  space,
  ...insert,
  character,
];
