/** Looks for a node anywhere in a syntax tree. */

import { nodesOf, type Syntax } from '../../sql/walk.js';

/** Whether `test` holds for a node. The search does not go below a node that `enters` rejects. */
export function findNode(root: Syntax, test: (node: Syntax) => boolean, enters?: (node: Syntax) => boolean): boolean {
  for (const node of nodesOf(root, enters)) if (test(node)) return true;
  return false;
}
