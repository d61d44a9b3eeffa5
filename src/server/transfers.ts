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

/** Given a token, the Python connector before version 5 insists on HTTPS, and JDBC on Google's own API. */
const needsUrls = (request: Request): boolean => /PythonConnector\/[0-4]\.|JDBC\//.test(request.header('user-agent'));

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
    const withUrls = needsUrls(request);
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
        presignedUrl: withUrls ? url('') : null,
      },
    };
    if (transfer.direction === 'download') {
      const { paths, local } = transfer;
      const presignedUrls = paths.map((path) => (withUrls ? url(path) : null));
      return { ...common, command: 'DOWNLOAD', src_locations: paths, localLocation: local, presignedUrls };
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
    if (request.method === 'GET' || /\/|^\.\.?$/.test(name)) return refusal(403);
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
    const bytes = request.method === 'HEAD' ? [] : createReadStream('', { fd: openSync(file.source, 'r') });
    return { type: 'application/octet-stream', body: { size: file.size, bytes } };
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
