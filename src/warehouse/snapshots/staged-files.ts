/** Saves the files of internal stages. Their bytes never change, so a hard link is as good as a copy. */

import { linkSync, rmSync } from 'node:fs';
import type { StagedFile } from '../../files/folder.js';
import type { Services } from '../services.js';
import type { Saved } from './snapshot.js';

const isSame = (a: StagedFile, b: StagedFile | undefined): boolean => a.md5 === b?.md5 && a.modifiedAt === b.modifiedAt;

/** Restore it after the catalog, whose objects own the files. */
export function saveStagedFiles({ files, catalog }: Services): Saved {
  const linked = (file: StagedFile): StagedFile => {
    const source = files.scratchPath();
    linkSync(file.source, source);
    return { ...file, source };
  };
  const contents = (owner: number): StagedFile[] => files.folderOf(owner).list('');
  const saved = new Map(files.owners().map((owner) => [owner, contents(owner).map(linked)]));
  return {
    restore() {
      for (const owner of new Set([...files.owners(), ...saved.keys()])) {
        if (!catalog.record(owner)) continue;
        const [folder, wanted] = [files.folderOf(owner), saved.get(owner) ?? []];
        const paths = new Set(wanted.map(({ path }) => path));
        for (const { path } of contents(owner)) if (!paths.has(path)) folder.remove(path);
        for (const file of wanted) if (!isSame(file, folder.find(file.path))) folder.add(file.path, linked(file));
      }
    },
    async discard() {
      for (const { source } of [...saved.values()].flat()) rmSync(source, { force: true });
    },
  };
}
