/** Functions about the places of staged files. */

import { notInStage } from '../../errors/files.js';
import { fail } from '../../errors/sql-error.js';
import { type Location, locate } from '../../files/locations.js';
import { VARCHAR } from '../../types/data-type.js';
import { computed, constant, type Typed } from '../values/typed.js';
import { type CallSite, type Entry, scalar } from './entry.js';
import { fixed, text } from './params.js';

/** An internal stage is in no cloud, so its URL has a scheme of its own. */
const urlOf = ({ url, holder }: Location): string => url ?? `quinzee://stages/${holder?.id}/`;

const stageUrl = (stage: Typed, { env, span }: CallSite): string =>
  urlOf(locate(env, String(stage.constant), 'READ', span));

export const fileFunctions: readonly Entry[] = [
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
