/** Binds one SELECT. Its rows pass through FROM and WHERE, then grouping and HAVING, then windows and QUALIFY. */

import type { Sql } from '../../../engine/sql.js';
import { ambiguousColumn, invalidOrderBy, misplaced, qualifyWithoutWindow } from '../../../errors/binding.js';
import { at, SqlError } from '../../../errors/sql-error.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { Select } from '../../../sql/ast/query.js';
import { connect } from '../../values/logic.js';
import type { Typed } from '../../values/typed.js';
import { type BoundQuery, distinctRows, type NamedValue, outputValues, project } from '../bound.js';
import { Lookahead } from '../calls/lookahead.js';
import { bindCondition, bindExpr, bindTruthValues, operandsOf } from '../expressions/expression.js';
import { describeExpr, fingerprint } from '../expressions/fingerprint.js';
import type { Source } from '../layers.js';
import { type Column, ONE_ROW } from '../relation.js';
import type { Scope } from '../scope.js';
import { bindFrom } from '../sources/from.js';
import { bindHierarchy } from '../sources/hierarchy.js';
import { bindMarkedJoins, hasOuterMarks } from '../sources/outer-marks.js';
import { bindGroupBy } from './group-by.js';
import { bindOrder, type QueryTail, sortAndLimit } from './ordering.js';
import { bindItem, expandSelectList, itemFingerprint, type SelectItem, sourceColumn } from './select-list.js';
import { Windows } from './windows.js';

/** The terms that call no handler come first, so a handler sees only the rows that pass them. */
function bindWhere(from: Sql, condition: Expr, scope: Scope): Source {
  const lookahead = new Lookahead(scope.compilation);
  const clause = scope.with({ clause: 'where', lookahead });
  const terms = operandsOf(condition, 'AND');
  const tests =
    terms.length > 1 ? bindTruthValues('AND', terms, clause, condition) : [bindCondition(condition, clause)];
  const all = (some: readonly Typed[]): Typed | undefined => (some.length > 1 ? connect('AND', some) : some[0]);
  const late = tests.filter((test) => lookahead.feeds(test));
  return lookahead.over({ from, where: all(tests.filter((test) => !late.includes(test))) }, all(late));
}

/** The rows that pass FROM and WHERE, and the scope that reads them. */
function bindRows(select: Select, outer: Scope): { source: Source; scope: Scope } {
  const reading = outer.with({ reader: select });
  const marked = hasOuterMarks(select) ? bindMarkedJoins(select, reading) : undefined;
  const joined = marked?.relation ?? bindFrom(select.from, reading);
  const filter = marked ? marked.where : select.where;
  const tree = select.hierarchy && bindHierarchy(select.hierarchy, joined, filter, outer);
  const relation = tree ?? joined;
  const aliases = select.items.filter((item) => item.kind === 'item');
  const scope = outer.over(relation).with({ aliases, visibleAliases: aliases.length, ancestry: tree?.ancestry });
  const condition = tree ? tree.filter : filter;
  return { source: condition ? bindWhere(relation.from, condition, scope) : { from: relation.from }, scope };
}

/** The select item that an ORDER BY expression names or repeats, or -1. */
function findItem(expr: Expr, items: readonly SelectItem[], scope: Scope): number {
  if (expr.kind === 'column' && expr.name.kind === 'name' && expr.name.parts.length === 1) {
    const word = at(expr.name.parts, 0);
    const named = items.filter(({ name }) => name === word);
    if (named.length > 1) throw ambiguousColumn(word, expr.span);
    if (named[0]) return items.indexOf(named[0]);
  }
  const print = fingerprint(expr, scope);
  return items.findIndex((item) => itemFingerprint(item, scope) === print);
}

/** After DISTINCT only the output is left, so ORDER BY may read nothing else. */
function bindOverOutput(expr: Expr, items: readonly SelectItem[], outputs: readonly Typed[], scope: Scope): Typed {
  const columns = items.map((item, i): Column => {
    return { name: item.name, qualifier: sourceColumn(item, scope)?.qualifier ?? [], value: at(outputs, i) };
  });
  try {
    return bindExpr(expr, scope.with({ columns, aliases: [], aggregation: undefined, windows: undefined }));
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    // Report a fault that has nothing to do with DISTINCT as itself.
    bindExpr(expr, scope);
    throw invalidOrderBy(describeExpr(expr, scope), expr.span);
  }
}

export function bindSelect(select: Select, tail: QueryTail, outer: Scope): BoundQuery {
  if (select.into) throw misplaced('INTO clause', select.span);
  const { compilation } = outer;
  const rows = bindRows(select, outer);
  const items = expandSelectList(select, rows.scope);
  const aggregation = bindGroupBy(select, items, rows.scope);
  const windows = new Windows(compilation);
  const grouped = rows.scope.with({ aggregation });
  const lookahead = select.from.length ? new Lookahead(compilation) : undefined;
  const scope = grouped.with({
    windows,
    lookahead,
    rowNumber: select.groupBy ? undefined : rows.scope.fields.rowNumber,
  });
  const list: NamedValue[] = items.map((item) => ({
    name: item.name,
    value: bindItem(item, scope),
    known: select.groupBy ? undefined : sourceColumn(item, scope)?.known,
  }));
  const having = select.having && bindCondition(select.having, grouped.with({ clause: 'having' }));
  const qualify = select.qualify && bindCondition(select.qualify, scope.with({ clause: 'qualify' }));

  // What is sorted by and not selected is selected too, then dropped after the sort.
  const sorting = scope.with({ clause: 'order by' });
  const sortColumns = new Map<Expr, number>();
  for (const { expr } of tail.orderBy) {
    const index = expr.kind === 'literal' ? -1 : findItem(expr, items, sorting);
    if (index >= 0) sortColumns.set(expr, index);
    else if (!select.distinct && expr.kind !== 'literal') {
      sortColumns.set(expr, list.push({ name: '', value: bindExpr(expr, sorting) }) - 1);
    }
  }

  for (const [i, item] of items.entries()) {
    const value = item.kind === 'expressionItem' && windows.shared.get(item.expr);
    if (value) list[i] = { ...at(list, i), value };
  }

  let { source } = rows;
  if (aggregation.isGrouped || having) source = { ...aggregation.over(source), where: having };
  if (select.qualify && windows.isEmpty) throw qualifyWithoutWindow(select.qualify.span);
  source = windows.layers.over(lookahead?.over(source) ?? source, qualify);
  const isBare = source.from === ONE_ROW.from && !source.where;
  const projected = project(list, isBare ? undefined : source, compilation);
  const query = select.distinct ? distinctRows(projected, scope.site(select.span)) : projected;
  const values = outputValues(query);
  const outputs = values.slice(0, items.length);
  const order = bindOrder(tail, outputs, scope, (expr) => {
    const index = sortColumns.get(expr);
    return index === undefined ? bindOverOutput(expr, items, outputs, sorting) : at(values, index);
  });
  return sortAndLimit(query, order, tail, outer, items.length);
}
