/** Recognises and undoes the compression of files. */

import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { type Duplex, pipeline, Readable } from 'node:stream';
import * as zlib from 'node:zlib';
import { damagedArchive } from '../errors/files.js';
import { fail } from '../errors/sql-error.js';
import type { Compression } from './format.js';
import type { Bytes } from './store.js';

export const BLOCK_BYTES = 2 ** 20;

/** How each kind of file starts, in hexadecimal. Text may start as a zlib stream of middling strength does, with `x^`. */
const SIGNATURES = {
  GZIP: /^1f8b/,
  BZ2: /^425a683[1-9](?:314159|177245)/,
  ZSTD: /^28b52ffd/,
  DEFLATE: /^78(?:01|9c|da)/,
  PARQUET: /^50415231(?:15|19)/,
} as const;

export type Detected = keyof typeof SIGNATURES | 'NONE';

export function compressionOf(start: Buffer): Detected {
  const hex = start.toString('hex', 0, 8);
  return (Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[]).find((kind) => SIGNATURES[kind].test(hex)) ?? 'NONE';
}

/** A few bytes of a file: by default, those that tell its kind. */
export function bytesAt(path: string, start = 0, length = 8): Buffer {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(file, buffer, 0, length, start));
  } finally {
    closeSync(file);
  }
}

export const detectCompression = (path: string): Detected => compressionOf(bytesAt(path));

/** The bytes as a stream transforms them. A failure on either side reaches the reader. */
export const piped = (bytes: Bytes, transform: Duplex): Bytes => pipeline(Readable.from(bytes), transform, () => {});

async function* fromZstd(bytes: Bytes): Bytes {
  const { Decompress } = await import('fzstd');
  const ready: Uint8Array[] = [];
  const decompressor = new Decompress((piece) => ready.push(piece));
  for await (const piece of bytes) {
    decompressor.push(piece);
    yield* ready.splice(0);
  }
  decompressor.push(new Uint8Array(), true);
  yield* ready;
}

async function* fromBz2(bytes: Bytes): Bytes {
  const { default: bunzip } = await import('unbzip2-stream');
  const ready: Uint8Array[] = [];
  // This stream does its work, and throws, within each call.
  const decompressor = bunzip()
    .on('data', (piece: Uint8Array) => ready.push(piece))
    .on('error', fail);
  for await (const piece of bytes) {
    decompressor.write(piece);
    yield* ready.splice(0);
  }
  decompressor.end();
  yield* ready;
}

const OPTIONS = { chunkSize: BLOCK_BYTES };

const DECOMPRESSORS: Readonly<Record<Exclude<Compression, 'AUTO' | 'NONE'>, (bytes: Bytes) => Bytes>> = {
  GZIP: (bytes) => piped(bytes, zlib.createGunzip(OPTIONS)),
  DEFLATE: (bytes) => piped(bytes, zlib.createInflate(OPTIONS)),
  RAW_DEFLATE: (bytes) => piped(bytes, zlib.createInflateRaw(OPTIONS)),
  BROTLI: (bytes) => piped(bytes, zlib.createBrotliDecompress(OPTIONS)),
  ZSTD: fromZstd,
  BZ2: fromBz2,
};

export function actualCompression(path: string, declared: Compression): Exclude<Compression, 'AUTO'> {
  if (declared !== 'AUTO') return declared;
  const detected = detectCompression(path);
  return detected === 'PARQUET' ? 'NONE' : detected;
}

export async function* decompressed(path: string, compression: Exclude<Compression, 'AUTO'>): Bytes {
  const bytes = createReadStream(path, { highWaterMark: BLOCK_BYTES });
  if (compression === 'NONE') return yield* bytes;
  try {
    yield* DECOMPRESSORS[compression](bytes);
  } catch (error) {
    throw damagedArchive(`${compression}: ${error instanceof Error ? error.message : error}`);
  }
}
