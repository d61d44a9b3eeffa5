/** The operations that depend on the types of a layer's columns: handling NULL and NaN, and describing. */

import type { Expr } from '../../sql/ast/expression.js';
import type { QueryBody } from '../../sql/ast/query.js';
import { printQuery } from '../../sql/print.js';
import { type DataType, isNumeric } from '../../types/data-type.js';
import { binaryNode } from '../column.js';
import { DataFrameError } from '../errors.js';
import { callNode, castNode, span, textNode } from '../syntax.js';
import { type Input, literal, numberNode, operandLiteral } from '../values/literals.js';
import type { Compilation } from './compilation.js';
import {
  type Field,
  fieldNamed,
  type Layer,
  namesOf,
  queryNode,
  queryOf,
  selectItem,
  selectNode,
  visible,
} from './layer.js';

import { withFields } from './projections.js';

async function typesOf(layer: Layer, compilation: Compilation): Promise<Map<string, DataType>> {
  const columns = await compilation.describe(printQuery(queryOf(layer)));
  return new Map(columns.map(({ name, type }) => [name, type]));
}

const nanAsNull = ({ expr }: Field, type: DataType | undefined): Expr =>
  type?.kind === 'float' ? callNode('NULLIF', expr, literal(Number.NaN)) : expr;

export async function dropNull(
  given: Layer,
  names: readonly string[] | undefined,
  how: 'any' | 'all',
  compilation: Compilation,
): Promise<Layer> {
  const layer = compilation.settle(given);
  const types = await typesOf(layer, compilation);
  const [first, ...others] = (names ?? namesOf(layer)).map(
    (name): Expr => ({
      kind: 'isNull',
      operand: nanAsNull(fieldNamed(layer, name), types.get(name)),
      negated: true,
      span,
    }),
  );
  return { ...layer, where: first && others.reduce((a, b) => binaryNode(how === 'any' ? 'AND' : 'OR', a, b), first) };
}

/** Of the column's own type, so that filling it changes neither that nor its other values. */
function filler(value: Input, type: DataType | undefined): Expr {
  if (type?.kind === 'variant') return castNode(literal(value), 'VARIANT');
  if (type?.kind === 'text' && typeof value !== 'string') return castNode(literal(value), 'VARCHAR');
  return type?.kind === 'number' && Number.isFinite(value) ? numberNode(String(value)) : operandLiteral(value);
}

export async function fillNull(
  given: Layer,
  fills: ReadonlyMap<string, Input>,
  compilation: Compilation,
): Promise<Layer> {
  const layer = compilation.settle(given);
  const types = await typesOf(layer, compilation);
  const filled = [...fills].map(([name, value]): Field => {
    const type = types.get(name);
    return {
      name,
      expr: callNode('COALESCE', nanAsNull(fieldNamed(layer, name), type), filler(value, type)),
      sources: [],
    };
  });
  return withFields(
    layer,
    visible(layer).map((field) => filled.find(({ name }) => name === field.name) ?? field),
    compilation,
  );
}

const STATISTICS = { count: 'COUNT', mean: 'AVG', stddev: 'STDDEV', min: 'MIN', max: 'MAX' };

function statistic(name: string, { expr }: Field, isText: boolean): Expr {
  if (!isText) return castNode(callNode(name, expr), 'FLOAT');
  return castNode(name === 'AVG' || name === 'STDDEV' ? literal(null) : callNode(name, expr), 'VARCHAR');
}

export async function summarise(given: Layer, names: readonly string[], compilation: Compilation): Promise<Layer> {
  const layer = compilation.relation(given);
  const types = await typesOf(layer, compilation);
  const chosen = names.length > 0 ? names.map((name) => fieldNamed(layer, name)) : layer.fields;
  const described = chosen.flatMap((field) => {
    const type = types.get(field.name);
    return type && (type.kind === 'text' || isNumeric(type)) ? [{ field, isText: type.kind === 'text' }] : [];
  });
  if (described.length === 0) throw new DataFrameError('There is no numeric or text column to describe.');
  const [position, columns] = [compilation.hiddenName(), described.map(({ field }) => field.name)];
  const selects = Object.entries(STATISTICS).map(([label, name], i): QueryBody => {
    const items = described.map(({ field, isText }) => selectItem(statistic(name, field, isText), field.name));
    // COUNT makes it one row even where no other item aggregates.
    const order = binaryNode('+', binaryNode('*', callNode('COUNT', literal(1)), literal(0)), literal(i));
    return selectNode([selectItem(textNode(label), 'SUMMARY'), ...items, selectItem(order, position)], layer.from);
  });
  const all = selects.reduce((left, right) => ({
    kind: 'setOperation',
    operator: 'union',
    all: true,
    byName: false,
    left,
    right,
    span,
  }));
  const step = compilation.step(printQuery(queryNode(all), '  '), ['SUMMARY', ...columns, position]);
  const fields = step.fields.map((field) => ({ ...field, hidden: field.name === position }));
  return { ...step, fields, order: [{ name: position, descending: false }] };
}
