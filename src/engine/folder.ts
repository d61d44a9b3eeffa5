/** The folder that a warehouse lives in, held against a second opening for as long as it is open. */

import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { folderInUse } from '../errors/engine.js';

export interface Folder {
  readonly path: string;
  release(): void;
}

const DESCRIPTORS = '/dev/fd';

function isOpenTwice(descriptor: number): boolean {
  if (!existsSync(DESCRIPTORS)) return false;
  const { dev, ino } = fstatSync(descriptor);
  return readdirSync(DESCRIPTORS).some((other) => {
    const file =
      Number(other) === descriptor ? undefined : statSync(join(DESCRIPTORS, other), { throwIfNoEntry: false });
    return file?.ino === ino && file.dev === dev;
  });
}

/**
 * DuckDB's own lock keeps other processes out, but not this one. The open descriptors are all that this process's
 * threads share, so they are where a second opening shows.
 */
export function holdFolder(dir: string): Folder {
  const path = resolve(dir);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const descriptor = openSync(join(path, 'warehouse.lock'), 'a');
  if (isOpenTwice(descriptor)) {
    closeSync(descriptor);
    throw folderInUse(path);
  }
  return { path, release: () => closeSync(descriptor) };
}

/** Each opening has its own, so that those of earlier ones can be told apart. */
export const newSpillName = (): string => `spill-${randomUUID()}`;

/** DuckDB never removes what it had spilled when its process was killed. The caller must hold DuckDB's lock. */
export function removeOldSpills({ path }: Folder, own: string): void {
  for (const name of readdirSync(path)) {
    if (name !== own && /^spill-[\da-f-]{36}$/.test(name)) rmSync(join(path, name), { recursive: true, force: true });
  }
}

const temporaryPaths = new Set<string>();

function removeTemporary(path: string): void {
  temporaryPaths.delete(path);
  rmSync(path, { recursive: true, force: true });
}

process.once('exit', () => temporaryPaths.forEach(removeTemporary));

/** A private folder for the files of a warehouse in memory. It goes with the process, if not before. */
export function temporaryFolder(): Folder {
  const path = mkdtempSync(join(tmpdir(), 'quinzee-'));
  temporaryPaths.add(path);
  return { path, release: () => removeTemporary(path) };
}
