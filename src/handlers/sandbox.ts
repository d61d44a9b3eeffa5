/** Confines a worker: no network, none of the server's environment or files, and only its own `/tmp` to write in. */

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** How to start a worker. Launches that are equal start interchangeable workers. */
export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  /** The folders that it reads, beside the system's. */
  readonly reads: readonly string[];
}

export interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** The most that a worker may allocate, in MiB. */
export const memoryLimit = (): number => Math.trunc(Number(process.env.QUINZEE_HANDLER_MEMORY_MB)) || 4096;

const SYSTEM_PATHS = ['/usr', '/bin', '/lib', '/lib64', '/etc/alternatives', '/etc/ld.so.cache', '/etc/ssl/certs'];

const ISOLATION = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL', '--proc', '/proc', '--dev', '/dev'];

const readOnly = (paths: readonly string[]): string[] => paths.flatMap((path) => ['--ro-bind-try', path, path]);

let bubblewrap: string | null | undefined;

/** Bubblewrap, if it is installed and the kernel lets it make namespaces. QUINZEE_SANDBOX=off pretends otherwise. */
function findBubblewrap(): string | null {
  if (bubblewrap !== undefined) return bubblewrap;
  const folders = process.env.QUINZEE_SANDBOX === 'off' ? [] : (process.env.PATH ?? '').split(':');
  const path = folders.map((folder) => `${folder}/bwrap`).find(existsSync);
  const works = path && spawnSync(path, [...ISOLATION, ...readOnly(SYSTEM_PATHS), '/bin/true']).status === 0;
  bubblewrap = works ? path : null;
  return bubblewrap;
}

export const hasSandbox = (): boolean => findBubblewrap() !== null;

export function confine({ command, args, reads }: Launch, tmp: string): Invocation {
  const limited = ['-c', `ulimit -d ${memoryLimit() * 1024}; ulimit -c 0; exec "$@"`, 'sh', command, ...args];
  const sandbox = findBubblewrap();
  const home = sandbox ? '/tmp' : tmp;
  // Numeric libraries would start a thread for each core in each worker.
  const env = {
    PATH: '/usr/bin:/bin',
    HOME: home,
    TMPDIR: home,
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    OPENBLAS_NUM_THREADS: '1',
  };
  if (!sandbox) return { command: '/bin/sh', args: limited, env: { ...env, QUINZEE_UNCONFINED: '1' } };
  const mounts = [
    '--bind',
    tmp,
    '/tmp',
    ...readOnly([...SYSTEM_PATHS, ...reads]),
    '--dir',
    '/var',
    '--remount-ro',
    '/',
  ];
  return { command: sandbox, args: [...ISOLATION, ...mounts, '--chdir', '/tmp', '/bin/sh', ...limited], env };
}
