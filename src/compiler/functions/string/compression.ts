/** COMPRESS and its inverses. */

import { createRequire } from 'node:module';
import { constants, deflateSync, inflateSync } from 'node:zlib';
import { unsupported } from '../../../errors/sql-error.js';
import { decompressionFailed, unknownCompression } from '../../../errors/string.js';
import { binaryType, MAX_BINARY_LENGTH } from '../../../types/data-type.js';
import { binaryToText } from '../../values/scalar-casts.js';
import { type Entry, scalar } from '../entry.js';
import { binary } from '../params.js';
import { define, string, textOrBytes } from './define.js';

interface Codec {
  /** Level 0 is the method's default. */
  compress(bytes: Uint8Array, level: number): Uint8Array;
  uncompress(bytes: Uint8Array, mostBytes: number): Uint8Array;
}

const zlib: Codec = {
  compress: (bytes, level) =>
    deflateSync(bytes, { level: Math.min(level, constants.Z_BEST_COMPRESSION) || constants.Z_DEFAULT_COMPRESSION }),
  uncompress: (bytes, maxOutputLength) => inflateSync(bytes, { maxOutputLength }),
};

/** Reads a method such as `zlib(9)`. */
function readMethod(method: string): { codec: Codec; level: number } {
  const [, name, level = 0] = /^(\w+)(?:\((\d+)\))?$/.exec(method.toUpperCase()) ?? [];
  if (name === 'ZSTD' || name === 'BZ2') throw unsupported(`${name} compression`);
  if (name !== 'ZLIB' && name !== 'SNAPPY') throw unknownCompression(method);
  const codec: Codec = name === 'ZLIB' ? zlib : createRequire(import.meta.url)('snappyjs');
  return { codec, level: Number(level) };
}

const UNBOUNDED_BINARY = binaryType(MAX_BINARY_LENGTH);

const compress = define({
  names: ['COMPRESS'],
  params: [textOrBytes, string],
  returns: UNBOUNDED_BINARY,
  compute(input: string | Uint8Array, method: string) {
    const { codec, level } = readMethod(method);
    return codec.compress(Buffer.from(input), level);
  },
});

const decompressBinary = define({
  names: ['DECOMPRESS_BINARY'],
  params: [binary, string],
  returns: UNBOUNDED_BINARY,
  compute(input: Uint8Array, method: string) {
    const { codec } = readMethod(method);
    try {
      return codec.uncompress(input, MAX_BINARY_LENGTH);
    } catch {
      throw decompressionFailed(method);
    }
  },
});

const decompressString = scalar({
  names: ['DECOMPRESS_STRING'],
  params: [binary, string],
  bind: ([input, method], site) => binaryToText(site.call('DECOMPRESS_BINARY', input, method), 'UTF-8', site),
});

export const compressionFunctions: readonly Entry[] = [compress, decompressBinary, decompressString];
