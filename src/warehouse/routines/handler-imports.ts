/** The staged files that a Python routine imports. They are found at creation, with the creator's rights. */

import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { PropertyValue, Routine, RoutineImport } from '../../catalog/objects.js';
import { remoteFileMissing } from '../../errors/files.js';
import { duplicateImport, noSandbox } from '../../errors/handlers.js';
import { fail } from '../../errors/sql-error.js';
import type { StagedFile } from '../../files/folder.js';
import { type Finder, locate } from '../../files/locations.js';
import type { FileStore } from '../../files/store.js';
import type { ImportedFile } from '../../handlers/pool.js';
import { hasSandbox } from '../../handlers/sandbox.js';

const stagedFile = ({ stage, path }: Omit<RoutineImport, 'digest'>, files: FileStore): StagedFile | undefined =>
  files.folderFor(stage).find(path);

export const importsVersion = ({ imports = [] }: Routine, files: FileStore): string =>
  imports.map((entry) => stagedFile(entry, files)?.md5).join();

async function read(entry: Omit<RoutineImport, 'digest'>, files: FileStore): Promise<ImportedFile> {
  const bytes = await readFile((stagedFile(entry, files) ?? fail(remoteFileMissing(entry.text))).source);
  return { name: basename(entry.path), bytes, digest: createHash('sha256').update(bytes).digest('hex') };
}

export async function findImports(written: PropertyValue, finder: Finder): Promise<RoutineImport[]> {
  const found: RoutineImport[] = [];
  for (const text of [written].flat().map(String)) {
    const { url, holder, path } = locate(finder, text, 'READ');
    if (found.some((other) => basename(other.path) === basename(path))) throw duplicateImport(basename(path));
    const place = { text, path, stage: url ?? holder?.id ?? fail(remoteFileMissing(text)) };
    found.push({ ...place, digest: (await read(place, finder.files)).digest });
  }
  return found;
}

/** Whoever may write to the stage could otherwise have their code run as the routine's creator vouched for. */
export const readImports = ({ name, imports = [] }: Routine, files: FileStore): Promise<ImportedFile[]> =>
  Promise.all(
    imports.map(async (entry) => {
      const file = await read(entry, files);
      if (file.digest !== entry.digest && !hasSandbox())
        throw noSandbox(name, `it must be created again now that ${entry.text} has changed`);
      return file;
    }),
  );
