/** The packages that the cache holds. Each of its folders has the packages for one list of requirements. */

import { existsSync, readdirSync } from 'node:fs';
import { link, mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cachePath } from '../../common/package-files.js';

export interface PackageVersion {
  readonly name: string;
  readonly version: string;
  /** The 11 of Python 3.11. */
  readonly minor: number;
}

export interface InstalledPackage extends PackageVersion {
  /** Its `.dist-info` folder. */
  readonly metadata: string;
}

export const canonicalName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

function packagesIn(folder: string): InstalledPackage[] {
  // A folder that is still being built has a longer name.
  const [, minor] = /^3\.(\d+)-\w+$/.exec(folder) ?? [];
  return (minor ? readdirSync(cachePath('packages', folder)) : []).flatMap((entry) => {
    const [, name, version] = /^(.+)-([^-]+)\.dist-info$/.exec(entry) ?? [];
    const metadata = cachePath('packages', folder, entry);
    return name && version ? [{ name: canonicalName(name), version, minor: Number(minor), metadata }] : [];
  });
}

/** Each version once for each Python. */
export const distinctVersions = <T extends PackageVersion>(all: readonly T[]): T[] => [
  ...new Map(all.map((item) => [`${item.name} ${item.version} ${item.minor}`, item])).values(),
];

export function installedPackages(): InstalledPackage[] {
  const folders = existsSync(cachePath('packages')) ? readdirSync(cachePath('packages')) : [];
  return distinctVersions(folders.flatMap(packagesIn));
}

/** Gives another folder the package's files, as hard links, which take no room. */
export async function linkPackage({ metadata }: InstalledPackage, folder: string): Promise<void> {
  const record = await readFile(join(metadata, 'RECORD'), 'utf8');
  // A line is a path, a hash and a size. Scripts lie outside the folder.
  const paths = [...record.matchAll(/^"?(?!\.\.)(.+?)"?,[^,]*,\d*\r?$/gm)].map(([, path = '']) => path);
  for (const parent of new Set(paths.map((path) => dirname(path))))
    await mkdir(join(folder, parent), { recursive: true });
  const linkOne = (path: string) =>
    link(join(dirname(metadata), path), join(folder, path)).catch((error: NodeJS.ErrnoException) => {
      // Packages that share a namespace may each have its files, and a source that does not compile has no bytecode.
      if (error.code !== 'EEXIST' && error.code !== 'ENOENT') throw error;
    });
  await Promise.all(paths.map(linkOne));
}
