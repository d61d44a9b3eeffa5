/** Message digests. Text is hashed as UTF-8. */

import { createHash } from 'node:crypto';
import { raw, type Sql, sql } from '../../../engine/sql.js';
import { invalidArgumentValue } from '../../../errors/string.js';
import { binaryType, INTEGER, textType } from '../../../types/data-type.js';
import { checked } from '../../values/arithmetic.js';
import type { Typed } from '../../values/typed.js';
import type { Entry } from '../entry.js';
import { integer, optional, type Param } from '../params.js';
import { define, textOrBytes } from './define.js';

type Message = string | Uint8Array;

const digest = (algorithm: string, message: Message): Buffer => createHash(algorithm).update(message).digest();

interface Digest {
  readonly name: string;
  readonly options: readonly Param[];
  /** The size of the longest digest. */
  readonly bytes: number;
  algorithm(bits?: bigint): string;
  /** DuckDB's function for it, which gives hexadecimal. */
  engineName(bits: Typed | undefined): string | undefined;
}

const DIGESTS: readonly Digest[] = [
  { name: 'MD5', options: [], bytes: 16, algorithm: () => 'md5', engineName: () => 'md5' },
  { name: 'SHA1', options: [], bytes: 20, algorithm: () => 'sha1', engineName: () => 'sha1' },
  {
    name: 'SHA2',
    options: [optional(integer)],
    bytes: 64,
    algorithm(bits = 256n) {
      if ([224n, 256n, 384n, 512n].includes(bits)) return `sha${bits}`;
      throw invalidArgumentValue(bits, 'Digest size must be 224, 256, 384 or 512');
    },
    engineName: (bits) => (!bits || bits.constant === 256n ? 'sha256' : undefined),
  },
];

const digests = DIGESTS.flatMap(({ name, options, bytes, algorithm, engineName }) => {
  const hex = ([message, bits]: readonly [Typed, ...Typed[]]): Sql | undefined => {
    const callee = engineName(bits);
    return callee === undefined ? undefined : sql`${raw(callee)}(${message})`;
  };
  return [
    define<[Param, ...Param[]]>({
      names: [name, `${name}_HEX`],
      params: [textOrBytes, ...options],
      returns: textType(2 * bytes),
      compute: (message: Message, bits?: bigint) => digest(algorithm(bits), message).toString('hex'),
      lower: hex,
    }),
    define<[Param, ...Param[]]>({
      names: [`${name}_BINARY`],
      params: [textOrBytes, ...options],
      returns: binaryType(bytes),
      compute: (message: Message, bits?: bigint) => digest(algorithm(bits), message),
      lower(args) {
        const digits = hex(args);
        return digits && sql`unhex(${digits})`;
      },
    }),
  ];
});

/** Half of the MD5 digest, as an unsigned big-endian number. */
const md5Half = (name: string, firstByte: number): Entry =>
  define({
    names: [name],
    params: [textOrBytes],
    returns: INTEGER,
    compute: (message: Message) => digest('md5', message).readBigUInt64BE(firstByte),
    lower: ([message]) => sql`CAST('0x' || substring(md5(${message}), ${2 * firstByte + 1}, 16) AS UBIGINT)`,
  });

/** The whole digest as a signed number, which fails if it has more than 38 digits. */
const md5Number = define({
  names: ['MD5_NUMBER'],
  params: [textOrBytes],
  returns: INTEGER,
  compute: (message: Message) =>
    checked(BigInt.asIntN(128, BigInt(`0x${digest('md5', message).toString('hex')}`)), INTEGER),
});

export const digestFunctions: readonly Entry[] = [
  ...digests,
  md5Number,
  md5Half('MD5_NUMBER_UPPER64', 0),
  md5Half('MD5_NUMBER_LOWER64', 8),
];
