/** The files of all stages, and a scratch folder beside them, inside the only folder that the engine may read. */

import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Catalog } from '../catalog/catalog.js';
import { unsupported } from '../errors/sql-error.js';
import { type Arrival, checkPath, type Folder, InternalFolder, MappedFolder, subfolder } from './folder.js';

/** Local folders by the cloud URL that each stands in for, such as `s3://bucket`. */
export type StageMappings = Readonly<Record<string, string>>;

export type Bytes = AsyncIterable<Uint8Array>;

const withSlash = (url: string): string => (url.endsWith('/') ? url : `${url}/`);

export class FileStore {
  private readonly internal = new Map<number, Folder>();
  private readonly mapped: readonly { readonly url: string; readonly folder: Folder }[];
  private readonly stages: string;
  private readonly scratch: string;

  constructor(
    dir: string,
    private readonly catalog: Catalog,
    mappings: StageMappings = {},
  ) {
    this.stages = join(dir, 'stages');
    this.scratch = join(dir, 'scratch');
    this.mapped = Object.entries(mappings)
      .map(([url, root]) => ({ url: withSlash(url), folder: new MappedFolder(root) }))
      .sort((a, b) => b.url.length - a.url.length);
    catalog.onRemoval((id) => this.discard(id));
    if (!catalog.persistent) return;
    rmSync(this.scratch, { recursive: true, force: true });
    const owners = existsSync(this.stages) ? readdirSync(this.stages).map(Number) : [];
    for (const id of owners) if (catalog.record(id)) this.folderOf(id);
    for (const id of owners) if (!catalog.record(id)) this.removeFolder(id);
  }

  /** The files of a named stage, a table or a user. */
  folderOf(id: number): Folder {
    const folder = this.internal.get(id) ?? new InternalFolder(join(this.stages, String(id)));
    this.internal.set(id, folder);
    return folder;
  }

  /** The objects that may have files. */
  owners(): number[] {
    return [...this.internal.keys()];
  }

  /** The files of a stage, given by its cloud URL or by its holder's id. */
  folderFor(stage: string | number): Folder {
    return typeof stage === 'string' ? this.folderAt(stage) : this.folderOf(stage);
  }

  /** The files under a cloud URL. */
  folderAt(url: string): Folder {
    const base = withSlash(url);
    const mapping = this.mapped.find((candidate) => base.startsWith(candidate.url));
    if (!mapping) throw unsupported(`cloud storage at ${url}, which is not mapped to a local folder`);
    return subfolder(mapping.folder, checkPath(base.slice(mapping.url.length)));
  }

  /** A new name in the scratch folder. Whoever writes there removes it. */
  scratchPath(): string {
    mkdirSync(this.scratch, { recursive: true });
    return join(this.scratch, randomUUID());
  }

  /** Writes bytes to the scratch folder, ready for a stage to take. */
  async receive(bytes: Bytes | Iterable<Uint8Array>): Promise<Arrival> {
    const source = this.scratchPath();
    const hash = createHash('md5');
    let size = 0;
    async function* measured(): Bytes {
      for await (const piece of bytes) {
        hash.update(piece);
        size += piece.length;
        yield piece;
      }
    }
    try {
      await pipeline(measured, createWriteStream(source, { flush: this.catalog.persistent }));
    } catch (error) {
      rmSync(source, { force: true });
      throw error;
    }
    return { source, size, md5: hash.digest('hex'), modifiedAt: this.catalog.now() };
  }

  /** Stages the bytes, unless the path is taken and may not be overwritten. A failure leaves the stage as it was. */
  async put(folder: Folder, path: string, bytes: Bytes | Iterable<Uint8Array>, overwrite = true): Promise<boolean> {
    const arrival = await this.receive(bytes);
    try {
      if (!overwrite && folder.find(path)) return false;
      folder.add(path, arrival);
      return true;
    } finally {
      rmSync(arrival.source, { force: true });
    }
  }

  private discard(id: number): void {
    if (this.internal.delete(id)) this.removeFolder(id);
  }

  private removeFolder(id: number): void {
    rmSync(join(this.stages, String(id)), { recursive: true, force: true });
  }
}
