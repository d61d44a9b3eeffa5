/** CREATE VIEW, with its secure, recursive and materialized forms. */

import type { View } from '../../catalog/objects.js';
import { nameParts } from '../../compiler/binder/names.js';
import { compileQuery } from '../../compiler/binder/queries/query.js';
import { invalidMaterializedView } from '../../errors/ddl.js';
import type { CreateView, Sourced } from '../../sql/ast/ddl.js';
import type { Query, QueryBody } from '../../sql/ast/query.js';
import { quoteIfNeeded } from '../../sql/identifiers.js';
import { parseQuery } from '../../sql/parse.js';
import { Protection } from '../policies/attach.js';
import type { Outcome, Run } from '../run.js';
import { checkQueryColumns, storableType } from './columns.js';
import { containerFor, create } from './create.js';
import { fieldsFor, readSettings } from './properties.js';

/** A recursive view is a recursive CTE of the same name. */
function definingQuery({ recursive, query, columns, name }: CreateView, run: Run): Sourced<Query> {
  if (!recursive) return query;
  const self = quoteIfNeeded(nameParts(name, run.env).at(-1) ?? '');
  const list = columns.length ? ` (${columns.map((column) => quoteIfNeeded(column.name.name)).join(', ')})` : '';
  const text = `WITH RECURSIVE ${self}${list} AS (${query.text}\n) SELECT * FROM ${self}`;
  return { text, node: parseQuery(text) };
}

function checkMaterializable({ body, orderBy, limit, span }: Query): void {
  if (orderBy.length) throw invalidMaterializedView('orderBy', span);
  if (limit) throw invalidMaterializedView('limit', span);
  if (body.kind === 'query') checkMaterializable(body);
  if (body.kind === 'setOperation') throw invalidMaterializedView('setOperation', span);
  if (body.kind !== 'select') return;
  if (body.having) throw invalidMaterializedView('having', span);
  const sources = body.from.flatMap((item) => (item.kind === 'join' ? [item.left, item.right] : [item]));
  if (sources.filter(({ kind }) => kind !== 'tableFunction').length > 1) {
    throw invalidMaterializedView('join', span);
  }
}

/** Tells the columns that are plain references, which alone carry a NOT NULL into a view. */
function plainColumns(body: QueryBody): (name: string) => boolean {
  if (body.kind === 'query') return plainColumns(body.body);
  if (body.kind !== 'select') return () => false;
  const computed = body.items.flatMap((item) =>
    item.kind === 'item' && item.expr.kind !== 'column' ? [item.alias?.name ?? item.label] : [],
  );
  return (name) => !computed.includes(name);
}

export async function createView(statement: CreateView, run: Run): Promise<Outcome> {
  const { materialized, secure } = statement;
  const settings = await readSettings('view', statement.properties, run);
  const schema = containerFor(run, statement, { kind: 'view', materialized });
  const query = definingQuery(statement, run);
  // A view outlives the statement, so it can use none of its binds.
  const lookups = { resolver: run.resolver.within(schema), bind: () => undefined };
  const compiled = await run.compile((env) => compileQuery(query.node, env), lookups);
  checkQueryColumns(query.node, compiled.columns, statement.columns);
  if (materialized) checkMaterializable(query.node);
  const isPlain = plainColumns(query.node.body);
  const columns: View['columns'] = compiled.columns.map(({ name, type, nullable }, i) => ({
    name: statement.columns[i]?.name.name ?? name,
    type: storableType(type),
    nullable: nullable || !isPlain(name),
    comment: statement.columns[i]?.comment,
  }));
  const view = { kind: 'view', query: query.text, text: run.text, columns, secure, materialized } as const;
  return create(run, statement, view, {
    build: (add, change) => new Protection(change, run, add({ ...view, ...fieldsFor(settings) })).declare(statement),
  });
}
