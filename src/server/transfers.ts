/**
 * Moves staged files over the server's own port, which poses as Google Cloud Storage to the drivers. A PUT or GET
 * issues a short-lived ticket for the paths that it names, and the ticket is the only credential.
 */

import { randomBytes } from 'node:crypto';
import { createReadStream, openSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import type { Transfer, Upload } from '../connection/connection.js';
import { detectCompression } from '../files/compression.js';
import type { Arrival } from '../files/folder.js';
import { pathWithin } from '../files/locations.js';
import type { FileStore } from '../files/store.js';
import { type Driver, driverOf } from './drivers.js';
import type { Json, Reply, Request } from './http.js';

const BUCKET = 'stage-files';

/** A ticket lasts this long after its last use. */
const TICKET_MILLIS = 15 * 60_000;

/** Past this size drivers would upload in parts. */
const NEVER_IN_PARTS = 2 ** 42;

interface Ticket {
  readonly transfer: Transfer;
  usedAt: number;
}

const refusal = (status: number): Reply => ({ status, body: '' });

/** Given a token, these insist on HTTPS or on Google's own API. They repeat a PUT to get a URL for each file. */
const NEED_URLS: readonly Driver[] = ['python4', 'jdbc', 'go', 'dotnet'];

const isPlainPath = (path: string): boolean => path.split('/').every((part) => !['', '.', '..'].includes(part));

/**
 * The file's final name, where a repeated PUT gives it. Go puts it after the pattern's last wildcard, and checks that
 * the URL ends in it. The name that JDBC has for a stream may hold folders.
 */
function givenName({ local }: Upload, driver: Driver): string {
  if (driver === 'go') return basename(local).replace(/^.*[*?]/, '');
  return driver === 'jdbc' && local.includes('/') && isPlainPath(local) ? local : '';
}

/** The part of a file that a request asks for. Go fetches a large one in parts, and takes any reply for its part. */
function rangeOf(request: Request, size: number): { start: number; end: number } | undefined {
  const [, start, end] = /^bytes=(\d+)-(\d*)$/.exec(request.header('range')) ?? [];
  return start ? { start: Number(start), end: Math.min(end ? Number(end) : size, size - 1) } : undefined;
}

/** A whole URL is issued before the driver has expanded wildcards or compressed the file, which decide its name. */
function nameOfUpload({ local, autoCompress, sourceCompression }: Upload, arrival: Arrival): string {
  const name = basename(local).replace(/[*?]+/, arrival.md5);
  const mayCompress = autoCompress && ['AUTO_DETECT', 'NONE'].includes(sourceCompression) && !name.endsWith('.gz');
  return mayCompress && detectCompression(arrival.source) === 'GZIP' ? `${name}.gz` : name;
}

export class Transfers {
  private readonly tickets = new Map<string, Ticket>();

  constructor(private readonly files: FileStore) {}

  /** The fields of a reply that tell the driver what to move, and where. */
  offer(transfer: Transfer, request: Request): Json {
    const token = this.issue(transfer);
    const driver = driverOf(request);
    const withUrls = NEED_URLS.includes(driver);
    const name = transfer.direction === 'upload' ? givenName(transfer, driver) : '';
    const url = (path: string): string => `${request.origin}/${BUCKET}/${encodeURIComponent(path)}?ticket=${token}`;
    const common = {
      parallel: transfer.parallel,
      threshold: NEVER_IN_PARTS,
      stageInfo: {
        locationType: 'GCS',
        location: `${BUCKET}/`,
        path: '',
        region: '',
        isClientSideEncrypted: false,
        creds: withUrls ? {} : { GCS_ACCESS_TOKEN: token },
        endPoint: withUrls ? null : request.origin,
        presignedUrl: withUrls ? url(name) : null,
      },
    };
    if (transfer.direction === 'download') {
      const { paths, local } = transfer;
      const presignedUrls = paths.map((path) => (withUrls ? url(path) : null));
      // .NET counts the keys without checking that there are any.
      const keys = driver === 'dotnet' && { encryptionMaterial: [] };
      return { ...common, ...keys, command: 'DOWNLOAD', src_locations: paths, localLocation: local, presignedUrls };
    }
    const { local, autoCompress, overwrite } = transfer;
    const sourceCompression = transfer.sourceCompression.toLowerCase();
    return { ...common, command: 'UPLOAD', src_locations: [local], autoCompress, overwrite, sourceCompression };
  }

  async serve(request: Request, encodedName: string): Promise<Reply> {
    const ticket = this.tickets.get(
      request.query.get('ticket') ?? request.header('authorization').replace('Bearer ', ''),
    );
    if (!ticket || Date.now() - ticket.usedAt > TICKET_MILLIS) return refusal(401);
    ticket.usedAt = Date.now();
    const { transfer } = ticket;
    // Node's driver leaves a percent sign in a name as it is.
    const name = encodedName.replace(/(?:%[\dA-F]{2})+/gi, (run) =>
      Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
    );
    if (transfer.direction === 'download') {
      return request.method !== 'PUT' && transfer.paths.includes(name)
        ? this.send(request, transfer, name)
        : refusal(403);
    }
    const isAllowed = name === '' || (isPlainPath(name) && (!name.includes('/') || name === transfer.local));
    if (request.method === 'GET' || !isAllowed) return refusal(403);
    return request.method === 'PUT'
      ? this.take(request, transfer, name)
      : this.send(request, transfer, pathWithin(transfer, name));
  }

  private issue(transfer: Transfer): string {
    const now = Date.now();
    for (const [token, { usedAt }] of this.tickets) {
      if (now - usedAt <= TICKET_MILLIS) break;
      this.tickets.delete(token);
    }
    const token = randomBytes(32).toString('base64url');
    this.tickets.set(token, { transfer, usedAt: now });
    return token;
  }

  private send(request: Request, { stage }: Transfer, path: string): Reply {
    const file = this.files.folderOf(stage).find(path);
    if (!file) return refusal(404);
    const type = 'application/octet-stream';
    if (request.method === 'HEAD') return { type, body: { size: file.size, bytes: [] } };
    const range = rangeOf(request, file.size);
    if (range && range.start > range.end) return refusal(416);
    const bytes = createReadStream('', { fd: openSync(file.source, 'r'), ...range });
    if (!range) return { type, body: { size: file.size, bytes } };
    const headers = { 'Content-Range': `bytes ${range.start}-${range.end}/${file.size}` };
    return { status: 206, type, headers, body: { size: range.end - range.start + 1, bytes } };
  }

  private async take(request: Request, transfer: Upload, name: string): Promise<Reply> {
    const arrival = await this.files.receive(request.bytes).catch(() => undefined);
    if (!arrival) return refusal(500);
    try {
      const folder = this.files.folderOf(transfer.stage);
      const path = pathWithin(transfer, name || nameOfUpload(transfer, arrival));
      if (transfer.overwrite || !folder.find(path)) folder.add(path, arrival);
      return { body: '' };
    } finally {
      rmSync(arrival.source, { force: true });
    }
  }
}
