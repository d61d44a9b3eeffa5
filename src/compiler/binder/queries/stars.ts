/** Expands `*` with its ILIKE, EXCLUDE, REPLACE and RENAME. */

import { ambiguousColumn, unknownQualifier, unknownStarColumn } from '../../../errors/binding.js';
import { duplicateColumn } from '../../../errors/ddl.js';
import type { Span } from '../../../errors/sql-error.js';
import type { Expr, Identifier, Star } from '../../../sql/ast/expression.js';
import { formatName } from '../../../sql/identifiers.js';
import { type Typed, textConstant } from '../../values/typed.js';
import { callBuiltin } from '../calls/calls.js';
import { readColumn } from '../expressions/columns.js';
import { bindExpr } from '../expressions/expression.js';
import { type Column, qualifies, visibleColumns } from '../relation.js';
import type { Scope } from '../scope.js';

export interface StarItem {
  readonly kind: 'starItem';
  readonly name: string;
  readonly column: Column;
  readonly replacement: Expr | undefined;
  readonly span: Span;
}

function checkNamed(names: readonly Identifier[], columns: readonly Column[]): void {
  names.forEach(({ name, span }, index) => {
    const matches = columns.filter((column) => column.name === name).length;
    if (matches === 0) throw unknownStarColumn(name, span);
    if (matches > 1) throw ambiguousColumn(name, span);
    if (names.findIndex((other) => other.name === name) < index) throw duplicateColumn(name, span);
  });
}

export function expandStar(star: Star, scope: Scope): StarItem[] {
  const { qualifier, ilike, exclude = [], replace = [], rename = [], span } = star;
  const all = scope.fields.columns;
  if (qualifier.length && !all.some((column) => qualifies(qualifier, column))) {
    throw unknownQualifier(formatName(qualifier), span);
  }
  const isListed = ({ name }: Column): boolean =>
    ilike === undefined || callBuiltin('ILIKE', [name, ilike].map(textConstant), scope, span).constant === true;
  const listed = visibleColumns(all, qualifier).filter(isListed);
  checkNamed(exclude, listed);
  const kept = listed.filter((column) => !exclude.some(({ name }) => name === column.name));
  for (const changes of [replace, rename]) {
    const changed = changes.map(({ column }) => column);
    checkNamed(changed, kept);
  }
  return kept.map((column) => ({
    kind: 'starItem',
    name: rename.find((change) => change.column.name === column.name)?.alias.name ?? column.name,
    replacement: replace.find((change) => change.column.name === column.name)?.expr,
    column,
    span,
  }));
}

export const bindStarItem = ({ column, replacement, span }: StarItem, scope: Scope): Typed =>
  replacement ? bindExpr(replacement, scope) : readColumn(column, scope, span);
