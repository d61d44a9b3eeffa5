/** Serves the chunks of large results. A key in the reply is the only credential, as clients send no token for them. */

import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Result } from '../../connection/connection.js';
import { driverOf } from '../drivers.js';
import { type Json, MEBIBYTE, type Reply, type Request } from '../http.js';
import { ChunkedResult, type ResultFormat } from './chunks.js';

const KEY_HEADER = 'x-quinzee-result-key';
/** Over all unread results but the latest. */
const MAX_UNREAD_BYTES = 1024 * MEBIBYTE;

interface Unread {
  readonly chunked: ChunkedResult;
  readonly remaining: Set<number>;
  readonly bytes: number;
}

export class Downloads {
  private readonly secret = randomBytes(32);
  /** Held until each chunk has been read, since the history may drop a result while its client is still paging. */
  private readonly unread = new Map<string, Unread>();

  constructor(private readonly stored: (queryId: string) => Result | undefined) {}

  /** The fields of a reply that tell the client where the rest of the rows are. */
  offer(queryId: string, chunked: ChunkedResult, request: Request): Json {
    const { downloads, format } = chunked;
    if (downloads.length === 0) return {};
    const name = `${queryId}/${format}`;
    this.makeRoom();
    const bytes = downloads.reduce((sum, chunk) => sum + chunk.bytes, 0);
    this.unread.set(name, { chunked, bytes, remaining: new Set(downloads.keys()) });
    return {
      chunkHeaders: { [KEY_HEADER]: this.keyOf(name) },
      chunks: downloads.map((chunk, index) => ({
        url: `${request.origin}/results/${name}/${index}`,
        rowCount: chunk.rowCount,
        // JDBC sets aside this much, and fails if it is too little. Other drivers only budget by it.
        uncompressedSize: driverOf(request) === 'jdbc' ? chunked.mostTextBytes(chunk) : chunk.bytes,
        compressedSize: chunk.bytes,
      })),
    };
  }

  serve(request: Request, queryId: string, format: ResultFormat, index: number): Reply {
    const name = `${queryId}/${format}`;
    const [given, expected] = [Buffer.from(request.header(KEY_HEADER)), Buffer.from(this.keyOf(name))];
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return { status: 403, body: '' };
    const unread = this.unread.get(name);
    const stored = this.stored(queryId);
    const chunked = unread?.chunked ?? (stored && new ChunkedResult(stored, format));
    const chunk = chunked?.downloads[index];
    if (!chunked || !chunk) return { status: 404, body: '' };
    unread?.remaining.delete(index);
    if (unread?.remaining.size === 0) this.unread.delete(name);
    return chunked.download(chunk);
  }

  private keyOf(name: string): string {
    return createHmac('sha256', this.secret).update(name).digest('base64url');
  }

  private makeRoom(): void {
    let total = [...this.unread.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    for (const [name, { bytes }] of this.unread) {
      if (total <= MAX_UNREAD_BYTES) return;
      this.unread.delete(name);
      total -= bytes;
    }
  }
}
