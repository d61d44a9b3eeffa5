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
