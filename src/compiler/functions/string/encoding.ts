/** Hexadecimal and Base64, with Snowflake's options for letter case, line length and alphabet. */

import { sql } from '../../../engine/sql.js';
import { illegalEncoding } from '../../../errors/conversion.js';
import { fail } from '../../../errors/sql-error.js';
import { invalidArgumentValue, invalidBase64Alphabet } from '../../../errors/string.js';
import { decodeBinary } from '../../../types/binary.js';
import { BINARY, binaryType, textType } from '../../../types/data-type.js';
import { mayBeNull } from '../../values/cast.js';
import { binaryToText, type CastSite, textToBinary } from '../../values/scalar-casts.js';
import { computed, retyped, type Typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { integer, optional } from '../params.js';
import { define, lengthOf, smallConstant, string, textOrBytes } from './define.js';

const MOST_BYTES_PER_CHARACTER = 4;

const mostBytes = (value: Typed): number =>
  lengthOf(value) * (value.type.kind === 'binary' ? 1 : MOST_BYTES_PER_CHARACTER);

const hexEncode = define({
  names: ['HEX_ENCODE'],
  params: [textOrBytes, optional(integer)],
  returns: ([input]) => textType(2 * mostBytes(input)),
  compute(input: string | Uint8Array, upperCase = 1n) {
    if (upperCase !== 0n && upperCase !== 1n) throw invalidArgumentValue(upperCase, 'Case must be 0 or 1');
    const digits = Buffer.from(input).toString('hex');
    return upperCase ? digits.toUpperCase() : digits;
  },
  lower([input, upperCase]) {
    if (!upperCase || upperCase.constant === 1n) return sql`hex(${input})`;
    return upperCase.constant === 0n ? sql`lower(hex(${input}))` : undefined;
  },
});

/** The two last digits of Base64 and its padding, which an alphabet replaces in turn. */
const STANDARD = '+/=';

function completed(alphabet: string): string {
  const full = alphabet + STANDARD.slice(alphabet.length);
  if (/^[ -/:-@[-`{-~]{3}$/.test(full) && new Set(full).size === full.length) return full;
  throw invalidBase64Alphabet(alphabet);
}

/** Swaps alphabets. A sign that the first does not have becomes one that no decoder accepts. */
const respell = (text: string, from: string, to: string): string =>
  from === to ? text : text.replace(/[^A-Za-z\d\r\n]/g, (sign) => to[from.indexOf(sign)] ?? '!');

const base64Encode = define({
  names: ['BASE64_ENCODE'],
  params: [textOrBytes, optional(integer), optional(string)],
  returns([input, lineLength]) {
    const digits = 4 * Math.ceil(mostBytes(input) / 3);
    const perLine = lineLength ? (smallConstant(lineLength) ?? 1) : 0;
    return textType(perLine > 0 ? digits + Math.ceil(digits / perLine) - 1 : digits);
  },
  compute(input: string | Uint8Array, lineLength = 0n, alphabet = '') {
    if (lineLength < 0n) throw invalidArgumentValue(lineLength, 'Line length must be non-negative');
    const digits = respell(Buffer.from(input).toString('base64'), STANDARD, completed(alphabet));
    const breaks = lineLength > 0n && lineLength < digits.length;
    return breaks ? digits.replace(new RegExp(`.{${lineLength}}(?=.)`, 'g'), '$&\n') : digits;
  },
  lower([input, lineLength]) {
    if (lineLength) return undefined;
    return input.type.kind === 'binary' ? sql`base64(${input})` : sql`base64(encode(${input}))`;
  },
});

function decodeAlphabet(input: Typed, alphabet: Typed, site: CastSite): Typed {
  const decode = (text: string, signs: string): Uint8Array | null =>
    decodeBinary(respell(text, completed(signs), STANDARD), 'BASE64') ??
    (site.lenient ? null : fail(illegalEncoding(text, 'BASE64')));
  return computed(site, [input, alphabet], BINARY, decode);
}

const decoder = (format: 'HEX' | 'BASE64', target: 'BINARY' | 'STRING', lenient: boolean): Entry =>
  scalar({
    names: [`${lenient ? 'TRY_' : ''}${format}_DECODE_${target}`],
    params: format === 'HEX' ? [string] : [string, optional(string)],
    bind([input, alphabet], call) {
      const site = { ...call, lenient };
      const bytes = alphabet ? decodeAlphabet(input, alphabet, site) : textToBinary(input, format, site);
      const size = Math.max(format === 'HEX' ? lengthOf(input) >> 1 : 3 * (lengthOf(input) >> 2), 1);
      const decoded =
        target === 'BINARY'
          ? retyped(bytes, binaryType(size))
          : retyped(binaryToText(bytes, 'UTF-8', site), textType(size));
      return lenient ? mayBeNull(decoded) : decoded;
    },
  });

const decoders = (['HEX', 'BASE64'] as const).flatMap((format) =>
  (['BINARY', 'STRING'] as const).flatMap((target) => [decoder(format, target, false), decoder(format, target, true)]),
);

export const encodingFunctions: readonly Entry[] = [hexEncode, base64Encode, ...decoders];
