import { randomUUID } from 'node:crypto';
import { openSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

/** A descriptor for reading and writing. The file is gone once that is closed, however the process ends. */
export function openNamelessFile(folder: string): number {
  const path = join(folder, `nameless-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}
