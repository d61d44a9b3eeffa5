/** LIST, REMOVE and COPY FILES. */

import { createReadStream } from 'node:fs';
import { bindLocation, writtenOptions } from '../../compiler/files/written.js';
import { type Layout, tabulate, whole } from '../../compiler/information-schema/layout.js';
import type { StatementType } from '../../connection/connection.js';
import { FILE_CHOICE } from '../../files/copy-options.js';
import type { StagedFile } from '../../files/folder.js';
import { listedName, listFiles, pathWithin } from '../../files/locations.js';
import { flag, optionValues, text } from '../../files/options.js';
import type { CopyFiles, ListFiles } from '../../sql/ast/files.js';
import type { Outcome, Run } from '../run.js';

/** A statement that is only described has no rows. */
export const report = <T>(statementType: StatementType, layout: Layout<T>, items: readonly T[], run: Run): Outcome => ({
  statementType,
  ...tabulate(layout, run.describeOnly ? [] : items, run.env),
});

const httpDate = (time: number): string => new Date(time).toUTCString().replace(', 0', ', ');

function chosenFiles({ location: place, options }: ListFiles, access: 'READ' | 'WRITE', { env }: Run) {
  const location = bindLocation(place, access, env);
  const files = listFiles(location, optionValues({ PATTERN: text() }, writtenOptions(options, env)));
  return { location, files, name: ({ path }: StagedFile) => listedName(location, path) };
}

export function list(statement: ListFiles, run: Run): Outcome {
  const { files, name } = chosenFiles(statement, 'READ', run);
  const layout: Layout<StagedFile> = {
    name,
    size: whole(({ size }) => size),
    md5: ({ md5 }) => md5,
    last_modified: ({ modifiedAt }) => httpDate(modifiedAt),
  };
  return report('list', layout, files, run);
}

export function remove(statement: ListFiles, run: Run): Outcome {
  const { location, files, name } = chosenFiles(statement, 'WRITE', run);
  if (!run.describeOnly) for (const { path } of files) location.folder.remove(path);
  return report('remove', { name, result: 'removed' }, files, run);
}

export async function copyFiles({ location, source, options }: CopyFiles, run: Run): Promise<Outcome> {
  const { env } = run;
  const [from, to] = [bindLocation(source, 'READ', env), bindLocation(location, 'WRITE', env)];
  const chosen = optionValues({ ...FILE_CHOICE, DETAILED_OUTPUT: flag(true) }, writtenOptions(options, env));
  const folderLength = from.path.lastIndexOf('/') + 1;
  const copied: string[] = [];
  for (const file of run.describeOnly ? [] : listFiles(from, chosen)) {
    const path = pathWithin(to, file.path.slice(folderLength));
    run.signal.throwIfAborted();
    await env.files.put(to.folder, path, createReadStream(file.source));
    copied.push(path);
  }
  if (chosen.DETAILED_OUTPUT) return report('list', { file: (path) => path }, copied, run);
  return report('list', { numOfFilesCopied: whole((total: number) => total) }, [copied.length], run);
}
