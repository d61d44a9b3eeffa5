/** Reads a file's text in parts. */

import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { LoadError, reasonOf } from '../errors.js';

/** Snowflake holds no larger value. It also stops an unclosed quote or brace from swallowing a whole large file. */
const MAX_RECORD_LENGTH = 2 ** 27;

export async function* readText(path: string, encoding = 'utf-8'): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const file = createReadStream(path, { highWaterMark: 2 ** 16 });
  const bytes: Readable = /\.gz$/i.test(path) ? pipeline(file, createGunzip(), () => undefined) : file;
  try {
    for await (const part of bytes) yield decoder.decode(part, { stream: true });
    yield decoder.decode();
  } catch (error) {
    const isEncoding = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    const advice = `it is not ${encoding} text. Save it as UTF-8, or name its encoding, such as windows-1252 or utf-16`;
    throw new LoadError(`${path}: ${isEncoding ? advice : reasonOf(error)}`);
  }
}

/** Takes the whole records at the start of a text, and says how far they reach. */
export type Splitter<T> = (text: string, isLast: boolean) => { readonly taken: T; readonly length: number };

export async function* splitText<T>(
  parts: AsyncIterable<string>,
  split: Splitter<T>,
  place: () => string,
): AsyncGenerator<T> {
  let text = '';
  // A record that spans many parts is looked at again only when the text has doubled.
  let wanted = 0;
  for await (const part of parts) {
    text += part;
    if (text.length <= wanted) continue;
    const { taken, length } = split(text, false);
    yield taken;
    text = text.slice(length);
    wanted = Math.min(text.length * 2, MAX_RECORD_LENGTH);
    if (text.length > MAX_RECORD_LENGTH) throw new LoadError(`${place()}: the record does not end within 128 MiB`);
  }
  yield split(text, true).taken;
}
