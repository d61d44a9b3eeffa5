/** The operations that change a layer's shape in its FROM clause: table functions, pivots and samples. */

import { at } from '../../errors/sql-error.js';
import type { Call } from '../../sql/ast/expression.js';
import type { TableExpr } from '../../sql/ast/query.js';
import { printQuery } from '../../sql/print.js';
import { Column } from '../column.js';
import { DataFrameError } from '../errors.js';
import { castNode, columnNode, identifier, span } from '../syntax.js';
import type { AnyColumn } from '../typing.js';
import { type Input, literal, numberNode, operandLiteral } from '../values/literals.js';
import type { Compilation } from './compilation.js';
import { beside, side } from './joins.js';
import { type Field, fieldNamed, type Layer, queryNode, STAR, selectItem, selectNode } from './layer.js';
import { project } from './projections.js';
import { type Scope, scopeOver } from './scope.js';

const FUNCTION_ALIAS = 'TF';

export interface TableCall {
  build(scope: Scope): Promise<Call>;
  /** The types that some of its columns are cast to. */
  readonly casts?: Readonly<Record<string, string>>;
}

const selectAll = (from: TableExpr, qualifier: string[] = []): string =>
  printQuery(queryNode(selectNode([{ ...STAR, qualifier }], from)), '  ');

/** A layer over a FROM clause whose columns only the warehouse knows. */
const described = async (from: TableExpr, compilation: Compilation): Promise<Layer> =>
  compilation.step(selectAll(from), await compilation.describeNames(selectAll(from)));

export async function tableFunction({ build }: TableCall, compilation: Compilation): Promise<Layer> {
  return described({ kind: 'tableFunction', call: await build(scopeOver([], compilation).scope), span }, compilation);
}

export async function joinTableFunction(
  given: Layer,
  { build, casts = {} }: TableCall,
  compilation: Compilation,
): Promise<Layer> {
  const left = side(given, 'L', compilation);
  const call = await build(scopeOver(left.fields, compilation).scope);
  const right: TableExpr = { kind: 'tableFunction', call, alias: { name: FUNCTION_ALIAS, columns: [], span }, span };
  const from: TableExpr = { kind: 'join', type: 'inner', natural: false, left: left.from, right, span };
  const names = await compilation.describeNames(selectAll(from, [FUNCTION_ALIAS]));
  const added = names.map((name): Field => {
    const [expr, type] = [columnNode(FUNCTION_ALIAS, name), casts[name]];
    return { name, expr: type ? castNode(expr, type) : expr, sources: [] };
  });
  return { from, fields: beside(left.fields, added), order: [] };
}

export interface PivotSpec {
  readonly keys: readonly AnyColumn[];
  readonly column: AnyColumn;
  /** Without them, every value that the column has, in order. */
  readonly values: readonly Input[] | undefined;
  readonly aggregate: AnyColumn;
}

const PIVOTED = '_PIVOTED';
const MEASURED = '_MEASURED';

export async function pivot(given: Layer, spec: PivotSpec, compilation: Compilation): Promise<Layer> {
  const callIn = async (scope: Scope): Promise<Call> => {
    const call = await spec.aggregate.build(scope);
    if (call.kind === 'call' && call.args.length === 1) return call;
    throw new DataFrameError('A pivot takes one aggregate of one column, such as sum("amount").');
  };
  const measure = new Column(async (scope) => {
    const { value } = at((await callIn({ ...scope, aggregates: () => undefined })).args, 0);
    return value.kind === 'star' ? literal(1) : value;
  });
  // PIVOT groups by every other column, and reads only plain ones.
  const chosen = [...spec.keys, spec.column.as(PIVOTED), measure.as(MEASURED)];
  const source = compilation.relation(await project(given, chosen, compilation));
  const call = await callIn(scopeOver(given.fields, compilation).scope);
  const from: TableExpr = {
    kind: 'pivot',
    source: source.from,
    aggregate: { ...call, args: [{ value: columnNode(MEASURED) }] },
    column: identifier(PIVOTED),
    values: spec.values
      ? { kind: 'list', items: spec.values.map((value) => selectItem(operandLiteral(value))) }
      : { kind: 'any', orderBy: [{ expr: columnNode(PIVOTED), descending: false, span }] },
    span,
  };
  return described(from, compilation);
}

export function unpivot(
  given: Layer,
  [value, name]: readonly [string, string],
  names: readonly string[],
  compilation: Compilation,
): Promise<Layer> {
  const source = compilation.relation(given);
  const columns = names.map((column) => ({ column: identifier(fieldNamed(source, column).name) }));
  const named = { valueColumn: identifier(value), nameColumn: identifier(name) };
  return described({ kind: 'unpivot', source: source.from, includeNulls: false, ...named, columns, span }, compilation);
}

export type SampleSize = { readonly fraction: number; readonly seed?: number } | { readonly rows: number };

export function sample(given: Layer, size: SampleSize, compilation: Compilation): Layer {
  const source = compilation.relation(given);
  if ('fraction' in size && !(size.fraction >= 0 && size.fraction <= 1)) {
    throw new DataFrameError(`A fraction lies between 0 and 1, unlike ${size.fraction}.`);
  }
  const amount =
    'rows' in size
      ? ({ unit: 'rows', size: literal(size.rows) } as const)
      : ({ unit: 'percent', size: numberNode(String(Number((size.fraction * 100).toFixed(12)))) } as const);
  const seed = 'seed' in size && size.seed !== undefined ? literal(size.seed) : undefined;
  return { ...source, from: { kind: 'sample', source: source.from, method: 'row', ...amount, seed, span } };
}
