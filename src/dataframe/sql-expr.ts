/** Expressions written in SQL. This module alone needs the parser, so a procedure that does not use it stays small. */

import { parseExpression } from '../sql/parse.js';
import { Column } from './column.js';
import { inlineValues } from './values/binds.js';
import type { Input } from './values/literals.js';
import type { Native } from './values/native.js';

/** One SQL expression, with a value for each `?`. The warehouse checks the names in it. */
export function sqlExpr<T = Native>(text: string, values: readonly Input[] = []): Column<T> {
  const expr = parseExpression(inlineValues(text, values));
  return new Column((scope) => {
    scope.readsAnyColumn();
    scope.aggregates('perhaps');
    return expr;
  });
}
