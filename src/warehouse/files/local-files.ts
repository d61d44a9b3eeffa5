/** Moves files between this machine and a stage, as Snowflake's drivers do on theirs. */

import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';
import { createGzip } from 'node:zlib';
import { type Layout, whole } from '../../compiler/information-schema/layout.js';
import type { Download, Upload } from '../../connection/connection.js';
import { localFileFailure, localFileMissing, nothingToGet } from '../../errors/files.js';
import { detectCompression, piped } from '../../files/compression.js';
import { pathWithin } from '../../files/locations.js';
import type { FileStore } from '../../files/store.js';
import { escapePattern } from '../../types/temporal/reader.js';

interface Uploaded {
  readonly source: string;
  readonly target: string;
  readonly sourceSize: number;
  readonly targetSize: number;
  readonly sourceCompression: string;
  readonly targetCompression: string;
  readonly status: 'UPLOADED' | 'SKIPPED';
}

export const PUT_RESULT: Layout<Uploaded> = {
  source: ({ source }) => source,
  target: ({ target }) => target,
  source_size: whole(({ sourceSize }) => sourceSize),
  target_size: whole(({ targetSize }) => targetSize),
  source_compression: ({ sourceCompression }) => sourceCompression,
  target_compression: ({ targetCompression }) => targetCompression,
  status: ({ status }) => status,
  message: '',
};

interface Downloaded {
  readonly name: string;
  readonly size: number;
}

export const GET_RESULT: Layout<Downloaded> = {
  file: ({ name }) => name,
  size: whole(({ size }) => size),
  status: 'DOWNLOADED',
  message: '',
};

const absolute = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, homedir()));

/** The system's refusals, such as a missing permission, are the user's to put right. */
async function withLocalPath<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? localFileFailure(path, error.message) : error;
  }
}

/** `*` and `?` match within one part of the path, and as in a shell, not a leading dot. */
function expand(pattern: string): string[] {
  const matchesIn = (dir: string, part: string): string[] => {
    if (!statSync(dir).isDirectory()) return [];
    if (!/[*?]/.test(part)) return [join(dir, part)].filter((path) => existsSync(path));
    const source = escapePattern(part).replaceAll('\\*', '.*').replaceAll('\\?', '.');
    const matcher = new RegExp(`^${part.startsWith('.') ? '' : '(?!\\.)'}${source}$`, 's');
    const names = readdirSync(dir).filter((name) => matcher.test(name));
    return names.sort().map((name) => join(dir, name));
  };
  return absolute(pattern)
    .split(sep)
    .reduce((found, part) => found.flatMap((dir) => matchesIn(dir, part)), [sep as string])
    .filter((path) => statSync(path).isFile());
}

async function uploadOne(file: string, transfer: Upload, files: FileStore, signal: AbortSignal): Promise<Uploaded> {
  const { sourceCompression: declared, autoCompress, overwrite } = transfer;
  const sourceCompression = declared === 'AUTO_DETECT' ? detectCompression(file) : declared;
  const compresses = autoCompress && sourceCompression === 'NONE';
  const source = basename(file);
  const target = compresses ? `${source}.gz` : source;
  const [folder, path] = [files.folderOf(transfer.stage), pathWithin(transfer, target)];
  const skipped = !overwrite && folder.find(path) !== undefined;
  if (!skipped) {
    const bytes = createReadStream(file, { signal, highWaterMark: 2 ** 20 });
    await files.put(folder, path, compresses ? piped(bytes, createGzip({ level: 1, chunkSize: 2 ** 18 })) : bytes);
  }
  return {
    source,
    target,
    sourceSize: statSync(file).size,
    targetSize: skipped ? 0 : (folder.find(path)?.size ?? 0),
    sourceCompression,
    targetCompression: compresses ? 'GZIP' : sourceCompression,
    status: skipped ? 'SKIPPED' : 'UPLOADED',
  };
}

export const upload = (transfer: Upload, files: FileStore, signal: AbortSignal): Promise<Uploaded[]> =>
  withLocalPath(transfer.local, async () => {
    const results: Uploaded[] = [];
    for (const file of expand(transfer.local)) results.push(await uploadOne(file, transfer, files, signal));
    if (results.length === 0) throw localFileMissing(transfer.local);
    return results;
  });

/** As with Snowflake's drivers, the stage's folders are not kept. Files that would replace each other are refused. */
export const download = ({ local, stage, paths }: Download, files: FileStore): Promise<Downloaded[]> =>
  withLocalPath(local, async () => {
    const found = paths.flatMap((path) => files.folderOf(stage).find(path) ?? []);
    if (found.length === 0) throw nothingToGet();
    const named = found.map((file) => ({ ...file, name: basename(file.path) }));
    const clash = named
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .find(({ name }, i, all) => name === all[i + 1]?.name);
    if (clash) throw localFileFailure(local, `more than one of the files is named '${clash.name}'`);
    await mkdir(absolute(local), { recursive: true });
    for (const { source, name } of named) await copyFile(source, join(absolute(local), name));
    return named;
  });
