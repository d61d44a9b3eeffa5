/** Keeps workers warm between statements. No two owners share one, and none outlives the warehouse. */

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Routine } from '../catalog/objects.js';
import { canceled, resourceExhausted } from '../errors/engine.js';
import { noSandbox } from '../errors/handlers.js';
import { fail } from '../errors/sql-error.js';
import { hasSandbox, type Launch } from './sandbox.js';
import { Worker } from './worker.js';

export interface HandlerOptions {
  /** Refuse a Python handler whose RUNTIME_VERSION is not installed, in place of using the nearest that is. */
  readonly exactPython?: boolean | undefined;
  /** Run handlers that have no sandbox even when the warehouse is served beyond this machine. */
  readonly allowUnconfined?: boolean | undefined;
  notice(message: string): void;
}

export interface ImportedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly digest: string;
}

async function writeFolder(files: readonly ImportedFile[]): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'quinzee-imports-'));
  await Promise.all(files.map(({ name, bytes }) => writeFile(join(folder, name), bytes, { mode: 0o400 })));
  return folder;
}

/** So many idle workers are kept for good. Others are kept for a while, since a burst of calls may go on. */
const KEPT_IDLE = 8;
const MAX_IDLE = 64;
const MAX_LENT = 256;
const SURPLUS_MILLISECONDS = 10_000;

export class WorkerPool {
  /** How each routine's workers start, once that has been worked out for a version of its imports. */
  readonly launches = new WeakMap<Routine, { readonly version: string; readonly launch: Launch }>();
  /** Whether a server offers the warehouse beyond this machine. */
  isExposed = false;
  private readonly kinds = new Map<Worker, string>();
  /** The longest unused first. */
  private readonly idle: Worker[] = [];
  private readonly folders = new Map<string, Promise<string>>();
  private retiring: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(readonly options: HandlerOptions) {}

  /** Refuses a routine that would run unconfined, unless whoever runs the warehouse has vouched for it. */
  admit({ name, trusted }: Routine): void {
    if (hasSandbox()) return;
    if (!trusted) throw noSandbox(name, 'only code that a user with ACCOUNTADMIN has created may run');
    if (this.isExposed && !this.options.allowUnconfined)
      throw noSandbox(name, 'a server that listens beyond loopback runs none, unless given --allow-unconfined');
  }

  /** With so many workers lent, a second one for the same call would only compete for a core. */
  get isBusy(): boolean {
    return this.kinds.size - this.idle.length > KEPT_IDLE;
  }

  /** Only those of one `tenant` share a worker. */
  lease(launch: Launch, tenant: string): Worker {
    if (this.isClosed) fail(canceled());
    const kind = JSON.stringify([tenant, launch]);
    const index = this.idle.findLastIndex((worker) => this.kinds.get(worker) === kind && worker.isReusable);
    const worker = (index < 0 ? undefined : this.idle.splice(index, 1)[0]) ?? this.start(launch, kind);
    worker.setIdle(false);
    return worker;
  }

  giveBack(worker: Worker): void {
    worker.gate?.reroute();
    if (this.isClosed || !worker.isReusable) {
      worker.kill();
      return;
    }
    worker.setIdle(true);
    if (this.idle.push(worker) > MAX_IDLE) this.idle.shift()?.kill();
    if (this.idle.length > KEPT_IDLE) this.retiring ??= setTimeout(() => this.retire(), SURPLUS_MILLISECONDS).unref();
  }

  /** A folder that holds the files until the warehouse closes. */
  folderOf(files: readonly ImportedFile[]): Promise<string> {
    if (this.isClosed) fail(canceled());
    const key = JSON.stringify(files.map(({ name, digest }) => [name, digest]));
    const folder = this.folders.get(key) ?? writeFolder(files);
    this.folders.set(key, folder);
    return folder;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.retiring);
    const workers = [...this.kinds.keys()];
    for (const worker of workers) worker.kill();
    await Promise.all(workers.map(({ exited }) => exited));
    await Promise.allSettled([...this.folders.values()].map(async (folder) => rm(await folder, { recursive: true })));
  }

  /** Ends the older half of the surplus, and comes back for the rest. */
  private retire(): void {
    for (const worker of this.idle.splice(0, Math.ceil((this.idle.length - KEPT_IDLE) / 2))) worker.kill();
    if (this.idle.length > KEPT_IDLE) this.retiring?.refresh();
    else this.retiring = undefined;
  }

  private start(launch: Launch, kind: string): Worker {
    if (this.kinds.size - this.idle.length >= MAX_LENT)
      throw resourceExhausted(`${MAX_LENT} handler processes are already at work`);
    const worker = new Worker(launch);
    this.kinds.set(worker, kind);
    worker.exited.then(() => this.kinds.delete(worker));
    return worker;
  }
}
