/** Compiles and computes in one frame: supplies the compiler's Environment, and runs what it produces. */

import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Routine, Table } from '../catalog/objects.js';
import { tableName } from '../catalog/physical.js';
import type { Resolver } from '../catalog/resolver.js';
import { Compilation } from '../compiler/binder/compilation.js';
import { bindExpr } from '../compiler/binder/expressions/expression.js';
import { compileQuery } from '../compiler/binder/queries/query.js';
import { Scope } from '../compiler/binder/scope.js';
import type { Environment, StoredResult } from '../compiler/environment.js';
import { cast } from '../compiler/values/cast.js';
import { outward } from '../compiler/values/temporal/intervals.js';
import { isConstant, type Typed } from '../compiler/values/typed.js';
import { CONSOLE_CLIENT } from '../connection/inspection.js';
import { eachRow, type Rows, rowsOf } from '../connection/rows.js';
import type { Attachments, QueryOptions } from '../engine/engine.js';
import type { Gather } from '../engine/raw-batch.js';
import { type Sql, sql } from '../engine/sql.js';
import { notInitialized } from '../errors/pipelines.js';
import { inSecureObject, mayQuoteData } from '../errors/policies.js';
import { invalidPipeReference } from '../errors/session.js';
import { fail, SqlError, unsupported } from '../errors/sql-error.js';
import { afterEvents } from '../files/loads.js';
import type { Workbench } from '../files/scan.js';
import { availablePackages } from '../handlers/python/offers.js';
import type { Expr } from '../sql/ast/expression.js';
import type { Query } from '../sql/ast/query.js';
import { type DataType, NULL_TYPE } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import type { TypedValue, Value } from '../types/value.js';
import { FrameFacts } from './facts.js';
import { type Frame, resolverOf } from './frame.js';
import { FrameActivity, storedResult } from './history/activity.js';
import type { QueryRecord } from './history/query-log.js';
import { FramePipelines } from './pipelines/frame-pipelines.js';
import { parametersFor, type Request } from './request.js';
import { functionCall, functionQueue } from './routines/runners.js';
import type { Evaluator, Lookups, Outcome } from './run.js';
import { copiesLargeTable, readHead } from './streaming.js';
import type { Consumption } from './transactions/offsets.js';

/** Abandons a compilation until some work is done. */
class Preparation {
  constructor(readonly work: (bench: Workbench) => Promise<unknown>) {}
}

const cannotPrepare = (): never => fail(unsupported('a query here whose compilation depends on data'));

/** A statement may be described before its values are bound. */
const UNBOUND: TypedValue = { type: NULL_TYPE, value: null };

/** Whoever wants fewer rows than this wants a sample. A larger number is only a guard on memory. */
const PREVIEW_ROWS = 1_000_000;

export class FrameEvaluator implements Evaluator {
  /** The tables that have been compiled into queries here. */
  readonly scanned: Table[] = [];
  readonly streamsRead = new Map<number, Consumption>();
  /** The ids of the tables and streams that have needed work before a query could be compiled. */
  readonly prepared = new Set<number>();
  private attachments: Attachments | undefined;
  private readonly cleanUps: (() => void)[] = [];
  private delay = 0;
  private concealsValues = false;
  private concealsCounts = false;

  constructor(
    readonly frame: Frame,
    readonly request: Request,
    /** The statement on whose behalf the work is done. */
    readonly record: QueryRecord,
    readonly signal: AbortSignal,
    private readonly fixedResolver?: Resolver,
  ) {}

  get resolver(): Resolver {
    return this.fixedResolver ?? resolverOf(this.frame);
  }

  get env(): Environment {
    return this.environment();
  }

  get parameters(): SessionParameters {
    return parametersFor(this.frame, this.request);
  }

  get describeOnly(): boolean {
    return this.request.describeOnly ?? false;
  }

  async compile<T>(build: (env: Environment) => T, lookups?: Lookups): Promise<T> {
    // Compiling again asks for the same work in the same order, though the text of its queries may differ.
    const done: unknown[] = [];
    for (;;) {
      let asked = 0;
      const prepare = <R>(work: (bench: Workbench) => Promise<R>): R => {
        if (asked < done.length) return done[asked++] as R;
        throw new Preparation(work);
      };
      try {
        return build(this.environment(lookups, prepare));
      } catch (thrown) {
        if (!(thrown instanceof Preparation)) throw thrown;
        done.push(await thrown.work(this));
      }
    }
  }

  scratchPath(): string {
    const path = this.frame.session.services.files.scratchPath();
    this.onRelease(() => rmSync(path, { force: true, recursive: true }));
    return path;
  }

  query(query: Sql, types: readonly DataType[], gather?: Gather): Promise<Rows> {
    const { signal, record } = this;
    const onProfile: QueryOptions['onProfile'] = this.isProfiled
      ? (operators) => Object.assign(record, { operators })
      : undefined;
    return this.awaited(this.frame.session.services.engine.query(query, types, signal, { gather, onProfile }));
  }

  private get isProfiled(): boolean {
    const { frame, record } = this;
    return frame.session.client.startsWith(CONSOLE_CLIENT) && !this.concealsCounts && record.type === 'SELECT';
  }

  private async awaited(query: Promise<Rows>): Promise<Rows> {
    const rows = await query.catch((error) => fail(this.disclosed(error)));
    await this.pause();
    return rows;
  }

  /** Waits as long as the query asked to. */
  private async pause(): Promise<void> {
    const { delay, signal } = this;
    this.delay = 0;
    if (delay > 0) await sleep(delay, undefined, { signal }).catch(() => fail(signal.reason));
  }

  async select(query: Query, lookups?: Lookups, mayStream = false): Promise<Outcome> {
    const { engine, catalog } = this.frame.session.services;
    const isPreview = (this.request.wanted?.(1) ?? Infinity) < PREVIEW_ROWS;
    const compiled = await this.compile((env) => compileQuery(query, env, isPreview), lookups);
    const columns = compiled.columns.map(({ name, type, nullable }) => ({ name, type, nullable }));
    const known = this.describeOnly
      ? []
      : compiled.constantRows?.map((row) => row.map((cell) => cell.constant ?? null));
    const types = columns.map(({ type }) => type);
    const wanted = mayStream && !known ? this.request.wanted?.(columns.length) : undefined;
    if (wanted !== undefined && Number.isSafeInteger(wanted) && wanted >= 0) {
      // One bounded query starts sooner than a stream.
      const rows = await this.query(sql`FROM (${compiled.sql}) LIMIT ${BigInt(wanted + 1)}`, types);
      return { statementType: 'select', columns, rows, isCut: rows.count > wanted };
    }
    if (mayStream && !known) {
      const batches = engine.stream(compiled.sql, types, this.signal);
      const head = await readHead(batches, columns.length);
      if (!head.more) await this.pause();
      return { statementType: 'select', columns, ...head };
    }
    if (known) return { statementType: 'select', columns, rows: rowsOf(known, columns.length) };
    const rows = await (copiesLargeTable(compiled.sql, this.scanned, catalog) && !this.isProfiled
      ? this.awaited(engine.spool(engine.stream(compiled.sql, types, this.signal), types))
      : this.query(compiled.sql, types, engine.spool));
    return { statementType: 'select', columns, rows };
  }

  async evaluate(
    exprs: readonly Expr[],
    lookups?: Lookups,
    types: readonly (DataType | undefined)[] = [],
  ): Promise<TypedValue[]> {
    const bound = await this.compile((env) => {
      const scope = Scope.root(new Compilation(env));
      return exprs.map((expr, i) => {
        const [value, type] = [bindExpr(expr, scope), types[i]];
        return type ? cast(value, type, { env, span: expr.span }) : value;
      });
    }, lookups);
    const values = await this.compute(bound);
    return bound.map(({ type }, i) => ({ type: outward(type), value: values[i] ?? null }));
  }

  async compute(values: readonly Typed[]): Promise<Value[]> {
    if (values.every(isConstant)) return values.map(({ constant }) => constant);
    const types = values.map(({ type }) => type);
    const [row = []] = eachRow(await this.query(sql`SELECT ${values}`, types));
    return row;
  }

  /** An error as the user may see it. A value that it quotes could be a secure object's. */
  disclosed<E>(error: E): E | SqlError {
    return this.concealsValues && error instanceof SqlError && mayQuoteData(error) ? inSecureObject(error) : error;
  }

  /** Frees the callbacks and relations of everything compiled here. */
  release(): void {
    this.attachments?.release();
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
  }

  onRelease(cleanUp: () => void): void {
    this.cleanUps.push(cleanUp);
  }

  /** The time that CURRENT_TIMESTAMP reports. */
  protected get now(): number {
    return this.frame.session.services.clock.now();
  }

  protected procedureResult(_routine: Routine, _args: readonly Typed[]): Promise<StoredResult> {
    throw unsupported('a stored procedure in the FROM clause of a Scripting expression');
  }

  attached(): Attachments {
    this.attachments ??= this.frame.session.services.engine.attach(this.signal);
    return this.attachments;
  }

  private environment(lookups?: Lookups, prepare: Environment['prepare'] = cannotPrepare): Environment {
    const { frame, request, resolver } = this;
    const env: Environment = {
      session: new FrameFacts(frame, resolver, request.text, this.now),
      activity: new FrameActivity(frame, resolver, this.record.id, (milliseconds) => {
        this.delay += milliseconds;
      }),
      pipelines: new FramePipelines(this, () => env),
      parameters: this.parameters,
      resolver: lookups?.resolver ?? request.lookups?.resolver ?? resolver,
      bind:
        lookups?.bind ??
        request.lookups?.bind ??
        ((name) => request.binds?.[name] ?? (request.describeOnly ? UNBOUND : undefined)),
      simulated: lookups?.simulated,
      concealCounts: () => {
        this.concealsCounts = true;
      },
      concealValues: () => {
        this.concealsValues = true;
      },
      local: lookups?.local ?? request.lookups?.local ?? (() => undefined),
      scan: (table) => {
        if (table.dynamic && table.dynamic.dataTime === undefined) throw notInitialized(table.name);
        this.scanned.push(table);
        return frame.scope.current?.changesTo(table)?.scan() ?? tableName(table);
      },
      scanAt(table, moment, span) {
        const commit = env.pipelines.commitAt([table], moment, span);
        return env.pipelines.rows(table, 'last', { from: commit, to: commit });
      },
      loads: (table) =>
        afterEvents(
          frame.session.services.commits.loads.of(table.id),
          frame.scope.current?.changesTo(table)?.loads ?? [],
        ),
      relation: ({ columns, rows }) =>
        this.attached().relation(
          columns.map(({ type }) => type),
          rows,
        ),
      storedResult: (queryId, span) => storedResult(frame, queryId, span),
      pipedResult: (position, span) =>
        (position > 0 ? request.piped?.at(-position) : undefined) ?? fail(invalidPipeReference(position, span)),
      files: frame.session.services.files,
      prepare,
      prefetch: (query, types) => prepare(async (bench) => [...eachRow(await bench.query(query, types))]),
      callback: (call) => this.attached().callback(call),
      callHandler: (routine, args, constants) => functionCall(routine, args, env, this, constants),
      queueHandler: (routine) => functionQueue(routine, this),
      procedureResult: (routine, args) => prepare(() => this.procedureResult(routine, args)),
      packages: (names) => prepare(() => availablePackages(names)),
    };
    return env;
  }
}
