/** The operations on one layer: choosing and computing columns, filtering, sorting, limiting and grouping. */

import type { Expr } from '../../sql/ast/expression.js';
import type { GroupingElement } from '../../sql/ast/query.js';
import { printExpr } from '../../sql/print.js';
import { ASCENDING, binaryNode, buildOperand } from '../column.js';
import { DataFrameError, duplicateColumn } from '../errors.js';
import { callNode, columnNode, span } from '../syntax.js';
import type { AnyColumn } from '../typing.js';
import { literal } from '../values/literals.js';
import type { Compilation } from './compilation.js';
import { type Field, fieldNamed, isComputed, type Layer, orderItems, repeat, visible } from './layer.js';
import { type Built, buildIn, type Scope, scopeOver, type Usage } from './scope.js';

/** A column with no name is called by its text, as in `SUM(TOTAL)`. */
async function defaultName(column: AnyColumn, scope: Scope): Promise<string> {
  return printExpr(await column.build({ ...scope, column: async (name) => columnNode(name) })).toUpperCase();
}

async function buildFields(columns: readonly AnyColumn[], scope: Scope, usage: Usage): Promise<Field[]> {
  const fields: Field[] = [];
  for (const column of columns) {
    const expr = await column.build(scope);
    const last = usage.fields.at(-1);
    const source = last?.expr === expr ? last : undefined;
    const name = column.traits.alias ?? source?.name ?? (await defaultName(column, scope));
    fields.push({ name, expr, sources: source ? [source] : [] });
  }
  return fields;
}

const computeFields = (
  layer: Layer,
  columns: readonly AnyColumn[],
  compilation: Compilation,
): Promise<Built<Field[]>> => buildIn(layer, compilation, (scope, usage) => buildFields(columns, scope, usage));

/** The layer with these fields, and with hidden ones for whatever else it is sorted by. */
export function withFields(layer: Layer, shown: readonly Field[], compilation: Compilation): Layer {
  const names = new Set<string>();
  for (const { name } of shown) {
    if (names.has(name)) throw duplicateColumn(name);
    names.add(name);
  }
  if (shown.length === 0) throw new DataFrameError('A DataFrame needs at least one column.');
  const fields = [...shown];
  const order = layer.order.map((key) => {
    const { expr } = layer.fields.find(({ name }) => name === key.name) as Field;
    const kept = fields.find((field) => field.expr === expr);
    const name = kept?.name ?? compilation.hiddenName();
    if (!kept) fields.push({ name, expr, sources: [], hidden: true });
    return { ...key, name };
  });
  return { ...layer, fields, order };
}

/** `arrange` gets the computed fields and those that the layer had. */
export async function project(
  given: Layer,
  columns: readonly AnyColumn[],
  compilation: Compilation,
  arrange: (computed: Field[], present: Field[]) => Field[] = (computed) => computed,
): Promise<Layer> {
  const { layer, built, usage } = await computeFields(given, columns, compilation);
  const fields = arrange(built, visible(layer));
  const kept = usage.aggregates === 'surely' ? { ...layer, order: [] } : layer;
  return { ...withFields(kept, fields, compilation), closed: usage.aggregates !== undefined };
}

/** A new column goes last, and so does one that replaces another, as in Snowpark. */
export const addColumns = (layer: Layer, columns: readonly AnyColumn[], compilation: Compilation): Promise<Layer> =>
  project(layer, columns, compilation, (computed, present) => {
    const replaced = new Set(computed.map(({ name }) => name));
    return [...present.filter(({ name }) => !replaced.has(name)), ...computed];
  });

export function dropColumns(given: Layer, names: readonly string[], compilation: Compilation): Layer {
  const layer = given.closed ? compilation.settle(given) : given;
  const dropped = names.map((name) => fieldNamed(layer, name));
  return withFields(
    layer,
    visible(layer).filter((field) => !dropped.includes(field)),
    compilation,
  );
}

export function renameColumns(layer: Layer, names: ReadonlyMap<string, string>, compilation: Compilation): Layer {
  for (const name of names.keys()) fieldNamed(layer, name);
  const fields = visible(layer).map((field) => ({ ...repeat(field), name: names.get(field.name) ?? field.name }));
  return withFields(layer, fields, compilation);
}

/** A computed field may be a window's, which must see the rows that the condition removes. */
const open = (layer: Layer, compilation: Compilation): Layer =>
  layer.closed || layer.fields.some(isComputed) ? compilation.settle(layer) : layer;

export async function filter(given: Layer, condition: AnyColumn, compilation: Compilation): Promise<Layer> {
  const { layer, built } = await buildIn(open(given, compilation), compilation, (scope) =>
    buildOperand(condition, scope),
  );
  return { ...layer, where: layer.where ? binaryNode('AND', layer.where, built) : built };
}

export async function sort(given: Layer, keys: readonly AnyColumn[], compilation: Compilation): Promise<Layer> {
  const unsorted = { ...(given.limit ? compilation.settle(given) : given), order: [] };
  const directions = keys.map(({ traits }) => traits.direction ?? ASCENDING);
  const ordered = (layer: Layer, fields: readonly Field[]): Layer => ({
    ...layer,
    order: fields.map(({ name }, i) => ({ name, ...(directions[i] ?? ASCENDING) })),
  });
  const plain = (await peekFields(unsorted, keys, compilation)).flatMap(({ sources }) => sources);
  if (plain.length === keys.length) return ordered(unsorted, plain);
  const { layer, built } = await computeFields(unsorted, keys, compilation);
  const hidden = built.map((field) => ({ ...field, name: compilation.hiddenName(), hidden: true }));
  return ordered({ ...layer, fields: [...visible(layer), ...hidden] }, hidden);
}

/** What the columns would be, only to see which of them are plain fields. */
function peekFields(layer: Layer, columns: readonly AnyColumn[], compilation: Compilation): Promise<Field[]> {
  const { scope, usage } = scopeOver(visible(layer), compilation);
  return buildFields(columns, scope, usage);
}

export function limit(layer: Layer, count: number, offset: number, compilation: Compilation): Layer {
  return { ...(layer.limit ? compilation.settle(layer) : layer), limit: { count, offset }, closed: true };
}

export function distinct(given: Layer, compilation: Compilation): Layer {
  const layer = given.limit ? compilation.settle(given) : given;
  return { ...layer, fields: visible(layer), order: [], distinct: true, closed: true };
}

export function firstOfEach(given: Layer, names: readonly string[], compilation: Compilation): Layer {
  const layer = compilation.settle(given);
  const partitionBy = names.map((name) => fieldNamed(layer, name).expr);
  const orderBy =
    layer.order.length > 0 ? orderItems(layer.order) : partitionBy.map((expr) => ({ expr, descending: false, span }));
  const rank: Expr = { ...callNode('ROW_NUMBER'), over: { partitionBy, orderBy, span } };
  return { ...layer, qualify: binaryNode('=', rank, literal(1)), closed: true };
}

export type Grouping = 'plain' | 'rollup' | 'cube';

function groupingOf(keys: readonly Expr[], grouping: Grouping): GroupingElement[] | undefined {
  if (keys.length === 0) return undefined;
  if (grouping !== 'plain') return [{ kind: grouping, sets: keys.map((key) => [key]) }];
  return keys.map((expr) => ({ kind: 'expr', expr }));
}

export async function group(
  given: Layer,
  keys: readonly AnyColumn[],
  grouping: Grouping,
  aggregates: readonly AnyColumn[],
  compilation: Compilation,
): Promise<Layer> {
  const { layer, built } = await computeFields(given, [...keys, ...aggregates], compilation);
  // GROUP BY would read a number as a position, so a constant key is named by its own.
  const exprs = built.slice(0, keys.length).map(({ expr }, i) => (expr.kind === 'literal' ? literal(i + 1) : expr));
  return {
    ...withFields({ ...layer, order: [] }, built, compilation),
    groupBy: groupingOf(exprs, grouping),
    closed: true,
  };
}
