/** Binds the common table expressions of a WITH clause, recursive ones included. */

import { type Sql, sql } from '../../../engine/sql.js';
import { columnListWidth, duplicateAlias, recursiveUnion } from '../../../errors/binding.js';
import { at, unsupported } from '../../../errors/sql-error.js';
import type { Cte, QueryBody } from '../../../sql/ast/query.js';
import {
  type DataType,
  MAX_PRECISION,
  MAX_TEXT_LENGTH,
  numberType,
  sameType,
  textType,
} from '../../../types/data-type.js';
import { type BoundQuery, recast } from '../bound.js';
import type { ColumnShape } from '../relation.js';
import type { Scope } from '../scope.js';
import { findNode } from '../syntax-search.js';
import { hasTail } from './ordering.js';
import { bindQuery, bindQueryBody } from './query.js';
import { branchesOf, combine, commonTypes } from './set-operations.js';

export interface CommonTable {
  readonly id: Sql;
  readonly columns: readonly ColumnShape[];
}

const withTable = (scope: Scope, { name }: Cte, table: CommonTable): Scope =>
  scope.with({ ctes: new Map(scope.fields.ctes).set(name.name, table) });

function shapesOf({ name, columns: listed, span }: Cte, columns: readonly ColumnShape[]): ColumnShape[] {
  if (listed.length > 0 && listed.length !== columns.length) throw columnListWidth(name.name, span);
  return columns.map((column, i) => ({ ...column, name: listed[i]?.name ?? column.name }));
}

const readsTable = (body: QueryBody, table: string): boolean =>
  findNode(body, (node) => node.kind === 'table' && node.name.kind === 'name' && node.name.parts.join('.') === table);

/** Values grow from one iteration to the next, so the anchor's lengths and precisions cannot be kept. */
function widened(type: DataType): DataType {
  if (type.kind === 'number') return numberType(MAX_PRECISION, type.scale);
  return type.kind === 'text' ? textType(MAX_TEXT_LENGTH, type.collation) : type;
}

function bindRecursive(cte: Cte, id: Sql, anchors: QueryBody[], steps: QueryBody[], scope: Scope): BoundQuery {
  const site = scope.site(cte.span);
  const start = anchors.map((body) => bindQueryBody(body, scope));
  const bindSteps = (types: readonly DataType[]): BoundQuery[] => {
    const columns = at(start, 0).columns.map(({ name }, i) => ({ name, type: at(types, i) }));
    const inside = withTable(scope, cte, { id, columns: shapesOf(cte, columns) });
    return steps.map((body) => bindQueryBody(body, inside));
  };
  // The steps may widen a type, or give one to a column that starts as NULL; they then read that type.
  const anchorTypes = commonTypes(start, site).map(widened);
  const trial = bindSteps(anchorTypes);
  const types = commonTypes([...start, ...trial], site).map(widened);
  const next = types.every((type, i) => sameType(type, at(anchorTypes, i))) ? trial : bindSteps(types);
  const halves = [start, next].map((branches) => {
    const converted = branches.map((branch) => recast(branch, types, site, scope.compilation));
    return combine('UNION ALL', converted);
  });
  return combine('UNION ALL', halves);
}

function bindDefinition(cte: Cte, id: Sql, scope: Scope): BoundQuery {
  const { body, ctes } = cte.query;
  const isUnion = body.kind === 'setOperation' && body.operator === 'union';
  if (!isUnion) return bindQuery(cte.query, scope);
  const branches = branchesOf(body);
  const steps = branches.filter((branch, i) => i > 0 && readsTable(branch, cte.name.name));
  if (steps.length === 0) return bindQuery(cte.query, scope);
  if (!body.all || body.byName) throw recursiveUnion(cte.span);
  if (ctes.length || hasTail(cte.query)) throw unsupported('WITH, ORDER BY or LIMIT on a recursive CTE', cte.span);
  const anchors = branches.filter((branch) => !steps.includes(branch));
  return bindRecursive(cte, id, anchors, steps, scope);
}

export function bindCtes(ctes: readonly Cte[], outer: Scope): { definitions: Sql[]; scope: Scope } {
  let scope = outer;
  const names = new Set<string>();
  const definitions = ctes.map((cte) => {
    if (names.has(cte.name.name)) throw duplicateAlias(cte.name.name, cte.name.span);
    names.add(cte.name.name);
    const id = scope.compilation.alias();
    const query = bindDefinition(cte, id, scope);
    const definition = sql`${id} AS (${query})`;
    const known = scope.with({ definitions: [...scope.fields.definitions, definition] });
    scope = withTable(known, cte, { id, columns: shapesOf(cte, query.columns) });
    return definition;
  });
  return { definitions, scope };
}
