/** Expands a view in its own schema, under its owner's rights. */

import type { View } from '../../../catalog/objects.js';
import { sql } from '../../../engine/sql.js';
import { staleView, viewExpansionFailed } from '../../../errors/binding.js';
import { at, type Span, SqlError } from '../../../errors/sql-error.js';
import { formatName } from '../../../sql/identifiers.js';
import { parseQuery } from '../../../sql/parse.js';
import { bindQuery } from '../queries/query.js';
import { type Relation, relationOver } from '../relation.js';
import type { Scope } from '../scope.js';
import { barrier, concealing } from '../secure.js';
import { withPolicies } from './policies.js';

export function viewRelation(view: View, scope: Scope, span: Span): Relation {
  const { compilation, env } = scope;
  const path = env.resolver.path(view);
  const name = formatName(path);
  const query = compilation.expand(view, span, () => {
    try {
      return concealing(view, env, () => bindQuery(parseQuery(view.query), scope.inside(view)));
    } catch (error) {
      throw error instanceof SqlError ? viewExpansionFailed(name, error, span) : error;
    }
  });
  if (query.columns.length !== view.columns.length)
    throw staleView(name, view.columns.length, query.columns.length, span);
  const shapes = query.columns.map((column, i) => ({ ...column, name: at(view.columns, i).name }));
  const rows = view.secure ? barrier(query) : sql`(${query})`;
  return withPolicies(relationOver(rows, shapes, path, compilation), view, scope);
}
