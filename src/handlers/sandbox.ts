/** Confines a worker: no network, none of the server's environment or files, and only its own `/tmp` to write in. */

import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';

/** How to start a worker. Launches that are equal start interchangeable workers. */
export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  /** The files and folders that it reads, beside the system's. */
  readonly reads: readonly string[];
  /** Whether it makes connections, which then pass through a gate. */
  readonly hasGate?: boolean;
}

/** A worker's own folders. */
export interface Quarters {
  readonly tmp: string;
  /** Holds the gate's socket. */
  readonly gate: string;
}

export interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** Turns a command into one that runs confined. */
type Sandbox = (command: readonly string[], reads: readonly string[], quarters: Quarters) => string[];

/** The most that a worker may allocate, in MiB. */
export const memoryLimit = (): number => Math.trunc(Number(process.env.QUINZEE_HANDLER_MEMORY_MB)) || 4096;

const LINUX_PATHS = ['/usr', '/bin', '/lib', '/lib64', '/etc/alternatives', '/etc/ld.so.cache', '/etc/ssl/certs'];

const bubblewrap =
  (program: string): Sandbox =>
  (command, reads, { tmp, gate }) => [
    program,
    ...['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL', '--proc', '/proc', '--dev', '/dev'],
    ...['--bind', tmp, '/tmp'],
    ...LINUX_PATHS.concat(reads).flatMap((path) => ['--ro-bind-try', path, path]),
    ...['--ro-bind', gate, '/run/gate', '--dir', '/var', '--remount-ro', '/', '--chdir', '/tmp'],
    ...command,
  ];

const MACOS_PATHS = `/usr /bin /System /Library/Frameworks /Library/Developer /opt/homebrew/Cellar /opt/homebrew/opt
  /opt/homebrew/lib /private/etc/ssl /private/var/db/timezone /private/var/select /dev`.split(/\s+/);

const sandboxExec: Sandbox = (command, reads, { tmp, gate }) => {
  const beneath = (paths: readonly string[]): string =>
    paths
      .filter(existsSync)
      .map((path) => `(subpath ${JSON.stringify(realpathSync(path))})`)
      .join(' ');
  const profile = `(version 1) (deny default)
    (allow process-exec process-fork sysctl-read file-read-metadata) (allow signal (target same-sandbox))
    (allow file-read* file-map-executable (literal "/") ${beneath([...MACOS_PATHS, ...reads, tmp])})
    (allow file-write* (literal "/dev/null") ${beneath([tmp])})
    (allow network-outbound (remote unix-socket ${beneath([gate])}))`;
  return ['/usr/bin/sandbox-exec', '-p', profile, ...command];
};

function installedSandbox(): Sandbox | undefined {
  if (process.platform === 'darwin') return sandboxExec;
  const path = (process.env.PATH ?? '')
    .split(':')
    .map((folder) => `${folder}/bwrap`)
    .find(existsSync);
  return path === undefined ? undefined : bubblewrap(path);
}

let working: Sandbox | null | undefined;

/** The system's sandbox, if the kernel lets it work. QUINZEE_SANDBOX=off pretends that there is none. */
function findSandbox(): Sandbox | null {
  if (process.env.QUINZEE_SANDBOX === 'off') return null;
  if (working !== undefined) return working;
  const sandbox = installedSandbox();
  const [program, ...args] = sandbox?.(['/bin/sh', '-c', ':'], [], { tmp: '/tmp', gate: '/tmp' }) ?? [];
  working = sandbox && program && spawnSync(program, args).status === 0 ? sandbox : null;
  return working;
}

export const hasSandbox = (): boolean => findSandbox() !== null;

/** Ends the worker's own process group when its input closes, as it does however the server ends. */
const WATCHDOG = 'exec 4<&0 </dev/null; { read -r _ <&4; kill -s KILL 0; } 2>&- 3>&- &';

export function confine({ command, args, reads }: Launch, quarters: Quarters): Invocation {
  const sandbox = findSandbox();
  const limits = `ulimit -d ${memoryLimit() * 1024}; ulimit -c 0; ${WATCHDOG} exec "$@" 4<&-`;
  const limited = ['/bin/sh', '-c', limits, 'sh', command, ...args];
  const [program = '', ...rest] = sandbox?.(limited, reads, quarters) ?? limited;
  const { tmp, gate } = sandbox && process.platform === 'linux' ? { tmp: '/tmp', gate: '/run/gate' } : quarters;
  const env = {
    PATH: '/usr/bin:/bin',
    HOME: '/home/udf',
    TMPDIR: tmp,
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    // Numeric libraries would start a thread for each core in each worker.
    OPENBLAS_NUM_THREADS: '1',
    SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
    QUINZEE_GATE: `${gate}/socket`,
    ...(!sandbox && { QUINZEE_UNCONFINED: '1' }),
  };
  return { command: program, args: rest, env };
}
