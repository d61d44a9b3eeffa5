/** Divides a result into the rows that travel with the reply and the chunks that the driver downloads. */

import type { Result } from '../../connection/connection.js';
import type { Batch } from '../../connection/rows.js';
import { discarding, free } from '../../engine/garbage.js';
import { batchBytes } from '../../engine/raw-batch.js';
import { type Json, MEBIBYTE, type Reply } from '../http.js';
import { arrowChunk, numberWidths } from './arrow.js';
import { jsonRows, mostTextBytes } from './json.js';
import { jsonChunk } from './json-chunk.js';

export type ResultFormat = 'arrow' | 'json';

export interface Chunk {
  readonly batches: Batch[];
  rowCount: number;
  /** An estimate. */
  bytes: number;
}

/** Rows in the reply cost a pass through base64 and JSON, but save a request. */
const INLINE_BYTES = MEBIBYTE / 2;

/** Each is encoded in one turn of the event loop, and drivers fetch several at once. */
const CHUNK_BYTES = { arrow: 3 * MEBIBYTE, json: 2 * MEBIBYTE };

/** A value may be stored in one byte, but as text it costs at least about this many. */
const JSON_VALUE_BYTES = 8;

/** The first chunk is the reply's, and is empty if even one batch is too much for it. */
export function divide({ rows }: Result, format: ResultFormat): Chunk[] {
  let last: Chunk = { batches: [], rowCount: 0, bytes: 0 };
  const chunks = [last];
  for (const batch of rows.batches.filter(({ length }) => length > 0)) {
    const least = format === 'json' ? batch.length * rows.width * JSON_VALUE_BYTES : 0;
    const bytes = Math.max(batchBytes(batch, rows.width), least);
    if (last.bytes + bytes > (chunks.length === 1 ? INLINE_BYTES : CHUNK_BYTES[format])) {
      last = { batches: [], rowCount: 0, bytes: 0 };
      chunks.push(last);
    }
    last.batches.push(batch);
    last.rowCount += batch.length;
    last.bytes += bytes;
  }
  return chunks;
}

/** Chunks are encoded as they are asked for, so the driver decodes one while the server encodes the next. */
export class ChunkedResult {
  readonly downloads: readonly Chunk[];
  private readonly first: readonly Batch[];
  private readonly widths: readonly number[];

  constructor(
    private readonly result: Result,
    readonly format: ResultFormat,
  ) {
    const [first, ...rest] = divide(result, format);
    this.first = first?.batches ?? [];
    this.downloads = rest;
    this.widths = format === 'arrow' ? numberWidths(result) : [];
  }

  inline(): Json {
    if (this.format === 'json') return { rowset: this.first.flatMap((batch) => jsonRows(this.result, batch)) };
    const stream = this.first.length ? arrowChunk(this.result, this.first, this.widths) : [];
    return { rowsetBase64: Buffer.concat(stream).toString('base64') };
  }

  mostTextBytes({ batches }: Chunk): number {
    return batches.reduce((sum, batch) => sum + mostTextBytes(this.result, batch), 0);
  }

  /** A JSON chunk is no whole document, and Node would try to parse one that was labelled so. */
  download({ batches, bytes }: Chunk): Reply {
    discarding(bytes);
    const isJson = this.format === 'json';
    const body = isJson ? jsonChunk(this.result, batches) : arrowChunk(this.result, batches, this.widths);
    return {
      type: isJson ? 'text/plain; charset=utf-8' : 'application/vnd.apache.arrow.stream',
      body,
      onSent: () => body.forEach(free),
    };
  }
}
