/** ALTER STAGE … REFRESH. */

import type { DirectoryEntry } from '../../catalog/objects.js';
import { nameParts } from '../../compiler/binder/names.js';
import { directoryEntries, directoryStage } from '../../compiler/files/directory.js';
import { writtenOptions } from '../../compiler/files/written.js';
import type { Layout } from '../../compiler/information-schema/layout.js';
import { listedName, locate } from '../../files/locations.js';
import { optionValues, text } from '../../files/options.js';
import type { RefreshStage } from '../../sql/ast/files.js';
import { formatName } from '../../sql/identifiers.js';
import { changeCatalog } from '../ddl/commit.js';
import { type Outcome, type Run, status } from '../run.js';
import { report } from './listing.js';

const DESCRIPTIONS = {
  REGISTERED_NEW: 'File registered successfully.',
  REGISTERED_UPDATE: 'File registered successfully.',
  UNREGISTERED: 'File unregistered successfully.',
};

type Registration = readonly [path: string, status: keyof typeof DESCRIPTIONS];

function differences(before: readonly DirectoryEntry[], after: readonly DirectoryEntry[]): Registration[] {
  const known = new Map(before.map(({ path, md5 }) => [path, md5]));
  const changed = after.filter(({ path, md5 }) => known.get(path) !== md5);
  const present = new Set(after.map(({ path }) => path));
  return [
    ...changed.map(({ path }): Registration => [path, known.has(path) ? 'REGISTERED_UPDATE' : 'REGISTERED_NEW']),
    ...before.filter(({ path }) => !present.has(path)).map(({ path }): Registration => [path, 'UNREGISTERED']),
  ];
}

export function refreshStage({ name, ifExists, options, span }: RefreshStage, run: Run): Promise<Outcome> {
  const parts = nameParts(name, run.env);
  const { SUBPATH: subpath } = optionValues({ SUBPATH: text() }, writtenOptions(options, run.env));
  return changeCatalog(run, (change) => {
    if (ifExists && !run.resolver.find('stage', parts, { action: 'ALTER', span })) return status();
    const location = locate(run.env, `@${formatName(parts)}`, 'WRITE', span);
    const stage = directoryStage(location, span);
    const before = directoryEntries(stage, location);
    const found = location.folder.list(subpath).map(({ source, ...entry }) => entry);
    const directory = [...before.filter(({ path }) => !path.startsWith(subpath)), ...found];
    change.update(stage, { directory });
    const layout: Layout<Registration> = {
      file: ([path]) => listedName(location, path),
      status: ([, outcome]) => outcome,
      description: ([, outcome]) => DESCRIPTIONS[outcome],
    };
    return report('list', layout, differences(before, directory), run);
  });
}
