/** Visits the nodes of a syntax tree. */

import type { Expr } from './ast/expression.js';
import type { QueryBody, TableExpr } from './ast/query.js';
import type { Step } from './ast/scripting.js';
import type { Statement } from './ast/statement.js';

export type Syntax = Expr | QueryBody | TableExpr | Statement | Step;

/** Every node that has a kind, parents first. The walk does not go below a node that `enters` rejects. */
export function* nodesOf(root: Syntax, enters?: (node: Syntax) => boolean): Generator<Syntax> {
  const pending: object[] = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if ('kind' in next) {
      yield next as Syntax;
      if (enters?.(next as Syntax) === false) continue;
    }
    for (const [key, child] of Object.entries(next).reverse()) {
      if (key !== 'span' && typeof child === 'object' && child !== null) pending.push(child);
    }
  }
}

/** Copies an expression, with `replace`'s result in place of each node for which it has one. Subqueries stay whole. */
export function rewrite(node: unknown, replace: (expr: Expr) => unknown): unknown {
  if (typeof node !== 'object' || node === null) return node;
  if (Array.isArray(node)) return node.map((item) => rewrite(item, replace));
  if ((node as { kind?: string }).kind === 'query') return node;
  const replaced = replace(node as Expr);
  if (replaced !== undefined) return replaced;
  return Object.fromEntries(
    Object.entries(node).map(([key, value]) => [key, key === 'span' ? value : rewrite(value, replace)]),
  );
}
