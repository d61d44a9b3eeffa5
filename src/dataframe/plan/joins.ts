/** The operations on two layers: joins and set operations. */

import type { Expr } from '../../sql/ast/expression.js';
import type { SetOperation, TableExpr } from '../../sql/ast/query.js';
import { printQuery } from '../../sql/print.js';
import { binaryNode, buildOperand, Column } from '../column.js';
import { DataFrameError } from '../errors.js';
import { uniqueNames } from '../output/results.js';
import { callNode, columnNode, span } from '../syntax.js';
import type { AnyColumn, JoinType } from '../typing.js';
import type { Compilation } from './compilation.js';
import {
  type Field,
  fieldNamed,
  type Layer,
  namesOf,
  queryNode,
  queryOf,
  repeat,
  STAR,
  selectNode,
  visible,
} from './layer.js';
import { scopeOver } from './scope.js';

export const qualifiedFields = (layer: Layer, alias: string): Field[] =>
  visible(layer).map((field) => ({ ...repeat(field), expr: columnNode(alias, field.name), joined: true }));

/** A layer as one item of a FROM clause, with its fields qualified. */
export function side(given: Layer, fallback: string, compilation: Compilation): Layer {
  const { from, alias: name = fallback } = compilation.relation(given);
  return {
    from: { ...from, alias: { name, columns: [], span } } as TableExpr,
    fields: qualifiedFields(given, name),
    order: [],
    alias: name,
  };
}

/** Both sides' fields. One of the right side whose name is taken gets a suffix. */
export function beside(left: readonly Field[], right: readonly Field[]): Field[] {
  const taken = new Set(left.map(({ name }) => name));
  const names = uniqueNames([...taken, ...right.map(({ name }) => (taken.has(name) ? `${name}_RIGHT` : name))]);
  return [...left, ...right].map((field, i) => ({ ...field, name: names[i] ?? field.name }));
}

function sharedKey(left: Field, right: Field, how: JoinType): Field {
  if (how === 'full') return { name: left.name, expr: callNode('COALESCE', left.expr, right.expr), sources: [] };
  if (how === 'inner') return { ...left, sources: [...left.sources, ...right.sources] };
  return how === 'right' ? right : left;
}

const JOIN_TYPES: readonly JoinType[] = ['inner', 'left', 'right', 'full', 'cross', 'semi', 'anti'];

/** `on` is a condition, or the names of keys that both sides have, which then appear once. */
export async function join(
  layers: readonly [Layer, Layer],
  on: AnyColumn | readonly string[],
  how: JoinType,
  compilation: Compilation,
): Promise<Layer> {
  if (!JOIN_TYPES.includes(how)) throw new DataFrameError(`'${how}' is no kind of join. Use ${JOIN_TYPES.join(', ')}.`);
  const left = side(layers[0], layers[1].alias === 'L' ? 'L2' : 'L', compilation);
  const alias = layers[1].alias === left.alias ? undefined : layers[1].alias;
  const right = side({ ...layers[1], alias }, left.alias === 'R' ? 'R2' : 'R', compilation);
  const keys = on instanceof Column ? [] : on;
  const pairs = keys.map((name) => [fieldNamed(left, name), fieldNamed(right, name)] as const);
  const conditions: Expr[] = pairs.map(([a, b]) => binaryNode('=', a.expr, b.expr));
  if (on instanceof Column) {
    conditions.push(await buildOperand(on, scopeOver([...left.fields, ...right.fields], compilation).scope));
  }
  if ((how === 'cross') !== (conditions.length === 0)) {
    throw new DataFrameError('A cross join takes no condition, and every other join needs one.');
  }
  const condition = how === 'cross' ? undefined : conditions.reduce((a, b) => binaryNode('AND', a, b));
  if (how === 'semi' || how === 'anti') {
    const exists: Expr = { kind: 'exists', query: queryNode(selectNode([STAR], right.from, condition)), span };
    const where: Expr = how === 'semi' ? exists : { kind: 'unary', operator: 'NOT', operand: exists, span };
    return { from: left.from, fields: left.fields, where, order: [] };
  }
  const others = ({ fields }: Layer): Field[] => fields.filter(({ name }) => !keys.includes(name));
  return {
    from: { kind: 'join', type: how, natural: false, left: left.from, right: right.from, on: condition, span },
    fields: beside([...pairs.map(([a, b]) => sharedKey(a, b, how)), ...others(left)], others(right)),
    order: [],
  };
}

export type SetKind = Pick<SetOperation, 'operator' | 'all' | 'byName'>;

export function combine(layers: readonly [Layer, Layer], kind: SetKind, compilation: Compilation): Layer {
  const [left, right] = [compilation.relation(layers[0]), compilation.relation(layers[1])];
  const names = namesOf(left);
  if (names.length !== right.fields.length) {
    throw new DataFrameError(`One side has ${names.length} columns and the other has ${right.fields.length}.`);
  }
  const matched = kind.byName ? { ...right, fields: names.map((name) => fieldNamed(right, name)) } : right;
  const sides = { left: queryOf(left).body, right: queryOf(matched).body };
  const query = queryNode({ kind: 'setOperation', ...kind, byName: false, ...sides, span });
  const layer = compilation.step(printQuery(query, '  '), names);
  return { ...layer, fields: layer.fields.map((field) => ({ ...field, sources: [fieldNamed(left, field.name)] })) };
}
