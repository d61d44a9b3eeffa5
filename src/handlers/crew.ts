/** The workers that run one routine for one statement. */

import { createHash } from 'node:crypto';
import { type Routine, resultFields, textProperty } from '../catalog/objects.js';
import { handlerDied } from '../errors/handlers.js';
import type { SqlError } from '../errors/sql-error.js';
import type { SessionParameters } from '../types/parameters.js';
import type { Frame } from './frames.js';
import type { LoadRequest, Reply, Request, Shape } from './messages.js';
import type { HandlerOptions, WorkerPool } from './pool.js';
import type { Launch } from './sandbox.js';
import type { Worker } from './worker.js';

/** What differs between Python and JavaScript on the warehouse's side. */
export interface Language {
  /** Finds or installs whatever the routine needs. */
  prepare(routine: Routine, options: HandlerOptions): Promise<Launch>;
  /** The error for a worker's report of a failure. */
  failure(routine: Routine, detail: string): SqlError;
}

/** What the calling statement supplies. */
export interface HandlerHost {
  readonly pool: WorkerPool;
  readonly parameters: SessionParameters;
  log(line: string): void;
}

export type Outcome = Frame<Reply> | Error;

export function shapeOf({ kind, returns, properties }: Routine): Shape {
  if (kind === 'procedure') return 'procedure';
  if (returns.kind === 'table') return 'table';
  return properties.AGGREGATE ? 'aggregate' : 'scalar';
}

const loadRequests = new WeakMap<Routine, LoadRequest>();

/** The key comes from the content, so what CREATE loaded to check a routine serves its first call too. */
function loadRequest(routine: Routine): LoadRequest {
  const known = loadRequests.get(routine);
  if (known) return known;
  const { name, body, parameters } = routine;
  const handler = textProperty(routine, 'HANDLER') ?? '';
  const content = { name, body, handler, parameters, shape: shapeOf(routine), returns: resultFields(routine) };
  const key = createHash('sha256')
    .update(JSON.stringify([routine.parent, content]))
    .digest('base64url');
  loadRequests.set(routine, { op: 'load', key, ...content });
  return loadRequest(routine);
}

export class Crew {
  readonly key: string;
  private readonly workers: Worker[] = [];
  private preparing: Promise<void> | undefined;
  private loadFailure: Error | undefined;
  private isReleased = false;

  constructor(
    readonly routine: Routine,
    private readonly language: Language,
    readonly host: HandlerHost,
  ) {
    this.key = loadRequest(routine).key;
  }

  /** Sends a request to the nth worker, which is started and given the routine's code if need be. */
  send(index: number, frame: Frame<Request>, done: (outcome: Outcome) => void): void {
    if (this.isReleased) return;
    const launch = this.host.pool.launches.get(this.routine);
    if (launch) this.dispatch(this.worker(index, launch), frame, done);
    else
      this.prepare()
        .then(() => this.send(index, frame, done))
        .catch(done);
  }

  /** Runs the routine's code, as CREATE does to find its faults. */
  load(): Promise<void> {
    return new Promise((resolve, reject) => {
      const frame = { message: loadRequest(this.routine), columns: [] };
      this.send(0, frame, (outcome) => (outcome instanceof Error ? reject(outcome) : resolve()));
    });
  }

  /** Takes in the replies that have come, without the event loop. */
  poll(): void {
    for (const worker of this.workers) if (worker?.backlog) worker.poll();
  }

  /** A worker that is still busy is ended. */
  release(): void {
    this.isReleased = true;
    for (const worker of this.workers.splice(0)) if (worker) this.host.pool.giveBack(worker);
  }

  private prepare(): Promise<void> {
    const { pool } = this.host;
    this.preparing ??= this.language.prepare(this.routine, pool.options).then((launch) => {
      pool.launches.set(this.routine, launch);
    });
    return this.preparing;
  }

  private worker(index: number, launch: Launch): Worker {
    const worker = this.workers[index] ?? this.host.pool.lease(launch, this.routine.owner);
    this.workers[index] = worker;
    if (worker.loaded.has(this.key)) return worker;
    worker.loaded.add(this.key);
    this.dispatch(worker, { message: loadRequest(this.routine), columns: [] }, (outcome) => {
      if (!(outcome instanceof Error)) return;
      this.loadFailure ??= outcome;
      worker.kill();
    });
    return worker;
  }

  private dispatch(worker: Worker, frame: Frame<Request>, done: (outcome: Outcome) => void): void {
    worker.send(frame, (answer) => {
      if (this.loadFailure) return done(this.loadFailure);
      if ('death' in answer) return done(handlerDied(this.routine.name, answer.death));
      const { error, log = [] } = answer.message;
      for (const line of log) this.host.log(line);
      done(error === undefined ? answer : this.language.failure(this.routine, error));
    });
  }
}
