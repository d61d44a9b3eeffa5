/**
 * Linux may share the processors equally among sessions, and each worker has its own. It would then outweigh the
 * warehouse's threads, which share theirs with a whole terminal, and starve those that feed it.
 */

import type { ChildProcess } from 'node:child_process';
import { writeFile } from 'node:fs';

/** A third of a session's usual share. */
const NICENESS = '5';
/** The kernel lets ordinary users make one such change in this time. */
const RETRY_MILLISECONDS = 110;

/** Does nothing on a system without such sessions. */
export function lowerShare(child: ChildProcess): void {
  if (child.exitCode !== null || child.signalCode !== null) return;
  writeFile(`/proc/${child.pid}/autogroup`, NICENESS, { flag: 'r+' }, (error) => {
    if (error?.code === 'EAGAIN') setTimeout(lowerShare, RETRY_MILLISECONDS, child).unref();
  });
}
