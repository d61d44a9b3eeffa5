/** Tells when two expressions are the same, however their columns were spelled, and writes them for messages. */

import type { Expr } from '../../../sql/ast/expression.js';
import { printExpr } from '../../../sql/print.js';
import { rewrite } from '../../../sql/walk.js';
import { keywordArgument } from '../calls/arguments.js';
import type { Column } from '../relation.js';
import type { Scope } from '../scope.js';
import { resolve } from './columns.js';

export const columnFingerprint = ({ value, name }: Column): string =>
  value.constant === undefined ? value.sql : `${value.sql} ${name}`;

function canonical(expr: Expr, scope: Scope): unknown {
  const replace = (node: Expr): unknown => {
    if (node.kind === 'call') {
      const args = node.args.map(
        (arg, i) => keywordArgument(node, i, scope)?.toUpperCase() ?? [arg.name, rewrite(arg.value, replace)],
      );
      return [rewrite({ ...node, kind: undefined, args: undefined }, replace), args];
    }
    if (node.kind !== 'column' && node.kind !== 'position') return undefined;
    const found = resolve(node, scope);
    if (found?.kind === 'alias') return canonical(found.expr, found.scope);
    return found?.kind === 'column' ? columnFingerprint(found.column) : undefined;
  };
  return rewrite(expr, replace);
}

export function fingerprint(expr: Expr, scope: Scope): string {
  const form = canonical(expr, scope);
  return typeof form === 'string' ? form : JSON.stringify(form, (key, value) => (key === 'span' ? undefined : value));
}

/** The expression as Snowflake's messages write it, with each column under its table's name. */
export function describeExpr(expr: Expr, scope: Scope): string {
  const qualify = (node: Expr): Expr | undefined => {
    if (node.kind !== 'column') return undefined;
    const found = resolve(node, scope);
    if (found?.kind !== 'column') return node;
    const parts = [...found.column.qualifier.slice(-1), found.column.name];
    return { ...node, name: { kind: 'name', parts, span: node.span } };
  };
  return printExpr(rewrite(expr, qualify) as Expr);
}
