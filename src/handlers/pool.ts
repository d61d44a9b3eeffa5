/** Keeps workers warm between statements. No two owners share one, and none outlives the warehouse. */

import type { Routine } from '../catalog/objects.js';
import { canceled } from '../errors/engine.js';
import { fail } from '../errors/sql-error.js';
import type { Launch } from './sandbox.js';
import { Worker } from './worker.js';

export interface HandlerOptions {
  /** Refuse a Python handler whose RUNTIME_VERSION is not installed, in place of using the nearest that is. */
  readonly exactPython?: boolean | undefined;
  notice(message: string): void;
}

const MAX_IDLE = 8;

export class WorkerPool {
  /** How each routine's workers start, once that has been worked out. */
  readonly launches = new WeakMap<Routine, Launch>();
  private readonly kinds = new Map<Worker, string>();
  /** The longest unused first. */
  private readonly idle: Worker[] = [];
  private isClosed = false;

  constructor(readonly options: HandlerOptions) {}

  lease(launch: Launch, owner: number): Worker {
    if (this.isClosed) fail(canceled());
    const kind = JSON.stringify([owner, launch]);
    const index = this.idle.findLastIndex((worker) => this.kinds.get(worker) === kind && worker.isReusable);
    const worker = (index < 0 ? undefined : this.idle.splice(index, 1)[0]) ?? this.start(launch, kind);
    worker.setIdle(false);
    return worker;
  }

  giveBack(worker: Worker): void {
    if (this.isClosed || !worker.isReusable) {
      worker.kill();
      return;
    }
    worker.setIdle(true);
    if (this.idle.push(worker) > MAX_IDLE) this.idle.shift()?.kill();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const workers = [...this.kinds.keys()];
    for (const worker of workers) worker.kill();
    await Promise.all(workers.map(({ exited }) => exited));
  }

  private start(launch: Launch, kind: string): Worker {
    const worker = new Worker(launch);
    this.kinds.set(worker, kind);
    worker.exited.then(() => this.kinds.delete(worker));
    return worker;
  }
}
