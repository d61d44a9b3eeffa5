/** Binds a GROUP BY clause into the keys and grouping sets of an Aggregation. */

import { invalidGroupBy, tooManyGroupingSets } from '../../../errors/binding.js';
import { fail, type Span } from '../../../errors/sql-error.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { GroupingElement, Select } from '../../../sql/ast/query.js';
import { isConstant } from '../../values/typed.js';
import { resolve } from '../expressions/columns.js';
import { bindExpr } from '../expressions/expression.js';
import { fingerprint } from '../expressions/fingerprint.js';
import type { Scope } from '../scope.js';
import { Aggregation, type GroupKey } from './aggregation.js';
import { bindItem, itemFingerprint, positionOf, type SelectItem } from './select-list.js';
import { Windows } from './windows.js';

const MAX_GROUPING_SETS = 128;

function addItem(item: SelectItem, aggregation: Aggregation, scope: Scope): GroupKey {
  const expr = item.kind === 'starItem' ? item.replacement : item.expr;
  return aggregation.addKey(itemFingerprint(item, scope), bindItem(item, scope), scope.site(item.span), expr?.kind);
}

function addExpr(expr: Expr, items: readonly SelectItem[], aggregation: Aggregation, scope: Scope): GroupKey {
  const position = positionOf(expr);
  if (position !== undefined) {
    return addItem(items[position - 1] ?? fail(invalidGroupBy(String(position), expr.span)), aggregation, scope);
  }
  const found = expr.kind === 'column' ? resolve(expr, scope) : undefined;
  const { kind } = found?.kind === 'alias' ? found.expr : expr;
  return aggregation.addKey(fingerprint(expr, scope), bindExpr(expr, scope), scope.site(expr.span), kind);
}

function setsOf(element: GroupingElement, add: (expr: Expr) => GroupKey, span: Span): GroupKey[][] {
  if (element.kind === 'expr')
    return [element.expr.kind === 'tuple' ? element.expr.items.map(add) : [add(element.expr)]];
  const groups = element.sets.map((set) => set.map(add));
  if (element.kind === 'sets') return groups;
  if (element.kind === 'rollup') return [...groups.map((_, i) => groups.slice(0, groups.length - i).flat()), []];
  const choices = groups.map((group) => [group, []]);
  return product(choices, span);
}

/** Every way to take one set from each list. */
function product(lists: readonly (readonly GroupKey[][])[], span: Span): GroupKey[][] {
  let sets: GroupKey[][] = [[]];
  for (const list of lists) {
    sets = sets.flatMap((set) => list.map((more) => [...set, ...more]));
    if (sets.length > MAX_GROUPING_SETS) throw tooManyGroupingSets(MAX_GROUPING_SETS, span);
  }
  return sets;
}

/** Whether GROUP BY ALL takes the item as a key. A trial binding shows what it calls, through aliases too. */
function isKey(item: SelectItem, scope: Scope): boolean {
  const [aggregation, windows] = [new Aggregation(scope.compilation), new Windows(scope.compilation)];
  const value = bindItem(item, scope.with({ aggregation, windows, lookahead: undefined }));
  return aggregation.uses === 0 && windows.isEmpty && !isConstant(value);
}

export function bindGroupBy({ groupBy, span }: Select, items: readonly SelectItem[], rows: Scope): Aggregation {
  const hasSets = groupBy !== 'all' && groupBy?.some((element) => element.kind !== 'expr');
  const aggregation = new Aggregation(rows.compilation, hasSets);
  if (!groupBy) return aggregation;
  const scope = rows.with({ clause: 'group by', lookahead: aggregation.lookahead });
  if (groupBy === 'all') {
    const keys = items.filter((item) => isKey(item, scope));
    aggregation.groupBy([keys.map((item) => addItem(item, aggregation, scope))]);
  } else {
    const lists = groupBy.map((element) => setsOf(element, (expr) => addExpr(expr, items, aggregation, scope), span));
    aggregation.groupBy(product(lists, span));
  }
  return aggregation;
}
