/** Reads and answers HTTP requests. This is Node's own server, since a framework would double the time to start. */

import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { gunzip, gunzipSync, gzip } from 'node:zlib';
import { badRequest } from '../errors/protocol.js';

export const MEBIBYTE = 2 ** 20;

/** Below this, handing zlib's work to another thread costs more than doing it, and compressing saves nothing. */
const SMALL_BODY_BYTES = 16_384;

export type Json = Readonly<Record<string, unknown>>;

export const isJson = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

interface FieldTypes {
  readonly string: string;
  readonly boolean: boolean;
  readonly object: Json;
}

/** An optional field, which must have the given type if it is there. */
export function field<T extends keyof FieldTypes>(json: Json, name: string, type: T): FieldTypes[T] | undefined {
  const value = json[name] ?? undefined;
  if (value === undefined || (type === 'object' ? isJson(value) : typeof value === type)) {
    return value as FieldTypes[T] | undefined;
  }
  throw badRequest(`${name} is no ${type}`);
}

/** A body too large to hold in memory. */
export interface StreamedBody {
  readonly size: number;
  readonly bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface Reply {
  readonly status?: number;
  readonly type?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: string | readonly Uint8Array[] | StreamedBody;
  /** Whether or not the client has asked for that. */
  readonly isGzipped?: boolean;
  /** Called once the whole body has left. */
  readonly onSent?: () => void;
}

export const jsonReply = (value: unknown, status = 200): Reply => ({ status, body: JSON.stringify(value) });

const tooLarge = (limit: number): Error => badRequest(`it is larger than ${limit / MEBIBYTE} MiB`);

function readBytes(message: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const pieces: Buffer[] = [];
    let size = 0;
    message.on('data', (piece: Buffer) => {
      size += piece.length;
      if (size > limit) reject(tooLarge(limit));
      else pieces.push(piece);
    });
    message.on('end', () => resolve(Buffer.concat(pieces)));
    message.on('error', () => reject(badRequest('it was cut short')));
  });
}

async function inflate(bytes: Buffer, limit: number): Promise<Buffer> {
  const options = { maxOutputLength: limit };
  try {
    return bytes.length < SMALL_BODY_BYTES ? gunzipSync(bytes, options) : await promisify(gunzip)(bytes, options);
  } catch (error) {
    throw error instanceof RangeError ? tooLarge(limit) : badRequest('its gzip data is damaged');
  }
}

function parseJson(bytes: Buffer): unknown {
  try {
    return bytes.length ? JSON.parse(bytes.toString()) : {};
  } catch {
    return undefined;
  }
}

export class Request {
  readonly method: string;
  readonly path: string;
  readonly query: URLSearchParams;

  constructor(private readonly message: IncomingMessage) {
    const [path = '', ...search] = (message.url ?? '').split('?');
    this.method = message.method ?? '';
    this.path = path;
    this.query = new URLSearchParams(search.join('?'));
  }

  header(name: string): string {
    return String(this.message.headers[name] ?? '');
  }

  /** The body as it arrives. */
  get bytes(): AsyncIterable<Uint8Array> {
    return this.message;
  }

  /** The server's address as the client knows it, which may be that of a proxy that ends TLS. */
  get origin(): string {
    const isSecure = 'encrypted' in this.message.socket || this.header('x-forwarded-proto') === 'https';
    return `${isSecure ? 'https' : 'http'}://${this.header('host')}`;
  }

  /** The body, which may not pass `limit` bytes, compressed or not. */
  async json(limit = MEBIBYTE): Promise<Json> {
    if (Number(this.header('content-length')) > limit) throw tooLarge(limit);
    const bytes = await readBytes(this.message, limit);
    const isCompressed = bytes.length > 0 && this.header('content-encoding') === 'gzip';
    const body = parseJson(isCompressed ? await inflate(bytes, limit) : bytes);
    if (!isJson(body)) throw badRequest('it is no JSON object');
    return body;
  }
}

/** On one machine, sending is faster than compressing. */
const gainsFromGzip = ({ socket, headers }: IncomingMessage, size: number): boolean =>
  size > SMALL_BODY_BYTES &&
  socket.remoteAddress !== socket.localAddress &&
  /\bgzip\b/.test(String(headers['accept-encoding']));

const sizeOf = (pieces: readonly Uint8Array[]): number => pieces.reduce((sum, piece) => sum + piece.length, 0);

export async function send(
  response: ServerResponse,
  { status = 200, type, headers, body, isGzipped, onSent }: Reply,
): Promise<void> {
  if (typeof body === 'object' && 'bytes' in body) {
    response.writeHead(status, { ...headers, 'Content-Type': type, 'Content-Length': body.size });
    // A client that hangs up has only itself to tell.
    return pipeline(body.bytes, response).catch(() => undefined);
  }
  const plain = typeof body === 'string' ? [Buffer.from(body)] : body;
  const compress = isGzipped || gainsFromGzip(response.req, sizeOf(plain));
  const pieces = compress ? [await promisify(gzip)(Buffer.concat(plain), { level: 1 })] : plain;
  response.sendDate = false;
  response.writeHead(status, {
    ...headers,
    'Content-Type': type ?? 'application/json',
    'Content-Length': sizeOf(pieces),
    ...(compress && { 'Content-Encoding': 'gzip' }),
  });
  for (const piece of pieces.slice(0, -1)) response.write(piece);
  response.end(pieces.at(-1), onSent);
}
