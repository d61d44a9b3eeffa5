/** A scoped URL lets the user who made it hand one staged file, for a day, to a routine that could not read it. */

import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { DAY } from '../common/durations.js';
import { remoteFileMissing } from '../errors/files.js';
import { accessRefused } from '../errors/handlers.js';
import { fail } from '../errors/sql-error.js';
import type { StagedFile } from './folder.js';
import { type Location, pathWithin } from './locations.js';
import type { FileStore } from './store.js';

export interface Bearer {
  readonly user: string;
  /** In milliseconds since 1970. */
  readonly now: number;
}

type Grant = readonly [stage: string | number, path: string, expiry: number];

const PREFIX = 'quinzee://files/';

/** A key lasts as long as its warehouse is open, and so do the URLs. */
const keys = new WeakMap<FileStore, Buffer>();

function signedUrl(files: FileStore, user: string, payload: string): string {
  const key = keys.get(files) ?? randomBytes(32);
  keys.set(files, key);
  return `${PREFIX}${payload}/${createHmac('sha256', key).update(`${payload}/${user}`).digest('base64url')}`;
}

export function scopedUrl(files: FileStore, location: Location, name: string, { user, now }: Bearer): string {
  const grant: Grant = [location.url ?? location.holder?.id ?? 0, pathWithin(location, name), now + DAY];
  return signedUrl(files, user, Buffer.from(JSON.stringify(grant)).toString('base64url'));
}

export const isScopedUrl = (text: string): boolean => text.startsWith(PREFIX);

export function scopedFile(files: FileStore, url: string, { user, now }: Bearer): StagedFile {
  const [payload = ''] = url.slice(PREFIX.length).split('/');
  const [given, signed] = [Buffer.from(url), Buffer.from(signedUrl(files, user, payload))];
  if (given.length !== signed.length || !timingSafeEqual(given, signed))
    throw accessRefused('The scoped URL was not made by this user, since this warehouse was opened.');
  const [stage, path, expiry]: Grant = JSON.parse(Buffer.from(payload, 'base64url').toString());
  if (now > expiry) throw accessRefused('The scoped URL has expired.');
  return files.folderFor(stage).find(path) ?? fail(remoteFileMissing(path));
}
