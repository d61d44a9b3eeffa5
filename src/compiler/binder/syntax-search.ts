/** Looks for a node anywhere in a syntax tree. */

import type { Expr } from '../../sql/ast/expression.js';
import type { QueryBody, TableExpr } from '../../sql/ast/query.js';

type Syntax = Expr | QueryBody | TableExpr;

/** Whether `test` holds for a node. The search does not go below a node that `enters` rejects. */
export function findNode(root: Syntax, test: (node: Syntax) => boolean, enters?: (node: Syntax) => boolean): boolean {
  const pending: object[] = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if ('kind' in next && test(next as Syntax)) return true;
    if ('kind' in next && enters?.(next as Syntax) === false) continue;
    for (const [key, child] of Object.entries(next)) {
      if (key !== 'span' && typeof child === 'object' && child !== null) pending.push(child);
    }
  }
  return false;
}
