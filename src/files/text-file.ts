/** Turns a staged file into plain UTF-8 in the scratch folder, and reads that in blocks. */

import { isUtf8 } from 'node:buffer';
import { closeSync, createWriteStream, fstatSync, linkSync, openSync, readSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { recordTooLarge, remoteFileMissing, wrongKindOfFile } from '../errors/files.js';
import { fail, type SqlError, unsupported } from '../errors/sql-error.js';
import { actualCompression, BLOCK_BYTES, bytesAt, compressionOf, decompressed, piped } from './compression.js';
import { ENCODINGS } from './encodings.js';
import type { StagedFile } from './folder.js';
import type { CsvFormat, JsonFormat } from './format.js';
import type { Bytes } from './store.js';

/** What reading a file needs from the statement that does it. */
export interface Workspace {
  readonly signal: AbortSignal;
  /** Names a file that the engine may read, and that is removed when the statement ends. */
  scratchPath(): string;
}

export interface TextFile {
  readonly path: string;
  /** Where the text starts, after any byte order mark. */
  readonly start: number;
  readonly signal: AbortSignal;
}

/** What is wrong with a record. `field` counts from 0. */
export interface Fault {
  readonly error: SqlError;
  readonly field?: number | undefined;
  /** The likely cause, where Snowflake's message gives only its effect. */
  readonly hint?: string | undefined;
}

export interface TextRecord<T> {
  readonly content: T;
  /** As it was written, in bytes. */
  readonly source: string;
  /** Where it starts in the file. Lines count from 1. */
  readonly line: number;
  readonly offset: number;
  /** Where each field starts in the record. */
  readonly starts?: readonly number[];
  readonly fault?: Fault | undefined;
}

/** Receives each record, and returns false once it wants no more. */
export type Visitor<T> = (record: TextRecord<T>) => boolean | undefined;

/** Takes the records that a pattern shows to need no reading, which is many times quicker. */
export interface Skimmer {
  /** Holds a sticky pattern for one whole record, which may change after any visit. */
  readonly plain: { readonly pattern: RegExp };
  /** `offset` is where the text starts in the file. Returns false to have the record read after all. */
  take(text: string, start: number, end: number, offset: number): boolean;
}

export const NO_RECORD = /(?!)/y;

/** Patterns check no characters, and are kept to short records. A block may end inside a character. */
export function maySkim(bytes: Buffer, isLast: boolean): boolean {
  const end = isLast ? bytes.length : bytes.findLastIndex((byte) => byte < 0x80) + 1;
  return bytes.length <= BLOCK_BYTES && isUtf8(bytes.subarray(0, end));
}

/** Small enough for its text to stay in the processor's cache, and out of V8's space for large objects. */
const FIRST_BLOCK_BYTES = 100_000;
const MAX_RECORD_BYTES = 2 ** 27;

const NOT_ASCII = /[\x80-\uffff]/;

/** Files are parsed as strings with one character for each byte, so that a block may end inside a character. */
export const asBytes = (text: string): string => (NOT_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text);

export const fromBytes = (bytes: string): string =>
  NOT_ASCII.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;

export const isValidText = (bytes: string): boolean => !NOT_ASCII.test(bytes) || isUtf8(Buffer.from(bytes, 'latin1'));

/** Bytes as a message can show them. */
export const showBytes = (bytes: string): string =>
  bytes
    .slice(0, 100)
    .replace(/[^ -~]/g, (byte) => `0x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);

export function countLines(text: string): number {
  let lines = 0;
  for (let i = text.indexOf('\n'); i >= 0; i = text.indexOf('\n', i + 1)) lines++;
  return lines;
}

/** A name for the file's bytes that lasts, whatever happens to its stage while the statement runs. */
export async function pinned({ source, path }: StagedFile, workspace: Workspace): Promise<string> {
  const pin = workspace.scratchPath();
  try {
    linkSync(source, pin);
  } catch {
    await copyFile(source, pin).catch(() => fail(remoteFileMissing(path)));
  }
  return pin;
}

async function* asUtf8(bytes: Bytes, encoding: string): Bytes {
  const { default: iconv } = await import('iconv-lite');
  const name = ENCODINGS[encoding] ?? encoding;
  if (!iconv.encodingExists(name)) throw unsupported(`ENCODING = '${encoding}'`);
  for await (const text of piped(bytes, iconv.decodeStream(name) as Duplex)) yield Buffer.from(text);
}

const OTHER_KINDS: readonly (readonly [start: RegExp, advice: string])[] = [
  [/^504b0304/, 'a ZIP archive or an Excel workbook; save it as text first'],
  [/^d0cf11e0/, 'an Excel workbook; save it as text first'],
  [/^(?:fffe0000|0000feff)/, "UTF-32 text; a CSV file format needs ENCODING = 'UTF32' for it"],
  [
    /^(?:fffe|feff|(?:(?!00)..00){4}|(?:00(?!00)..){4})/,
    "UTF-16 text; a CSV file format needs ENCODING = 'UTF16' for it",
  ],
];

function refuseOtherKinds(start: Buffer): void {
  const kind = compressionOf(start);
  if (kind === 'PARQUET') throw wrongKindOfFile('a Parquet file; use TYPE = PARQUET');
  if (kind !== 'NONE') throw wrongKindOfFile(`compressed with ${kind}; check COMPRESSION`);
  const other = OTHER_KINDS.find(([pattern]) => pattern.test(start.toString('hex')));
  if (other) throw wrongKindOfFile(other[1]);
}

export async function openText(
  file: StagedFile,
  format: CsvFormat | JsonFormat,
  workspace: Workspace,
): Promise<TextFile> {
  const { signal } = workspace;
  const stored = await pinned(file, workspace);
  const compression = actualCompression(stored, format.COMPRESSION);
  const encoding = format.TYPE === 'CSV' ? format.ENCODING : 'UTF8';
  const isPlain = compression === 'NONE' && encoding === 'UTF8';
  const path = isPlain ? stored : workspace.scratchPath();
  if (!isPlain) {
    const bytes = decompressed(stored, compression);
    await pipeline(encoding === 'UTF8' ? bytes : asUtf8(bytes, encoding), createWriteStream(path), { signal });
  }
  const start = bytesAt(path);
  refuseOtherKinds(start);
  const hasMark = format.SKIP_BYTE_ORDER_MARK && start.toString('hex').startsWith('efbbbf');
  return { path, start: hasMark ? 3 : 0, signal };
}

/**
 * Hands over the file in blocks. `take` returns how many bytes it has used, and the rest come again at the start of
 * the next block; or it returns nothing, to stop. Says whether the end was reached.
 */
export async function eachBlock(
  { path, start, signal }: TextFile,
  take: (bytes: Buffer, offset: number, isLast: boolean) => number | undefined,
): Promise<boolean> {
  const file = openSync(path, 'r');
  try {
    const usual = Buffer.allocUnsafe(Math.min(fstatSync(file).size + 1, FIRST_BLOCK_BYTES));
    for (let [buffer, offset] = [usual, start]; ; ) {
      // Reading a block takes less than handing it to another thread would, so other sessions get their turn here.
      await setImmediate();
      signal.throwIfAborted();
      const bytesRead = readSync(file, buffer, 0, buffer.length, offset);
      const isLast = bytesRead < buffer.length;
      const used = take(buffer.subarray(0, bytesRead), offset, isLast);
      if (used === undefined || isLast) return used !== undefined;
      offset += used;
      if (used === 0 && buffer.length >= MAX_RECORD_BYTES) throw recordTooLarge(MAX_RECORD_BYTES);
      buffer = used > 0 ? usual : Buffer.allocUnsafe(Math.min(2 * buffer.length, MAX_RECORD_BYTES));
    }
  } finally {
    closeSync(file);
  }
}
