/** The lazy, immutable DataFrame. Each method adds to a plan; only an action makes SQL of it and runs that. */

import type { ExecuteOptions, Result } from '../connection/connection.js';
import { formatName, quoteIdentifier } from '../sql/identifiers.js';
import { Actions } from './actions.js';
import { Column, countRows, lit, named } from './column.js';
import { DataFrameError } from './errors.js';
import { GroupedFrame } from './grouped.js';
import { allRows } from './output/results.js';
import { Compilation } from './plan/compilation.js';
import { combine, join, type SetKind } from './plan/joins.js';
import { type Layer, namesOf } from './plan/layer.js';
import { type Operation, PLAN, type Plan, planOf } from './plan/plan.js';
import * as operations from './plan/projections.js';
import { joinTableFunction, type SampleSize, sample, unpivot } from './plan/reshapes.js';
import { tablePlan } from './plan/sources.js';
import { dropNull, fillNull, summarise } from './plan/summaries.js';
import type { Statements } from './statements.js';
import { readName } from './syntax.js';
import { type Flattened, type FlattenOptions, flatten, type TableFunctionCall } from './table-functions.js';
import type * as T from './typing.js';
import type { Input } from './values/literals.js';
import type { Native, Row } from './values/native.js';
import { Writer } from './writer.js';

type Condition<R> = T.ColumnOf<R, boolean | null | T.Ref<string>>;

function wholeNumber(value: number, what: string): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new DataFrameError(`${what} is a whole number from 0, unlike ${value}.`);
}

export class DataFrame<R = Row> extends Actions<R> {
  readonly [PLAN]: Plan;

  constructor(
    protected readonly statements: Statements,
    plan: Plan,
  ) {
    super();
    this[PLAN] = plan;
  }

  /** This DataFrame's own column, which stays apart from another's of the same name in a join. */
  col<const S extends T.Spelling<R>>(name: S): Column<T.Resolved<T.Ref<T.Name<S>>, R>, never, T.Name<S>> {
    return new Column((scope) => scope.column(readName(name), this[PLAN]));
  }

  /** A copy that counts as another DataFrame, for the second side of a self-join. */
  alias(name: string): DataFrame<R> {
    return this.derive((layer) => ({ ...layer, alias: readName(name) }));
  }

  /** `'*'` stands for all of the columns. */
  select<const C extends readonly (T.Selectable<R> | '*')[]>(
    ...columns: C
  ): DataFrame<'*' extends C[number] ? T.With<R, T.Selected<R, Exclude<C[number], '*'>>> : T.Selected<R, C[number]>> {
    return this.derive((layer, compilation) => {
      const expanded = columns.flatMap<string | T.AnyColumn>((item) =>
        item === '*' ? namesOf(layer).map(quoteIdentifier) : item,
      );
      return operations.project(layer, expanded.map(named), compilation);
    });
  }

  filter(condition: Condition<R>): DataFrame<R> {
    if (!(condition instanceof Column)) throw new DataFrameError("A condition is a column, such as col('a').gt(1).");
    return this.derive((layer, compilation) => operations.filter(layer, condition, compilation));
  }

  withColumn<const S extends string, V extends T.ColumnOf<R> | Input>(
    name: S,
    value: V,
  ): DataFrame<T.With<R, T.Assigned<R, Record<S, V>>>> {
    return this.withColumns({ [name]: value } as Record<S, V>);
  }

  /** Adds columns at the end, in place of any of the same names. All are computed from the present ones. */
  withColumns<V extends Readonly<Record<string, T.ColumnOf<R> | Input>>>(
    values: V,
  ): DataFrame<T.With<R, T.Assigned<R, V>>> {
    const columns = Object.entries(values).map(([name, value]) =>
      (value instanceof Column ? value : lit(value)).as(name),
    );
    return this.derive((layer, compilation) => operations.addColumns(layer, columns, compilation));
  }

  drop<const C extends readonly T.Spelling<R>[]>(...names: C): DataFrame<T.Flat<T.Without<R, T.Name<C[number]>>>> {
    return this.derive((layer, compilation) => operations.dropColumns(layer, names.map(readName), compilation));
  }

  rename<const Names extends { readonly [K in T.Spelling<R>]?: string }>(
    names: Names & Record<Exclude<keyof Names, T.Spelling<R>>, never>,
  ): DataFrame<T.Renamed<R, Names>> {
    const renamed = new Map(Object.entries(names).map(([from, to]) => [readName(from), readName(String(to))]));
    return this.derive((layer, compilation) => operations.renameColumns(layer, renamed, compilation));
  }

  /** Keys given by name appear once, and first. Any other name that both sides have gets `_RIGHT` on the right. */
  join<O, const K extends T.Spelling<R> & T.Spelling<O>, How extends T.JoinType = 'inner'>(
    other: DataFrame<O>,
    keys: K | readonly K[],
    how?: How,
  ): DataFrame<T.Joined<R, O, NoInfer<How>, T.Name<K>>>;
  join<O, How extends T.JoinType = 'inner'>(
    other: DataFrame<O>,
    condition: Condition<R & O>,
    how?: How,
  ): DataFrame<T.Joined<R, O, NoInfer<How>>>;
  join<O>(other: DataFrame<O>, on: string | readonly string[] | T.AnyColumn, how: T.JoinType = 'inner'): unknown {
    const condition = on instanceof Column ? on : [on].flat().map(readName);
    return this.deriveWith(other, (layers, compilation) => join(layers, condition, how, compilation));
  }

  crossJoin<O>(other: DataFrame<O>): DataFrame<T.Joined<R, O, 'cross'>> {
    return this.deriveWith(other, (layers, compilation) => join(layers, [], 'cross', compilation));
  }

  /** Adds the rows that a table function returns for each of this DataFrame's. */
  joinTableFunction<O>({ call }: TableFunctionCall<O, T.Key<R>>): DataFrame<T.Joined<R, O, 'inner'>> {
    return this.derive((layer, compilation) => joinTableFunction(layer, call, compilation));
  }

  flatten(input: T.Selectable<R>, options?: FlattenOptions): DataFrame<T.Joined<R, Flattened, 'inner'>> {
    return this.derive((layer, compilation) => joinTableFunction(layer, flatten(input, options).call, compilation));
  }

  groupBy<const K extends readonly T.Selectable<R>[]>(...keys: K): GroupedFrame<R, T.Selected<R, K[number]>> {
    return this.grouped(keys, 'plain');
  }

  rollup<const K extends readonly T.Selectable<R>[]>(
    ...keys: K
  ): GroupedFrame<R, T.Nullable<T.Selected<R, K[number]>>> {
    return this.grouped(keys, 'rollup');
  }

  cube<const K extends readonly T.Selectable<R>[]>(...keys: K): GroupedFrame<R, T.Nullable<T.Selected<R, K[number]>>> {
    return this.grouped(keys, 'cube');
  }

  /** Aggregates all the rows into one. */
  agg<const C extends readonly T.ColumnOf<R>[]>(...aggregates: C): DataFrame<T.Selected<R, C[number]>> {
    return this.derive((layer, compilation) => operations.group(layer, [], 'plain', aggregates, compilation));
  }

  /** Turns columns into rows, each with the column's name in `name` and its value in `value`. */
  unpivot<const V extends string, const N extends string, const C extends T.Spelling<R>>(
    value: V,
    name: N,
    columns: readonly C[],
  ): DataFrame<
    T.With<T.Without<R, T.Name<C>>, Record<T.Name<N>, string> & Record<T.Name<V>, T.Resolved<T.Ref<T.Name<C>>, R>>>
  > {
    const names = [readName(value), readName(name)] as const;
    return this.derive((layer, compilation) => unpivot(layer, names, columns.map(readName), compilation));
  }

  /** Without duplicates. Columns are matched by position. */
  union<O>(other: DataFrame<O>): DataFrame<R> {
    return this.combine(other, { operator: 'union', all: false, byName: false });
  }

  unionAll<O>(other: DataFrame<O>): DataFrame<R> {
    return this.combine(other, { operator: 'union', all: true, byName: false });
  }

  unionByName<O extends Record<keyof R, unknown>>(other: DataFrame<O>): DataFrame<T.United<R, O>> {
    return this.combine(other, { operator: 'union', all: false, byName: true });
  }

  unionAllByName<O extends Record<keyof R, unknown>>(other: DataFrame<O>): DataFrame<T.United<R, O>> {
    return this.combine(other, { operator: 'union', all: true, byName: true });
  }

  intersect<O>(other: DataFrame<O>): DataFrame<R> {
    return this.combine(other, { operator: 'intersect', all: false, byName: false });
  }

  except<O>(other: DataFrame<O>): DataFrame<R> {
    return this.combine(other, { operator: 'except', all: false, byName: false });
  }

  distinct(): DataFrame<R> {
    return this.derive(operations.distinct);
  }

  /** Keeps one row for each value of the keys: the first, if the DataFrame is sorted. */
  dropDuplicates(...keys: readonly T.Spelling<R>[]): DataFrame<R> {
    if (keys.length === 0) return this.distinct();
    return this.derive((layer, compilation) => operations.firstOfEach(layer, keys.map(readName), compilation));
  }

  /** The order lasts until rows are joined, grouped or combined. */
  sort(...keys: readonly T.Selectable<R>[]): DataFrame<R> {
    return this.derive((layer, compilation) => operations.sort(layer, keys.map(named), compilation));
  }

  limit(count: number, offset = 0): DataFrame<R> {
    const [most, skipped] = [wholeNumber(count, 'A limit'), wholeNumber(offset, 'An offset')];
    return this.derive((layer, compilation) => operations.limit(layer, most, skipped, compilation));
  }

  sample(size: SampleSize): DataFrame<R> {
    return this.derive((layer, compilation) => sample(layer, size, compilation));
  }

  /** Drops the rows in which `any` of the columns, or `all` of them, is NULL or NaN. By default, every column counts. */
  dropNull(columns?: readonly T.Spelling<R>[], how: 'any' | 'all' = 'any'): DataFrame<R> {
    return this.derive((layer, compilation) => dropNull(layer, columns?.map(readName), how, compilation));
  }

  /** Puts a value in place of each NULL or NaN of the named columns. */
  fillNull<const V extends { readonly [K in T.Spelling<R>]?: NonNullable<Input> }>(
    values: V & Record<Exclude<keyof V, T.Spelling<R>>, never>,
  ): DataFrame<T.Filled<R, T.Name<T.Key<V>>>> {
    const fills = new Map(Object.entries(values).map(([name, value]) => [readName(name), value as Input]));
    return this.derive((layer, compilation) => fillNull(layer, fills, compilation));
  }

  /** The count, mean, standard deviation, minimum and maximum of numeric and text columns. */
  describe(...columns: readonly T.Spelling<R>[]): DataFrame<{ SUMMARY: string } & Record<string, Native>> {
    return this.derive((layer, compilation) => summarise(layer, columns.map(readName), compilation));
  }

  /** States the type of the rows, where it cannot be inferred. Nothing is converted. */
  typed<U>(): DataFrame<U> {
    return new DataFrame(this.statements, this[PLAN]);
  }

  async count(): Promise<number> {
    const { direct } = this[PLAN];
    if (direct && !direct.isQuery) return (await direct.run({})).rows.count;
    return Number((await this.agg(countRows().as('n')).first())?.N);
  }

  /** The statement that an action would run. */
  async toSql(): Promise<string> {
    const compilation = new Compilation(this.statements, false);
    return this[PLAN].direct?.text() ?? compilation.text(await compilation.layerOf(this[PLAN]));
  }

  /** The statement, and then the warehouse's plan for it. */
  async explain(): Promise<string> {
    const text = await this.toSql();
    const plan = allRows(await this.statements.run(`EXPLAIN USING TEXT ${text}`));
    return [text, '', ...plan.flatMap(Object.values)].join('\n');
  }

  /** Stores the rows in a temporary table, and returns a DataFrame that reads it. */
  async cacheResult(): Promise<DataFrame<R>> {
    const name = await this.statements.inCurrentSchema('TABLE');
    await this.write.create('cacheResult()', `TEMPORARY TABLE ${formatName(name)}`);
    return new DataFrame(this.statements, tablePlan(name));
  }

  get write(): Writer {
    return new Writer(this.statements, this[PLAN]);
  }

  protected async execute(options: ExecuteOptions, limit?: number): Promise<Result> {
    const { direct } = this[PLAN];
    if (direct) return direct.run(options);
    const compilation = new Compilation(this.statements);
    const layer = await compilation.layerOf((limit === undefined ? this : this.limit(limit))[PLAN]);
    return compilation.run(compilation.text(layer), options);
  }

  private derive<Out>(operation: Operation): DataFrame<Out> {
    const plan = planOf(async (compilation) => operation(await compilation.layerOf(this[PLAN]), compilation));
    return new DataFrame(this.statements, plan);
  }

  private deriveWith<O, Out>(
    other: DataFrame<O>,
    operation: (layers: readonly [Layer, Layer], compilation: Compilation) => Layer | Promise<Layer>,
  ): DataFrame<Out> {
    if (other.statements !== this.statements)
      throw new DataFrameError('The two DataFrames belong to different sessions.');
    return this.derive(async (layer, compilation) =>
      operation([layer, await compilation.layerOf(other[PLAN])], compilation),
    );
  }

  private combine<O, Out>(other: DataFrame<O>, kind: SetKind): DataFrame<Out> {
    return this.deriveWith(other, (layers, compilation) => combine(layers, kind, compilation));
  }

  private grouped<Keys>(keys: readonly T.Selectable<R>[], grouping: operations.Grouping): GroupedFrame<R, Keys> {
    return new GroupedFrame((operation) => this.derive(operation), keys.map(named), grouping);
  }
}
