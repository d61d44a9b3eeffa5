/** Binds a whole query: its CTEs, body, order and limit. */

import { sql } from '../../../engine/sql.js';
import { unevenValues } from '../../../errors/binding.js';
import { at } from '../../../errors/sql-error.js';
import type { Query, QueryBody, Values } from '../../../sql/ast/query.js';
import { MAX_TEXT_LENGTH, textType } from '../../../types/data-type.js';
import type { Environment } from '../../environment.js';
import { unify } from '../../values/common-type.js';
import { outward } from '../../values/temporal/intervals.js';
import { type BoundQuery, literalRows, outputColumns, outputIds, outputValues, recast } from '../bound.js';
import { withoutSpinning } from '../calls/buffers.js';
import { type EagerCalls, eagerCalls } from '../calls/eager-calls.js';
import { Compilation } from '../compilation.js';
import { bindExpr } from '../expressions/expression.js';
import { Scope } from '../scope.js';
import { bindCtes } from './ctes.js';
import { bindOrder, hasTail, sortAndLimit } from './ordering.js';
import { bindSelect } from './select.js';
import { bindSetOperation } from './set-operations.js';

function bindValues({ rows, span }: Values, outer: Scope): BoundQuery {
  const scope = outer.over({ columns: [] }).with({ clause: 'VALUES' });
  const width = at(rows, 0).length;
  if (rows.some((row) => row.length !== width)) throw unevenValues(span);
  const columns = Array.from({ length: width }, (_, i) => {
    const cells = rows.map((row) => bindExpr(at(row, i), scope));
    return unify(cells, scope.site(span));
  });
  const shapes = columns.map((cells, i) => ({ name: `COLUMN${i + 1}`, type: at(cells, 0).type }));
  const unified = rows.map((_, row) => columns.map((cells) => at(cells, row)));
  return literalRows(shapes, unified, scope.compilation);
}

export function bindQueryBody(body: QueryBody, scope: Scope): BoundQuery {
  switch (body.kind) {
    case 'select':
      return bindSelect(body, { orderBy: [], span: body.span }, scope);
    case 'setOperation':
      return bindSetOperation(body, scope);
    case 'values':
      return bindValues(body, scope);
    case 'query':
      return bindQuery(body, scope);
  }
}

function bindOrdered(query: Query, scope: Scope): BoundQuery {
  if (query.body.kind === 'select') return bindSelect(query.body, query, scope);
  const body = bindQueryBody(query.body, scope);
  if (!hasTail(query)) return body;
  const output = scope.over({ columns: outputColumns(body) });
  const order = bindOrder(query, outputValues(body), output, (expr) => bindExpr(expr, output));
  const rows = { columns: body.columns, sql: sql`SELECT ${outputIds(body)} FROM (${body})` };
  return sortAndLimit(rows, order, query, scope);
}

/** Columns of bare NULLs keep the null type, so that whoever reads them can give them another. */
export function bindQuery(query: Query, outer: Scope): BoundQuery {
  if (query.ctes.length === 0) return bindOrdered(query, outer);
  const { definitions, scope } = bindCtes(query.ctes, outer);
  const body = bindOrdered(query, scope);
  // DuckDB takes one WITH for each query, and the body may have its own.
  const rows = query.body.kind === 'query' ? sql`SELECT * FROM (${body})` : body.sql;
  return { columns: body.columns, sql: sql`WITH RECURSIVE ${definitions} ${rows}` };
}

/** Binds the query of a statement that reads every row of it. */
export function bindWholeQuery(query: Query, scope: Scope): BoundQuery {
  let calls: EagerCalls | undefined;
  scope.compilation.eagerCalls = () => {
    calls ??= eagerCalls(query, scope);
    return calls;
  };
  return withoutSpinning(bindQuery(query, scope), scope.compilation);
}

/** Binds a query whose columns a user will see, or a table will have. Of a preview, only the first rows are read. */
export function compileQuery(query: Query, env: Environment, isPreview = false): BoundQuery {
  const compilation = new Compilation(env);
  const bound = (isPreview ? bindQuery : bindWholeQuery)(query, Scope.root(compilation));
  const types = bound.columns.map(({ type }) =>
    type.kind === 'null' ? textType(MAX_TEXT_LENGTH) : outward(type, query.span),
  );
  return recast(bound, types, { env, span: query.span }, compilation);
}
