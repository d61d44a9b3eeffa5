/** One SELECT in the making. Operations add to it for as long as SQL allows, and then start another on top. */

import type { Expr, OrderItem, Star } from '../../sql/ast/expression.js';
import type { GroupingElement, Query, QueryBody, Select, SelectExpression, TableExpr } from '../../sql/ast/query.js';
import type { Direction } from '../column.js';
import { unknownColumn } from '../errors.js';
import { columnNode, identifier, objectName, span } from '../syntax.js';
import { literal } from '../values/literals.js';

export interface Field {
  readonly name: string;
  /** In terms of the layer's FROM clause. */
  readonly expr: Expr;
  /** The fields of earlier DataFrames that this one repeats, by which `frame.col()` finds it. */
  readonly sources: readonly Field[];
  /** Whether its sources are the very sides of a join. */
  readonly joined?: boolean;
  /** Kept only to sort by. */
  readonly hidden?: boolean;
}

export interface SortKey extends Direction {
  readonly name: string;
}

export interface Layer {
  readonly from: TableExpr;
  /** What `*` means, if FROM is one relation. */
  readonly columns?: readonly string[];
  readonly fields: readonly Field[];
  readonly where?: Expr;
  readonly groupBy?: readonly GroupingElement[];
  readonly qualify?: Expr;
  readonly distinct?: boolean;
  /** The order lasts through later layers, and is written only where it counts. */
  readonly order: readonly SortKey[];
  readonly limit?: { readonly count: number; readonly offset: number };
  /** Its rows are no longer those of FROM and WHERE, so nothing more can be computed in it. */
  readonly closed?: boolean;
  /** What the program calls it in a join. */
  readonly alias?: string;
}

export const tableNode = (parts: readonly string[]): TableExpr => ({ kind: 'table', name: objectName(parts), span });

export const layerOver = (from: TableExpr, columns: readonly string[]): Layer => ({
  from,
  columns,
  fields: columns.map((name) => ({ name, expr: columnNode(name), sources: [] })),
  order: [],
});

/** A new field with the same values. */
export const repeat = (field: Field): Field => ({
  name: field.name,
  expr: field.expr,
  hidden: field.hidden,
  sources: [field],
});

export const visible = ({ fields }: Layer): Field[] => fields.filter(({ hidden }) => !hidden);

export const namesOf = (layer: Layer): string[] => visible(layer).map(({ name }) => name);

export function fieldNamed(layer: Layer, name: string): Field {
  const field = layer.fields.find((candidate) => candidate.name === name && !candidate.hidden);
  if (!field) throw unknownColumn(name, namesOf(layer));
  return field;
}

export const isComputed = ({ expr }: Field): boolean => expr.kind !== 'column';

/** Whether the field is a column of FROM under its own name. */
export const isUnchanged = ({ name, expr }: Field): boolean =>
  expr.kind === 'column' && expr.name.kind === 'name' && expr.name.parts.at(-1) === name;

export const STAR: Star = { kind: 'star', qualifier: [], span };

export const selectItem = (expr: Expr, alias?: string): SelectExpression => ({
  kind: 'item',
  expr,
  alias: alias === undefined ? undefined : identifier(alias),
  label: '',
  span,
});

export const selectNode = (items: Select['items'], from: TableExpr, where?: Expr): Select => ({
  kind: 'select',
  distinct: false,
  items,
  from: [from],
  where,
  span,
});

export const queryNode = (body: QueryBody): Query => ({ kind: 'query', ctes: [], body, orderBy: [], span });

function selectList({ columns = [], fields }: Layer): Select['items'] {
  const startsWhole = columns.every((name, i) => fields[i]?.name === name && isUnchanged(fields[i]));
  const skipped = startsWhole ? columns.length : 0;
  const items = fields
    .slice(skipped)
    .map((field) => selectItem(field.expr, isUnchanged(field) ? undefined : field.name));
  return skipped > 0 ? [STAR, ...items] : items;
}

export const orderItems = (order: readonly SortKey[]): OrderItem[] =>
  order.map(({ name, ...direction }) => ({ expr: columnNode(name), ...direction, span }));

export function queryOf(layer: Layer, isOrdered = layer.limit !== undefined): Query {
  const { from, where, groupBy, qualify, distinct = false, order, limit } = layer;
  return {
    ...queryNode({ ...selectNode(selectList(layer), from, where), groupBy, qualify, distinct }),
    orderBy: isOrdered ? orderItems(order) : [],
    limit: limit && literal(limit.count),
    offset: limit?.offset ? literal(limit.offset) : undefined,
  };
}
