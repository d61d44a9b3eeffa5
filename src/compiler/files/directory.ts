/** Directory tables. One lists its stage as it was at the last REFRESH, unless it refreshes itself. */

import type { DirectoryEntry, Properties, Stage } from '../../catalog/objects.js';
import { nanosFromMillis } from '../../common/durations.js';
import { directoryNotEnabled, invalidLocation } from '../../errors/files.js';
import type { Span } from '../../errors/sql-error.js';
import { hasDirectory, type Location } from '../../files/locations.js';
import type { DirectoryTable } from '../../sql/ast/files.js';
import { TIMESTAMP_TZ } from '../../types/data-type.js';
import type { Environment, StoredResult } from '../environment.js';
import { type Layout, tabulate, whole } from '../information-schema/layout.js';
import { bindLocation } from './written.js';

export function directoryStage({ holder, path, text }: Location, span: Span): Stage {
  if (holder?.kind !== 'stage' || path !== '') throw invalidLocation(text, span);
  if (!hasDirectory(holder)) throw directoryNotEnabled(holder.name);
  return holder;
}

/** Before its first REFRESH, a directory holds the files that were there when its stage was made. */
export function directoryEntries(stage: Stage, { folder }: Location): readonly DirectoryEntry[] {
  const { AUTO_REFRESH: isLive, REFRESH_ON_CREATE: startsFull } = stage.properties.DIRECTORY as Properties;
  if (isLive) return folder.list('');
  const initial = () => (stage.properties.URL && startsFull !== false ? folder.list('') : []);
  return stage.directory ?? initial().filter(({ modifiedAt }) => modifiedAt <= stage.createdAt);
}

export function directoryTable({ location: place, span }: DirectoryTable, env: Environment): StoredResult {
  const location = bindLocation(place, 'READ', env);
  const stage = directoryStage(location, span);
  const layout: Layout<DirectoryEntry> = {
    RELATIVE_PATH: ({ path }) => path,
    SIZE: whole(({ size }) => size),
    LAST_MODIFIED: {
      type: TIMESTAMP_TZ,
      read: ({ modifiedAt }) => ({ nanos: nanosFromMillis(modifiedAt), offset: 0 }),
    },
    MD5: ({ md5 }) => md5,
    ETAG: ({ md5 }) => md5,
    FILE_URL: ({ path }) => `/api/files/${[...env.resolver.path(stage), path].map(encodeURIComponent).join('/')}`,
  };
  return tabulate(layout, directoryEntries(stage, location), env);
}
