/** The workers that run one routine for one statement. */

import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { type Routine, resultFields, textProperty } from '../catalog/objects.js';
import type { RawColumn } from '../engine/raw-column.js';
import { asSqlError } from '../errors/engine.js';
import { handlerDied } from '../errors/handlers.js';
import { fail, type SqlError } from '../errors/sql-error.js';
import { type DataType, isSemiStructured } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import type { Variant } from '../types/variant/index.js';
import { checkLengths, incoming, narrowed, storedDocuments } from './columns.js';
import type { Frame } from './frames.js';
import type { Ask, CallRequest, Failure, LoadRequest, Reply, Request, Response, Shape } from './messages.js';
import type { Route } from './network/gate.js';
import type { WorkerPool } from './pool.js';
import type { Launch } from './sandbox.js';
import type { Worker } from './worker.js';

/** What differs between Python and JavaScript on the warehouse's side. */
export interface Language {
  /** Whether CREATE runs the routine's code, to find its faults. */
  readonly loadsAtCreation: boolean;
  /** Refuses a declaration that the language cannot honour. */
  check(routine: Routine): void;
  /** Finds or installs whatever the routine needs. */
  prepare(routine: Routine, host: HandlerHost): Promise<Launch>;
  failure(routine: Routine, failure: Failure): SqlError;
  /** A column of arguments as the worker reads it, if that differs from its storage. */
  writeColumn?(column: RawColumn, type: DataType, parameters: SessionParameters): RawColumn;
  /** The reverse, for results that have yet to be checked. */
  readColumn?(column: RawColumn, type: DataType): RawColumn;
  readDocument(text: string): Variant;
}

/** What the calling statement supplies. */
export interface HandlerHost {
  readonly pool: WorkerPool;
  readonly parameters: SessionParameters;
  readonly route: Route;
  /** A folder that holds the routine's IMPORTS, if it has any. */
  imports(): Promise<string | undefined>;
  /** Changes when an imported file is overwritten, which is how `snow snowpark deploy` updates a routine. */
  readonly importsVersion: string;
  /** A returned document as its type stores it. The members of a structured type are converted, or refused. */
  store(document: Variant, type: DataType): string | null;
  log(line: string): void;
  /** Counts the time that a worker took over a request. */
  spent(milliseconds: number): void;
  respond(ask: Ask, columns: readonly RawColumn[]): Promise<Frame<Response>>;
}

export type Outcome = Frame<Reply> | Error;

const MAX_WORKERS = Math.min(availableParallelism(), 4);
/** Until a handler's speed is known, fewer rows are not worth another process. */
export const ROWS_PER_WORKER = 512;
/** Spinning would take a core from the workers. */
const NAP_MILLISECONDS = 0.01;
/** While the workers have more to go on with, a late start costs nothing. */
const LONG_NAP_MILLISECONDS = 0.3;

const napping = new Int32Array(new SharedArrayBuffer(4));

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
  const { name, body, parameters, properties } = routine;
  const content = {
    name,
    body,
    parameters,
    handler: textProperty(routine, 'HANDLER') ?? '',
    shape: shapeOf(routine),
    returns: resultFields(routine),
    returnsTable: routine.returns.kind === 'table',
    hasNetwork: properties.EXTERNAL_ACCESS_INTEGRATIONS !== undefined,
  };
  const key = createHash('sha256')
    .update(JSON.stringify([routine.parent, content]))
    .digest('base64url');
  loadRequests.set(routine, { op: 'load', key, ...content });
  return loadRequest(routine);
}

export class Crew {
  private readonly key: string;
  private readonly workers: Worker[] = [];
  private preparing: Promise<void> | undefined;
  private loadFailure: Error | undefined;
  private isReleased = false;

  constructor(
    readonly routine: Routine,
    private readonly language: Language,
    readonly host: HandlerHost,
  ) {
    host.pool.admit(routine);
    this.key = loadRequest(routine).key;
  }

  /** How many workers it may use now. */
  get size(): number {
    return this.host.pool.isBusy ? Math.max(this.workers.length, 1) : MAX_WORKERS;
  }

  callRequest(length: number): CallRequest {
    return { op: 'call', key: this.key, length, timezone: this.host.parameters.TIMEZONE };
  }

  /** Sends a request to the nth worker, which is started and given the routine's code if need be. */
  send(index: number, frame: Frame<Request>, done: (outcome: Outcome) => void): void {
    if (this.isReleased) return;
    const known = this.host.pool.launches.get(this.routine);
    const launch = known?.version === this.host.importsVersion ? known.launch : undefined;
    if (launch) this.dispatch(this.worker(index, launch), frame, done);
    else
      this.prepare()
        .then(() => this.send(index, frame, done))
        .catch(done);
  }

  request(frame: Frame<Request>): Promise<Frame<Reply>> {
    return new Promise((resolve, reject) => {
      this.send(0, frame, (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome)));
    });
  }

  /** Runs the routine's code, as CREATE does to find its faults. */
  async load(): Promise<void> {
    await this.request({ message: loadRequest(this.routine), columns: [] });
  }

  outgoing(column: RawColumn, type: DataType): RawColumn {
    if (type.kind === 'number' && column.width === 16) return narrowed(column);
    return this.language.writeColumn?.(column, type, this.host.parameters) ?? column;
  }

  /** A worker's results in their storage type. */
  incoming(sent: RawColumn | undefined, type: DataType, length: number): RawColumn {
    const column = (sent && incoming(this.language.readColumn?.(sent, type) ?? sent, type, length)) ?? this.malformed();
    checkLengths(column, type);
    return isSemiStructured(type)
      ? storedDocuments(column, type, (text) => this.host.store(this.language.readDocument(text), type))
      : column;
  }

  malformed(): never {
    return fail(handlerDied(this.routine.name, 'sent malformed results.'));
  }

  /** Takes in replies without the event loop, for at most so long, and says whether they were enough. */
  wait(isDone: () => boolean, milliseconds: number, hasMoreWork = false): boolean {
    if (isDone()) return true;
    const nap = hasMoreWork ? LONG_NAP_MILLISECONDS : NAP_MILLISECONDS;
    for (const deadline = performance.now() + milliseconds; ; ) {
      for (const worker of this.workers) if (worker?.backlog) worker.poll();
      if (isDone()) return true;
      const left = deadline - performance.now();
      if (left <= 0) return false;
      Atomics.wait(napping, 0, 0, Math.min(nap, left));
    }
  }

  /** A worker that is still busy is ended. */
  release(): void {
    this.isReleased = true;
    for (const worker of this.workers.splice(0)) if (worker) this.host.pool.giveBack(worker);
  }

  private prepare(): Promise<void> {
    const { pool } = this.host;
    this.preparing ??= this.language.prepare(this.routine, this.host).then((launch) => {
      pool.launches.set(this.routine, { version: this.host.importsVersion, launch });
    });
    return this.preparing;
  }

  /** A routine that has secrets or a network shares its process with no other, even of its owner. */
  private lease(launch: Launch): Worker {
    const { owner, properties } = this.routine;
    const access = [properties.EXTERNAL_ACCESS_INTEGRATIONS, properties.SECRETS];
    const worker = this.host.pool.lease(launch, access.some(Boolean) ? `${owner} ${this.key} ${access}` : `${owner}`);
    worker.gate?.reroute(this.host.route);
    return worker;
  }

  private worker(index: number, launch: Launch): Worker {
    const worker = this.workers[index] ?? this.lease(launch);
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
    const sentAt = performance.now();
    worker.send(frame, (answer) => {
      if (this.loadFailure) return done(this.loadFailure);
      if ('death' in answer) return done(handlerDied(this.routine.name, answer.death));
      const { ask, error, log = [] } = answer.message;
      if (ask) return void this.respond(worker, ask, answer.columns);
      this.host.spent(performance.now() - sentAt);
      for (const line of log) this.host.log(String(line));
      done(error ? this.language.failure(this.routine, error) : answer);
    });
  }

  private async respond(worker: Worker, ask: Ask, columns: readonly RawColumn[]): Promise<void> {
    try {
      worker.respond(await this.host.respond(ask, columns));
    } catch (cause) {
      const { message, code, sqlState } = asSqlError(cause);
      worker.respond({ message: { op: 'response', error: { message, code, sqlState } }, columns: [] });
    }
  }
}
