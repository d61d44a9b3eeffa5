/** The grouping of one SELECT: its keys and aggregates, through which later clauses read the rows. */

import { EMPTY, raw, type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidGroupBy, invalidOrderBy, notGrouped, windowRequired } from '../../../errors/binding.js';
import { fail, type Span, type SqlError } from '../../../errors/sql-error.js';
import type { Call, Expr } from '../../../sql/ast/expression.js';
import { numberType } from '../../../types/data-type.js';
import type { AggregateEntry } from '../../functions/entry.js';
import { equalityKey } from '../../values/keys.js';
import { constant, isConstant, type Site, type Typed } from '../../values/typed.js';
import { isCollated } from '../bound.js';
import { aggregateSql, applyAggregate } from '../calls/aggregate-call.js';
import { Lookahead } from '../calls/lookahead.js';
import type { Compilation } from '../compilation.js';
import { columnLabel } from '../expressions/columns.js';
import { columnFingerprint, describeExpr, fingerprint } from '../expressions/fingerprint.js';
import { Layers, type Source, selectFrom } from '../layers.js';
import { type Column, columnValue } from '../relation.js';
import type { Clause, Scope } from '../scope.js';

export interface GroupKey {
  /** What DuckDB groups by. */
  readonly key: Sql;
  readonly output: Typed;
}

const GROUPING_TYPE = numberType(18);

export class Aggregation {
  /** For the calls in keys and in aggregates' arguments. */
  readonly lookahead: Lookahead;
  private readonly inputs: Layers;
  private readonly outputs: Sql[] = [];
  private readonly keys = new Map<string, GroupKey>();
  /** The kinds of node that some key has, which spares fingerprinting all the others. */
  private readonly keyKinds = new Set<Expr['kind']>();
  private readonly calls = new Map<string, Typed>();
  private sets: readonly (readonly GroupKey[])[] | undefined;
  /** The first column read outside any aggregate, which is an error once the SELECT turns out to be grouped. */
  private ungrouped: (() => SqlError) | undefined;
  /** How many aggregate calls have been bound. */
  uses = 0;

  constructor(
    private readonly compilation: Compilation,
    /** There are grouping sets, so any key may be NULL in a row that does not group by it. */
    private readonly hasSets = false,
  ) {
    this.lookahead = new Lookahead(compilation);
    this.inputs = new Layers(compilation);
  }

  get isGrouped(): boolean {
    return this.sets !== undefined || this.uses > 0;
  }

  private output(expression: Sql): Sql {
    const id = this.compilation.column();
    this.outputs.push(sql`${expression} AS ${id}`);
    return id;
  }

  addKey(print: string, value: Typed, site: Site, kind?: Expr['kind']): GroupKey {
    const known = this.keys.get(print);
    if (known) return known;
    // DuckDB would read a constant in GROUP BY as a position.
    const input = value.simple && !isConstant(value) ? value.sql : this.inputs.define(value.sql);
    const compared = equalityKey({ sql: input, type: value.type, nullable: true, simple: true }, site);
    const key = compared === input ? input : this.inputs.define(compared);
    let shown = key === input ? input : sql`${raw(isCollated(value.type) ? 'min' : 'first')}(${input})`;
    if (this.hasSets && key !== input) shown = sql`CASE WHEN grouping(${key}) = 0 THEN ${shown} END`;
    const keepsConstant = isConstant(value) && !this.hasSets;
    const output = keepsConstant ? value : columnValue(this.output(shown), value.type, value.nullable || this.hasSets);
    this.keys.set(print, { key, output });
    if (kind && kind !== 'literal' && kind !== 'column' && kind !== 'position') this.keyKinds.add(kind);
    return { key, output };
  }

  groupBy(sets: readonly (readonly GroupKey[])[]): void {
    this.sets = sets;
  }

  /** The key that the expression repeats, if any. */
  match(expr: Expr, scope: Scope): Typed | undefined {
    return this.keyKinds.has(expr.kind) ? this.keys.get(fingerprint(expr, scope))?.output : undefined;
  }

  read(column: Column, clause: Clause, span: Span): Typed {
    const key = this.keys.size ? this.keys.get(columnFingerprint(column)) : undefined;
    if (key) return key.output;
    this.ungrouped ??= () => {
      const label = columnLabel(column);
      if (clause === 'order by') return invalidOrderBy(label, span);
      return clause === 'select' && this.keys.size ? notGrouped(label, span) : invalidGroupBy(label, span);
    };
    return column.value;
  }

  /** Binds an aggregate call, over only the rows that pass `filter` if there is one. */
  bind(entries: readonly AggregateEntry[], call: Call, scope: Scope, filter?: Typed): Typed {
    this.uses++;
    const inner = scope.with({
      aggregation: undefined,
      windows: undefined,
      lookahead: this.lookahead,
      enclosingCall: call,
      clause: 'select',
    });
    const print = `${fingerprint(call, inner)} ${filter?.sql ?? ''}`;
    const known = this.calls.get(print);
    if (known) return known;
    const site = scope.site(call.span);
    const result = applyAggregate(entries, call, inner, {
      hold: (value) => this.hold(value, scope),
      admit({ over }) {
        if (over === 'required' || over === 'ordered') throw windowRequired(describeExpr(call, scope), call.span);
      },
      run: (name, args, options = {}) => {
        const both =
          filter && options.filter ? sql`${filter} AND (${options.filter})` : (filter?.sql ?? options.filter);
        return this.output(aggregateSql(name, args, both ? { ...options, filter: both } : options, site));
      },
    });
    this.calls.set(print, result);
    return result;
  }

  /** DuckDB would give an aggregate of an outer query's column to that query, so such a column is copied first. */
  private hold(value: Typed, scope: Scope): Typed {
    const isOwn = isConstant(value) || scope.fields.columns.some((column) => column.value === value);
    return this.inputs.hold(isOwn ? value : { ...value, simple: false });
  }

  bindGrouping(call: Call, scope: Scope): Typed {
    this.uses++;
    const keys = call.args.map(
      ({ value }) =>
        this.keys.get(fingerprint(value, scope))?.key ?? fail(invalidGroupBy(describeExpr(value, scope), value.span)),
    );
    if (!this.hasSets || keys.length === 0) return constant(0n, GROUPING_TYPE);
    return columnValue(this.output(stored(sql`grouping(${keys})`, GROUPING_TYPE)), GROUPING_TYPE, false);
  }

  private groupBySql(): Sql {
    const sets = (this.sets ?? []).map((set) => [...new Set(set.map(({ key }) => key))]);
    if (this.hasSets) return sql` GROUP BY GROUPING SETS (${sets.map((set) => sql`(${set})`)})`;
    return sets[0]?.length ? sql` GROUP BY ${sets[0]}` : EMPTY;
  }

  /** One row for each group of the source's rows. Call it once every clause is bound. */
  over(source: Source): Source {
    if (this.ungrouped) throw this.ungrouped();
    const list = this.outputs.length ? this.outputs : raw('count(*)');
    return { from: sql`(${selectFrom(list, this.inputs.over(this.lookahead.over(source)))}${this.groupBySql()})` };
  }
}
