/** Writes rows as CSV or JSON files, in parts of a bounded size. */

import { createReadStream } from 'node:fs';
import type { Duplex } from 'node:stream';
import * as zlib from 'node:zlib';
import { cannotUnloadEmptyText, cannotUnloadUnescaped } from '../errors/files.js';
import { fail, unsupported } from '../errors/sql-error.js';
import { escapePattern } from '../types/temporal/reader.js';
import { BLOCK_BYTES, piped } from './compression.js';
import type { Arrival } from './folder.js';
import type { Compression, CsvFormat, JsonFormat } from './format.js';
import type { Bytes, FileStore } from './store.js';

/** One file of an unload. */
export interface Part {
  readonly partition: string | null;
  readonly rows: number;
  /** Before compression. */
  readonly inputBytes: number;
  readonly arrival: Arrival;
}

type Cells = readonly (string | null)[];

const OPTIONS = { level: 3, chunkSize: BLOCK_BYTES / 4 };
const GZIP = { suffix: '.gz', create: () => zlib.createGzip(OPTIONS) };

const COMPRESSORS: Partial<Record<Compression, { suffix: string; create?: () => Duplex }>> = {
  AUTO: GZIP,
  GZIP,
  DEFLATE: { suffix: '.deflate', create: () => zlib.createDeflate({ ...OPTIONS, level: 6 }) },
  RAW_DEFLATE: { suffix: '.raw_deflate', create: () => zlib.createDeflateRaw(OPTIONS) },
  BROTLI: {
    suffix: '.br',
    create: () => zlib.createBrotliCompress({ params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } }),
  },
  NONE: { suffix: '' },
};

export const compressorOf = ({ COMPRESSION: name }: CsvFormat | JsonFormat) =>
  COMPRESSORS[name] ?? fail(unsupported(`unloading with COMPRESSION = ${name}`));

/** Writes one record. With an enclosing character, every field but those that `isBare` marks is enclosed. */
export function csvWriter(format: CsvFormat, isBare: readonly boolean[] = []): (cells: Cells) => string {
  const {
    FIELD_DELIMITER: field,
    RECORD_DELIMITER: record,
    FIELD_OPTIONALLY_ENCLOSED_BY: quote,
    ESCAPE: ownEscape,
  } = format;
  const escaper = ownEscape || format.ESCAPE_UNENCLOSED_FIELD;
  const specials = [field, record, record.endsWith('\n') ? '\n' : '', escaper].filter(Boolean);
  const special = new RegExp(specials.map(escapePattern).join('|') || '(?!)', 'g');
  const bare = (text: string): string =>
    text.replace(special, (found) => (escaper ? escaper + found : fail(cannotUnloadUnescaped())));
  const enclosed = (text: string): string => {
    const escaped = ownEscape && ownEscape !== quote ? text.replaceAll(ownEscape, () => ownEscape + ownEscape) : text;
    return quote + escaped.replaceAll(quote, () => (ownEscape || quote) + quote) + quote;
  };
  const [spelling = ''] = format.NULL_IF;
  const nullText = escaper ? bare(spelling) : spelling;
  const cell = (text: string | null, i: number): string => {
    if (text === null) return nullText;
    if (quote && !isBare[i]) return enclosed(text);
    return text === '' && format.EMPTY_FIELD_AS_NULL ? fail(cannotUnloadEmptyText()) : bare(text);
  };
  return (cells) => {
    const line = cells.map(cell).join(field);
    // A reader would take the carriage return for part of the new line, escaped or not.
    return record === '\n' && line.endsWith('\r') ? fail(cannotUnloadUnescaped()) : line + record;
  };
}

/** The engine writes each row as a JSON array of its partition and its cells' text, on a line of its own. */
async function* rowBlocks(path: string): AsyncGenerator<Cells[]> {
  let rest = '';
  for await (const text of createReadStream(path, { encoding: 'utf8', highWaterMark: BLOCK_BYTES })) {
    const end = text.lastIndexOf('\n');
    if (end >= 0) yield JSON.parse(`[${(rest + text.slice(0, end)).replaceAll('\n', ',')}]`);
    rest = end >= 0 ? text.slice(end + 1) : rest + text;
  }
}

export interface TextUnload {
  readonly format: CsvFormat | JsonFormat;
  readonly header: string;
  readonly write: (cells: Cells) => string;
  /** Of a part before compression, in characters. */
  readonly limit: number;
  readonly signal: AbortSignal;
}

/** Cuts the engine's rows into parts, which wait in the scratch folder. */
export async function* textParts(path: string, unload: TextUnload, files: FileStore): AsyncGenerator<Part> {
  const { format, header, write, limit, signal } = unload;
  const blocks = rowBlocks(path);
  let block: Cells[] = [];
  let position = 0;
  const hasRows = async (): Promise<boolean> => {
    signal.throwIfAborted();
    if (position >= block.length) [block, position] = [(await blocks.next()).value ?? [], 0];
    return block.length > 0;
  };
  try {
    while (await hasRows()) {
      const partition = block[position]?.[0] ?? null;
      let [rows, inputBytes, length] = [0, 0, header.length];
      const text = async function* (): Bytes {
        for (let piece = header, isFull = false; !isFull && (await hasRows()); piece = '') {
          for (let row = block[position]; row && !isFull; row = block[position]) {
            const line = write(row.slice(1));
            isFull = row[0] !== partition || (rows > 0 && length + line.length > limit);
            if (!isFull) [piece, length, rows, position] = [piece + line, length + line.length, rows + 1, position + 1];
          }
          const bytes = Buffer.from(piece);
          inputBytes += bytes.length;
          yield bytes;
        }
      };
      const compressor = compressorOf(format).create?.();
      const arrival = await files.receive(compressor ? piped(text(), compressor) : text());
      yield { partition, rows, inputBytes, arrival };
    }
  } finally {
    await blocks.return(undefined);
  }
}
