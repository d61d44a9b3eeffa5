/** Where a stage's files are kept. */

import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import type { DirectoryEntry } from '../catalog/objects.js';
import { pathLeavesStage } from '../errors/files.js';

export interface StagedFile extends DirectoryEntry {
  /** Where its bytes are on this machine. Users never see it. */
  readonly source: string;
}

/** A finished file in the warehouse's scratch folder, which a stage is about to take. */
export type Arrival = Omit<StagedFile, 'path'>;

export interface Folder {
  /** The files whose paths start with the prefix, in the order of their paths. */
  list(prefix: string): StagedFile[];
  find(path: string): StagedFile | undefined;
  /** Takes the file in one step, in place of any at that path. */
  add(path: string, arrival: Arrival): void;
  remove(path: string): void;
}

export function checkPath(path: string): string {
  if (path.includes('\0') || path.split('/').some((part) => part === '..' || part === '.')) throw pathLeavesStage(path);
  return path;
}

const byPath = (a: StagedFile, b: StagedFile): number => Number(a.path > b.path) - Number(a.path < b.path);

const ENTRY = '.json';

/**
 * An internal stage. This is part of the stored format: a file's bytes have a random name and never change, and a JSON
 * entry, named by the hash of its path, describes them. So no path ever reaches the file system, and a rename commits.
 */
export class InternalFolder implements Folder {
  private readonly files = new Map<string, StagedFile>();

  constructor(private readonly dir: string) {
    const names = fs.existsSync(dir) ? fs.readdirSync(dir) : [];
    const strays = new Set(names.filter((name) => !name.endsWith(ENTRY)));
    for (const name of names.filter((entry) => entry.endsWith(ENTRY))) {
      const file: StagedFile = JSON.parse(fs.readFileSync(join(dir, name), 'utf8'));
      this.files.set(file.path, { ...file, source: join(dir, file.source) });
      strays.delete(file.source);
    }
    for (const name of strays) fs.rmSync(join(dir, name));
  }

  list(prefix: string): StagedFile[] {
    return [...this.files.values()].filter(({ path }) => path.startsWith(prefix)).sort(byPath);
  }

  find(path: string): StagedFile | undefined {
    return this.files.get(path);
  }

  add(path: string, arrival: Arrival): void {
    const name = randomUUID();
    const source = join(this.dir, name);
    const replaced = this.files.get(checkPath(path));
    fs.mkdirSync(this.dir, { recursive: true });
    fs.renameSync(arrival.source, source);
    fs.writeFileSync(`${source}.new`, JSON.stringify({ ...arrival, path, source: name }));
    fs.renameSync(`${source}.new`, this.entryOf(path));
    this.files.set(path, { ...arrival, path, source });
    if (replaced) fs.rmSync(replaced.source);
  }

  remove(path: string): void {
    const file = this.files.get(path);
    if (!file) return;
    fs.rmSync(this.entryOf(path));
    this.files.delete(path);
    fs.rmSync(file.source);
  }

  private entryOf(path: string): string {
    return join(this.dir, createHash('sha256').update(path).digest('hex') + ENTRY);
  }
}

function md5Of(source: string): string {
  const hash = createHash('md5');
  const block = Buffer.allocUnsafe(2 ** 20);
  const descriptor = fs.openSync(source, 'r');
  try {
    for (let size = fs.readSync(descriptor, block); size > 0; size = fs.readSync(descriptor, block)) {
      hash.update(block.subarray(0, size));
    }
  } finally {
    fs.closeSync(descriptor);
  }
  return hash.digest('hex');
}

/** A folder of the user's that stands in for cloud storage. Links are not followed, since they may lead out of it. */
export class MappedFolder implements Folder {
  private readonly root: string;
  private readonly seen = new Map<string, { readonly version: string; readonly file: StagedFile }>();

  constructor(root: string) {
    fs.mkdirSync(root, { recursive: true });
    this.root = fs.realpathSync(root);
  }

  list(prefix: string): StagedFile[] {
    return this.walk(this.root, prefix).sort(byPath);
  }

  find(path: string): StagedFile | undefined {
    return this.list(path).find((file) => file.path === path);
  }

  add(path: string, arrival: Arrival): void {
    let dir = this.root;
    for (const part of dirname(checkPath(path)).split('/')) {
      dir = join(dir, part);
      if (!fs.lstatSync(dir, { throwIfNoEntry: false })) fs.mkdirSync(dir);
      else if (fs.realpathSync(dir) !== dir) throw pathLeavesStage(path);
    }
    const partial = join(dir, `.${randomUUID()}`);
    fs.copyFileSync(arrival.source, partial);
    fs.renameSync(partial, join(this.root, path));
    fs.rmSync(arrival.source);
  }

  remove(path: string): void {
    const file = this.find(path);
    if (file) fs.rmSync(file.source);
  }

  private walk(dir: string, prefix: string): StagedFile[] {
    return fs.readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
      const source = join(dir, entry.name);
      const path = relative(this.root, source).replaceAll(sep, '/');
      if (entry.isDirectory())
        return path.startsWith(prefix) || prefix.startsWith(path) ? this.walk(source, prefix) : [];
      return entry.isFile() && path.startsWith(prefix) ? [this.describe(path, source)] : [];
    });
  }

  private describe(path: string, source: string): StagedFile {
    const { size, mtimeMs, ino } = fs.statSync(source);
    const version = `${ino} ${size} ${mtimeMs}`;
    const known = this.seen.get(path);
    if (known?.version === version) return known.file;
    const file = { path, size, md5: md5Of(source), modifiedAt: Math.floor(mtimeMs), source };
    this.seen.set(path, { version, file });
    return file;
  }
}

/** The part of a folder under a prefix, as an external stage's URL marks it out. */
export function subfolder(folder: Folder, base: string): Folder {
  const inside = (file: StagedFile): StagedFile => ({ ...file, path: file.path.slice(base.length) });
  return {
    list: (prefix) => folder.list(base + prefix).map(inside),
    find: (path) => [folder.find(base + path)].map((file) => file && inside(file))[0],
    add: (path, arrival) => folder.add(base + path, arrival),
    remove: (path) => folder.remove(base + path),
  };
}
