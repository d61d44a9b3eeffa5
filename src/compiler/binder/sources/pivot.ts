/** Binds PIVOT, as a grouping with one filtered aggregate for each value, and UNPIVOT. */

import { quote, sql } from '../../../engine/sql.js';
import { invalidIdentifier, unknownFunction, unpivotTypeConflict } from '../../../errors/binding.js';
import { at, fail, unsupported } from '../../../errors/sql-error.js';
import type { Identifier } from '../../../sql/ast/expression.js';
import type { Pivot, Unpivot } from '../../../sql/ast/query.js';
import { quoteIfNeeded } from '../../../sql/identifiers.js';
import { type DataType, MAX_TEXT_LENGTH, sameType, textType } from '../../../types/data-type.js';
import { formatValue } from '../../../types/format.js';
import { unify } from '../../values/common-type.js';
import { isDistinct } from '../../values/compare.js';
import { not } from '../../values/logic.js';
import { constant, isConstant, type Typed } from '../../values/typed.js';
import { type BoundQuery, derivedRelation, distinctRows, type NamedValue, outputValues, project } from '../bound.js';
import { builtinName } from '../calls/arguments.js';
import { callBuiltin, entriesOfKind } from '../calls/calls.js';
import { resolve } from '../expressions/columns.js';
import { bindExpr } from '../expressions/expression.js';
import { columnFingerprint } from '../expressions/fingerprint.js';
import { Aggregation } from '../queries/aggregation.js';
import { bindQuery } from '../queries/query.js';
import { orderBySql, sortItem } from '../queries/sorting.js';
import { type Column, columnValue, type Relation, visibleColumns } from '../relation.js';
import type { Scope } from '../scope.js';
import { findNode } from '../syntax-search.js';

const columnNamed = ({ name, span }: Identifier, rows: Scope): Column =>
  rows.column([name], span) ?? fail(invalidIdentifier(quoteIfNeeded(name), span));

/** A value's column is named by the value as a literal: numbers bare, most else in single quotes. */
function named(value: Typed, scope: Scope): NamedValue {
  if (!isConstant(value)) throw unsupported('PIVOT value that is not a constant');
  if (value.constant === null) return { name: 'NULL', value };
  const text = formatValue(value.constant, value.type, scope.env.parameters);
  return { name: ['number', 'float', 'boolean'].includes(value.type.kind) ? text : `'${text}'`, value };
}

function fetchValues(query: BoundQuery, scope: Scope): NamedValue[] {
  const { type } = at(query.columns, 0);
  const { definitions } = scope.fields;
  const alone = definitions.length ? sql`WITH RECURSIVE ${definitions} SELECT * FROM (${query})` : query.sql;
  return scope.env.prefetch(alone, [type]).map(([value = null]) => named(constant(value, type), scope));
}

function pivotValues(pivot: Pivot, source: Relation, rows: Scope, scope: Scope): NamedValue[] {
  const { values, span } = pivot;
  if (values.kind === 'list') {
    return values.items.map(({ expr, alias }) => {
      const item = named(bindExpr(expr, scope), scope);
      return alias ? { ...item, name: alias.name } : item;
    });
  }
  const site = scope.site(span);
  if (values.kind === 'query') {
    const query = bindQuery(values, scope);
    if (query.columns.length !== 1) throw unsupported('PIVOT subquery with more than one column', span);
    return [...new Map(fetchValues(query, scope).map((item) => [item.name, item])).values()];
  }
  const column = columnNamed(pivot.column, rows);
  const present = distinctRows(project([column], source, scope.compilation), site);
  const value = at(outputValues(present), 0);
  const output = scope.over({ columns: [{ ...column, value }] });
  const order = values.orderBy.map((item) => sortItem(bindExpr(item.expr, output), item, scope.env));
  const orderBy = orderBySql([...order, sortItem(value, { descending: false }, scope.env)], site);
  return fetchValues({ columns: present.columns, sql: sql`SELECT * FROM (${present})${orderBy}` }, scope);
}

export function bindPivot(pivot: Pivot, source: Relation, scope: Scope): Relation {
  const { aggregate, aggregateAlias, defaultOnNull, span } = pivot;
  const site = scope.site(span);
  const rows = scope.over(source);
  const entries = entriesOfKind(builtinName(aggregate, scope), 'aggregate');
  if (entries.length === 0) throw unknownFunction(builtinName(aggregate, scope), aggregate.span);
  const spread = columnNamed(pivot.column, rows);
  const isAggregated = (column: Column): boolean =>
    findNode(aggregate, (node) => {
      const found = node.kind === 'column' && resolve(node, rows);
      return !!found && found.kind === 'column' && found.column === column;
    });
  const aggregation = new Aggregation(scope.compilation);
  const kept = visibleColumns(source.columns).filter((column) => column !== spread && !isAggregated(column));
  const keys = kept.map((column) => aggregation.addKey(columnFingerprint(column), column.value, site));
  aggregation.groupBy([keys]);
  const cells = pivotValues(pivot, source, rows, scope).map(({ name, value }) => {
    const cell = aggregation.bind(entries, aggregate, rows, not(isDistinct(spread.value, value, site)));
    return {
      name: aggregateAlias ? `${name}_${aggregateAlias.name}` : name,
      value: defaultOnNull ? callBuiltin('COALESCE', [cell, bindExpr(defaultOnNull, scope)], scope, span) : cell,
    };
  });
  const items = [...kept.map(({ name }, i) => ({ name, value: at(keys, i).output })), ...cells];
  return derivedRelation(project(items, aggregation.over(source), scope.compilation), scope.compilation);
}

/** Even numbers of two precisions conflict; only the lengths of text may differ. */
const conflicts = (a: DataType, b: DataType): boolean => (a.kind === 'text' ? b.kind !== 'text' : !sameType(a, b));

export function bindUnpivot(unpivot: Unpivot, source: Relation, scope: Scope): Relation {
  const rows = scope.over(source);
  const listed = unpivot.columns.map(({ column }) => columnNamed(column, rows));
  const names = unpivot.columns.map(({ column, alias }) => (alias ?? column).name);
  const [first, ...others] = source.columns.filter(
    (column) => listed.includes(column) && column.value.type.kind !== 'null',
  );
  const odd = first && others.find(({ value }) => conflicts(value.type, first.value.type));
  if (odd) throw unpivotTypeConflict(odd.name, unpivot.span);
  const values = unify(
    listed.map(({ value }) => value),
    scope.site(unpivot.span),
  );
  const [name, value] = [scope.compilation.column(), scope.compilation.column()];
  const all = sql`(SELECT *, unnest([${names.map(quote)}]) AS ${name}, unnest([${values}]) AS ${value} FROM ${source.from})`;
  return {
    from: unpivot.includeNulls ? all : sql`(SELECT * FROM ${all} WHERE ${value} IS NOT NULL)`,
    columns: [
      ...source.columns.filter((column) => !listed.includes(column)),
      { name: unpivot.nameColumn.name, qualifier: [], value: columnValue(name, textType(MAX_TEXT_LENGTH), false) },
      { name: unpivot.valueColumn.name, qualifier: [], value: columnValue(value, at(values, 0).type) },
    ],
  };
}
