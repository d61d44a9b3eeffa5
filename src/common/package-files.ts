/** Where this package's own files and its cache are. */

import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** A path under the package's root, whether this code runs from the source or from a bundle. */
export const packagePath = (...parts: string[]): string =>
  join(dirname(createRequire(import.meta.url).resolve('quinzee/package.json')), ...parts);

/** A path in the cache that all of a user's warehouses share. */
export const cachePath = (...parts: string[]): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'quinzee', ...parts);
