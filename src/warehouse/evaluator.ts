/** Compiles and computes in one frame: supplies the compiler's Environment, and runs what it produces. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Table } from '../catalog/objects.js';
import { tableName } from '../catalog/physical.js';
import type { Resolver } from '../catalog/resolver.js';
import { Compilation } from '../compiler/binder/compilation.js';
import { bindExpr } from '../compiler/binder/expression.js';
import { compileQuery } from '../compiler/binder/query.js';
import { Scope } from '../compiler/binder/scope.js';
import type { Environment } from '../compiler/environment.js';
import { cast } from '../compiler/values/cast.js';
import { isConstant, type Typed } from '../compiler/values/typed.js';
import { eachRow, type Rows, rowsOf } from '../connection/rows.js';
import type { Attachments } from '../engine/engine.js';
import { type Sql, sql } from '../engine/sql.js';
import { invalidPipeReference } from '../errors/session.js';
import { fail, unsupported } from '../errors/sql-error.js';
import type { Expr } from '../sql/ast/expression.js';
import type { Query } from '../sql/ast/query.js';
import { type DataType, NULL_TYPE } from '../types/data-type.js';
import type { SessionParameters } from '../types/parameters.js';
import type { TypedValue, Value } from '../types/value.js';
import { FrameFacts } from './facts.js';
import { type Frame, resolverOf } from './frame.js';
import { FrameActivity, storedResult } from './history/activity.js';
import type { QueryRecord } from './history/query-log.js';
import { parametersFor, type Request } from './request.js';
import { functionCall } from './routines/runners.js';
import type { Evaluator, Lookups, Outcome } from './run.js';
import { scanAt } from './transactions/time-travel.js';

/** Abandons a compilation until a query has run. */
class Prefetch {
  constructor(
    readonly query: Sql,
    readonly types: readonly DataType[],
  ) {}
}

/** A statement may be described before its values are bound. */
const UNBOUND: TypedValue = { type: NULL_TYPE, value: null };

export class FrameEvaluator implements Evaluator {
  /** The tables that have been compiled into queries here. */
  readonly scanned: Table[] = [];
  private attachments: Attachments | undefined;
  private readonly cleanUps: (() => void)[] = [];
  private delay = 0;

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
    // Compiling again asks for the same queries in the same order, though their text may differ.
    const fetched: Value[][][] = [];
    for (;;) {
      let asked = 0;
      const prefetch: Environment['prefetch'] = (query, types) => {
        const rows = fetched[asked++];
        if (rows) return rows;
        throw new Prefetch(query, types);
      };
      try {
        return build(this.environment(lookups, prefetch));
      } catch (thrown) {
        if (!(thrown instanceof Prefetch)) throw thrown;
        fetched.push([...eachRow(await this.query(thrown.query, thrown.types))]);
      }
    }
  }

  async query(query: Sql, types: readonly DataType[]): Promise<Rows> {
    const { signal } = this;
    const rows = await this.frame.session.services.engine.query(query, types, signal);
    const { delay } = this;
    this.delay = 0;
    if (delay > 0) await sleep(delay, undefined, { signal }).catch(() => fail(signal.reason));
    return rows;
  }

  async select(query: Query, lookups?: Lookups): Promise<Outcome> {
    const compiled = await this.compile((env) => compileQuery(query, env), lookups);
    const columns = compiled.columns.map(({ name, type, nullable }) => ({ name, type, nullable }));
    const known = this.describeOnly
      ? []
      : compiled.constantRows?.map((row) => row.map((cell) => cell.constant ?? null));
    const types = columns.map(({ type }) => type);
    const rows = known ? rowsOf(known, columns.length) : await this.query(compiled.sql, types);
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
    return bound.map(({ type }, i) => ({ type, value: values[i] ?? null }));
  }

  async compute(values: readonly Typed[]): Promise<Value[]> {
    if (values.every(isConstant)) return values.map(({ constant }) => constant);
    const types = values.map(({ type }) => type);
    const [row = []] = eachRow(await this.query(sql`SELECT ${values}`, types));
    return row;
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

  attached(): Attachments {
    this.attachments ??= this.frame.session.services.engine.attach(this.signal);
    return this.attachments;
  }

  private environment(lookups?: Lookups, prefetch?: Environment['prefetch']): Environment {
    const { frame, request, resolver } = this;
    const env: Environment = {
      session: new FrameFacts(frame, resolver, request.text, this.now),
      activity: new FrameActivity(frame, resolver, this.record.id, (milliseconds) => {
        this.delay += milliseconds;
      }),
      parameters: this.parameters,
      resolver: lookups?.resolver ?? request.lookups?.resolver ?? resolver,
      bind:
        lookups?.bind ??
        request.lookups?.bind ??
        ((name) => request.binds?.[name] ?? (request.describeOnly ? UNBOUND : undefined)),
      local: lookups?.local ?? request.lookups?.local ?? (() => undefined),
      scan: (table) => {
        this.scanned.push(table);
        return frame.scope.current?.changesTo(table)?.scan() ?? tableName(table);
      },
      scanAt: (table, moment, span) => scanAt(frame.session.services, table, moment, { env, span }),
      relation: ({ columns, rows }) =>
        this.attached().relation(
          columns.map(({ type }) => type),
          rows,
        ),
      storedResult: (queryId, span) => storedResult(frame, queryId, span),
      pipedResult: (position, span) =>
        (position > 0 ? request.piped?.at(-position) : undefined) ?? fail(invalidPipeReference(position, span)),
      prefetch: prefetch ?? (() => fail(unsupported('a query here whose compilation depends on data'))),
      callback: (call) => this.attached().callback(call),
      callHandler: (routine, args) => functionCall(routine, args, env, this),
    };
    return env;
  }
}
