/** Functions about the places of staged files. */

import { millisFromNanos } from '../../common/durations.js';
import { notInStage } from '../../errors/files.js';
import { fail } from '../../errors/sql-error.js';
import { type Location, locate } from '../../files/locations.js';
import { type Bearer, scopedUrl } from '../../files/scoped-urls.js';
import { VARCHAR } from '../../types/data-type.js';
import type { Environment } from '../environment.js';
import { computed, constant, type Typed } from '../values/typed.js';
import { type CallSite, type Entry, scalar } from './entry.js';
import { boolean, fixed, optional, text } from './params.js';

/** An internal stage is in no cloud, so its URL has a scheme of its own. */
const urlOf = ({ url, holder }: Location): string => url ?? `quinzee://stages/${holder?.id}/`;

const stageUrl = (stage: Typed, { env, span }: CallSite): string =>
  urlOf(locate(env, String(stage.constant), 'READ', span));

export const bearerOf = ({ session }: Environment): Bearer => ({
  user: session.user,
  now: millisFromNanos(session.now),
});

export const fileFunctions: readonly Entry[] = [
  scalar({
    names: ['BUILD_SCOPED_FILE_URL'],
    // The last argument chooses between hosts, and these URLs have none.
    params: [fixed(text), text, optional(boolean)],
    bind([stage, path], site) {
      const { env, span } = site;
      const location = locate(env, String(stage.constant), 'READ', span);
      return computed(site, [path], VARCHAR, (name: string) => scopedUrl(env.files, location, name, bearerOf(env)));
    },
  }),
  scalar({
    names: ['GET_STAGE_LOCATION'],
    params: [fixed(text)],
    bind: ([stage], site) => constant(stageUrl(stage, site), VARCHAR),
  }),
  scalar({
    names: ['GET_ABSOLUTE_PATH'],
    params: [fixed(text), text],
    bind([stage, path], site) {
      const url = stageUrl(stage, site);
      return computed(site, [path], VARCHAR, (relative: string) => url + relative);
    },
  }),
  scalar({
    names: ['GET_RELATIVE_PATH'],
    params: [fixed(text), text],
    bind([stage, path], site) {
      const url = stageUrl(stage, site);
      const relative = (absolute: string) =>
        absolute.startsWith(url) ? absolute.slice(url.length) : fail(notInStage(absolute, url));
      return computed(site, [path], VARCHAR, relative);
    },
  }),
];
