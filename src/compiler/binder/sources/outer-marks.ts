/** Turns the `(+)` marks of a WHERE clause into outer joins. */

import { invalidJoin } from '../../../errors/binding.js';
import { at } from '../../../errors/sql-error.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { Select } from '../../../sql/ast/query.js';
import { connect } from '../../values/logic.js';
import { resolve } from '../expressions/columns.js';
import { bindCondition, conjunction, operandsOf } from '../expressions/expression.js';
import { nullableColumns, type Relation } from '../relation.js';
import type { Scope } from '../scope.js';
import { findNode } from '../syntax-search.js';
import { bindTableExpr } from './from.js';
import { crossJoin, joinOn } from './joins.js';

const isOwn = (node: { readonly kind: string }): boolean => node.kind !== 'query';

export const hasOuterMarks = ({ from, where }: Select): boolean =>
  from.length > 1 && !!where && findNode(where, (node) => node.kind === 'column' && node.outer === true, isOwn);

interface Term {
  readonly expr: Expr;
  /** The table whose columns are marked, which is the optional side. */
  readonly optional: Relation | undefined;
  readonly reads: readonly Relation[];
}

function classify(expr: Expr, tables: readonly Relation[], scope: Scope): Term {
  const readsFrom = (table: Relation, onlyMarked: boolean): boolean =>
    findNode(
      expr,
      (node) => {
        const found = node.kind === 'column' && (node.outer || !onlyMarked) && resolve(node, scope);
        return !!found && found.kind === 'column' && table.columns.includes(found.column);
      },
      isOwn,
    );
  const [optional, another] = tables.filter((table) => readsFrom(table, true));
  if (another) throw invalidJoin('A predicate may mark the columns of only one table with (+).', expr.span);
  return { expr, optional, reads: tables.filter((table) => table !== optional && readsFrom(table, false)) };
}

/** The joined tables, and what is left of the WHERE clause. */
export function bindMarkedJoins(select: Select, outer: Scope): { relation: Relation; where: Expr | undefined } {
  const { from, where, span } = select;
  const tables = from.map((table) => bindTableExpr(table, [], outer));
  const scope = outer.over({ columns: tables.flatMap(({ columns }) => columns) }).with({ clause: 'where' });
  const terms = (where ? operandsOf(where, 'AND') : []).map((expr) => classify(expr, tables, scope));
  const termsOf = (table: Relation | undefined): Term[] => terms.filter(({ optional }) => optional === table);
  const placed = tables.filter((table) => termsOf(table).length === 0);
  const cycle = () => invalidJoin('Outer join predicates form a cycle.', span);
  if (placed.length === 0) throw cycle();
  let joined = placed.slice(1).reduce((left, right) => crossJoin(left, right, span), at(placed, 0));
  const isReady = (table: Relation): boolean =>
    !placed.includes(table) && termsOf(table).every(({ reads }) => reads.every((other) => placed.includes(other)));
  for (let next = tables.find(isReady); next; next = tables.find(isReady)) {
    const tests = termsOf(next).map(({ expr }) => bindCondition(expr, scope));
    joined = joinOn('left', joined, next, connect('AND', tests));
    placed.push(next);
  }
  if (placed.length < tables.length) throw cycle();
  const columns = tables.flatMap((table) => (termsOf(table).length ? nullableColumns(table.columns) : table.columns));
  return { relation: { ...joined, columns }, where: conjunction(termsOf(undefined).map(({ expr }) => expr)) };
}
