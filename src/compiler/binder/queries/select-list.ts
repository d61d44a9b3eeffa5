/** The items of a select list, with stars expanded and each item named. */

import { noColumnsSelected } from '../../../errors/binding.js';
import { at, type Span } from '../../../errors/sql-error.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { Select, SelectExpression } from '../../../sql/ast/query.js';
import type { Typed } from '../../values/typed.js';
import { resolve } from '../expressions/columns.js';
import { bindExpr } from '../expressions/expression.js';
import { columnFingerprint, fingerprint } from '../expressions/fingerprint.js';
import { nameParts } from '../names.js';
import type { Column } from '../relation.js';
import type { Scope } from '../scope.js';
import { bindStarItem, expandStar, type StarItem } from './stars.js';

interface ExpressionItem {
  readonly kind: 'expressionItem';
  readonly name: string;
  readonly expr: Expr;
  /** Its place among the scope's `aliases`. */
  readonly index: number;
  readonly span: Span;
}

export type SelectItem = ExpressionItem | StarItem;

function itemName({ expr, alias, label }: SelectExpression, scope: Scope): string {
  if (alias) return alias.name;
  if (expr.kind === 'position') return `$${expr.position}`;
  return expr.kind === 'column' ? at(nameParts(expr.name, scope.env), -1) : label;
}

export function expandSelectList(select: Select, scope: Scope): SelectItem[] {
  let index = 0;
  const items = select.items.flatMap((item): SelectItem[] => {
    if (item.kind === 'star') return expandStar(item, scope);
    return [{ kind: 'expressionItem', name: itemName(item, scope), expr: item.expr, index: index++, span: item.span }];
  });
  if (items.length === 0) throw noColumnsSelected(select.span);
  return items;
}

export const bindItem = (item: SelectItem, scope: Scope): Typed =>
  item.kind === 'starItem'
    ? bindStarItem(item, item.replacement ? scope.itemScope(0) : scope)
    : bindExpr(item.expr, scope.itemScope(item.index));

/** The column that the item merely repeats. */
export function sourceColumn(item: SelectItem, scope: Scope): Column | undefined {
  if (item.kind === 'starItem') return item.replacement ? undefined : item.column;
  const { expr } = item;
  const found =
    expr.kind === 'column' || expr.kind === 'position' ? resolve(expr, scope.itemScope(item.index)) : undefined;
  return found?.kind === 'column' ? found.column : undefined;
}

export function itemFingerprint(item: SelectItem, scope: Scope): string {
  if (item.kind === 'expressionItem') return fingerprint(item.expr, scope.itemScope(item.index));
  return item.replacement ? fingerprint(item.replacement, scope.itemScope(0)) : columnFingerprint(item.column);
}

/** The select item, counted from 1, that a whole number means in GROUP BY or ORDER BY. */
export const positionOf = (expr: Expr): number | undefined =>
  expr.kind === 'literal' && expr.literal.type === 'number' && /^\d+$/.test(expr.literal.value)
    ? Number(expr.literal.value)
    : undefined;
